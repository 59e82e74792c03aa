package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// A scenarioFile is a scenario that is being written, as lines of YAML.
type scenarioFile struct {
	// top has the top-level settings beside the name and the duration.
	top      []string
	sections map[watch.Section][]string
	// imported has the lines of the section that maps each entry to the application's block.
	imported []string
	// names has the name of the entry that was made for each part of the application.
	names map[entryKey]string
	taken map[watch.Path]bool
}

// An entryKey identifies an entry by its section, and by the pool, client or chain that it models.
type entryKey struct {
	section watch.Section
	part    any
}

// An entry is a backend, a pool, a command or a load.
type entry struct {
	section watch.Section
	// part is a comparable value that identifies what the entry models.
	part any
	// name is the name that is wanted. block is the application's block that the entry came from, if any.
	name, block string
	settings    []string
	// sources has the settings that may have come from elsewhere than block.
	sources []settingSource
}

// A settingSource is a key of an entry, or a layer such as breaker, and the application's value behind it.
type settingSource struct {
	key   string
	value javaconf.Value
}

// origin returns the block of keys that gives the value, or else the value's line. It returns "" if there is neither.
func (s settingSource) origin() string { return cmp.Or(s.value.Block, s.value.At.String()) }

func newScenarioFile() *scenarioFile {
	return &scenarioFile{
		sections: map[watch.Section][]string{},
		names:    map[entryKey]string{},
		taken:    map[watch.Path]bool{},
	}
}

// add adds an entry, unless the section has an entry for that part already. It returns the entry's name in the file.
func (f *scenarioFile) add(e entry) string {
	key := entryKey{e.section, e.part}
	if name, added := f.names[key]; added {
		return name
	}
	name := f.reserveName(e.section, e.name, e.block, e.sources...)
	f.names[key] = name
	f.sections[e.section] = slices.Concat(f.sections[e.section], []string{name + ":"}, indented(e.settings))
	return name
}

// reserveName returns a name that is new in a section, and records where the entry and its settings came from.
func (f *scenarioFile) reserveName(section watch.Section, wanted, block string, sources ...settingSource) string {
	name := safeName(wanted)
	for n := 2; f.taken[section.Entry(name)]; n++ {
		name = fmt.Sprint(safeName(wanted), "-", n)
	}
	f.taken[section.Entry(name)] = true
	f.recordOrigin(section.Entry(name), block)
	for _, source := range sources {
		if source.origin() != block {
			f.recordOrigin(section.Entry(name).Key(source.key), source.origin())
		}
	}
	return name
}

// recordOrigin adds a line to the imported section, unless origin is empty.
func (f *scenarioFile) recordOrigin(path watch.Path, origin string) {
	if origin != "" {
		f.imported = append(f.imported, fmt.Sprintf("%s: %q", path, origin))
	}
}

// text returns the whole file. Its first comment begins with the sentence origin.
func (f *scenarioFile) text(name, origin string) string {
	lines := []string{
		"# " + origin + " Each comment says where a value came from. Replace every guess.",
		"# A call has no fallback here, so each call that would get one counts as failed.",
		"name: " + name,
		"duration: 2m",
	}
	lines = append(lines, f.top...)
	order := []watch.Section{watch.BackendSection, watch.PoolSection, watch.CommandSection, watch.LoadSection}
	for _, section := range order {
		if entries := f.sections[section]; entries != nil {
			lines = append(lines, "", string(section)+":")
			lines = append(lines, indented(entries)...)
		}
	}
	if f.imported != nil {
		lines = append(lines, "", "# With these, pooltop tune answers in the application's own keys.", "imported:")
		lines = append(lines, indented(f.imported)...)
	}
	return alignComments(lines)
}

var unsafeCharacters = regexp.MustCompile(`[^\pL\pN_-]+`)

// safeName makes a name fit for a setting's path, and for YAML without quotes.
func safeName(name string) string {
	const longest = 60
	letters := []rune(strings.Trim(unsafeCharacters.ReplaceAllString(name, "-"), "-"))
	name = string(letters[:min(len(letters), longest)])
	if name == "" || strings.EqualFold(name, "null") {
		return "unnamed"
	}
	return name
}

// wrapIn returns the lines of a step that has the inner steps inside it. The step's first line is its verb.
func wrapIn(inner []string, verb string, options ...string) []string {
	return slices.Concat([]string{"- " + verb}, indented(append(options, "do:")), indented(indented(inner)))
}

// nested returns a key with some settings under it, or no lines if there are no settings.
func nested(key string, settings []string) []string {
	if lines := indented(settings); lines != nil {
		return append([]string{key + ":"}, lines...)
	}
	return nil
}

// loadSettings returns the settings of a load, given the line for its rate.
func loadSettings(rate string, steps []string) []string {
	return append([]string{rate, "do:"}, indented(steps)...)
}

// indented returns the lines one level deeper. It drops empty lines, which stand for settings that are left out.
func indented(lines []string) []string {
	var deeper []string
	for _, line := range lines {
		if line != "" {
			deeper = append(deeper, "  "+line)
		}
	}
	return deeper
}

// commentMark stands between a line and its comment until alignComments replaces it.
const commentMark = "\t"

func commented(line, comment string) string { return line + commentMark + watch.Printable(comment) }

func alignComments(lines []string) string {
	const column = 37
	var text strings.Builder
	for _, line := range lines {
		line, comment, hasComment := strings.Cut(line, commentMark)
		if hasComment {
			line = fmt.Sprintf("%-*s  # %s", column, line, comment)
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}
