// Package importer writes a scenario that is like an application, from its configuration or
// from what was seen of it.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// Traffic is what the files cannot tell, as a scenario would have it. What is empty is guessed.
type Traffic struct{ Rate, Latency, Hangs string }

// UsualLatency is the median of the latency that is guessed.
const UsualLatency = 100 * time.Millisecond

// A draft is a scenario being written.
type draft struct {
	traffic  Traffic
	server   *javaconf.Pool
	sections map[string][]string
	// names has the entry made for each part in each section, and taken all of their paths.
	names map[[2]any]string
	taken map[string]bool
	// modelled has the application's settings that some line stands for.
	modelled map[javaconf.Setting]bool
}

// FromApp returns a file with a load for each chain, or only for those that NameOf calls so.
func FromApp(app *javaconf.App, traffic Traffic, only []string) (string, error) {
	chains, err := choose(app.Chains, only)
	if err != nil {
		return "", err
	}
	return draftOf(app, chains, traffic).text("imported", "Made by pooltop import.") + leftOut(app), nil
}

func draftOf(app *javaconf.App, chains []javaconf.Chain, traffic Traffic) *draft {
	d := newDraft()
	d.traffic, d.server = traffic, app.Server
	for _, chain := range chains {
		d.addLoad(chain)
	}
	return d
}

// leftOut returns a comment that names each setting which no load would model, or "" if there is none.
// It has no values, since some of those keys may hold secrets.
func leftOut(app *javaconf.App) string {
	modelled := draftOf(app, app.Chains, Traffic{}).modelled
	settings := slices.DeleteFunc(slices.Clone(app.Written), func(s javaconf.Setting) bool { return modelled[s] })
	if len(settings) == 0 {
		return ""
	}
	slices.SortStableFunc(settings, func(a, b javaconf.Setting) int {
		return cmp.Or(cmp.Compare(a.At.File, b.At.File), cmp.Compare(a.At.Line, b.At.Line))
	})
	var comment strings.Builder
	comment.WriteString("\n# These settings are not modelled, so a run does not show their effect:\n")
	for _, s := range settings {
		fmt.Fprintf(&comment, "#   %s (%s)\n", watch.Printable(s.Key), watch.Printable(s.At.String()))
	}
	return comment.String()
}

func newDraft() *draft {
	return &draft{
		sections: map[string][]string{}, names: map[[2]any]string{}, taken: map[string]bool{},
		modelled: map[javaconf.Setting]bool{},
	}
}

func (d *draft) text(name, origin string) string {
	lines := []string{
		"# " + origin + " Each comment says where a value came from. Replace every guess.",
		"# A call has no fallback here, so each one that would get it counts as failed.",
		"name: " + name, "duration: 2m",
	}
	for _, section := range []string{"backends", "pools", "commands", "loads", "imported"} {
		if section == "imported" && d.sections[section] != nil {
			lines = append(lines, "", "# With these, pooltop tune answers in the application's own keys.")
		} else if d.sections[section] != nil {
			lines = append(lines, "")
		}
		if d.sections[section] != nil {
			lines = slices.Concat(lines, []string{section + ":"}, indented(d.sections[section]))
		}
	}
	return align(lines)
}

func choose(all []javaconf.Chain, only []string) (chosen []javaconf.Chain, _ error) {
	var names []string
	for _, chain := range all {
		if names = append(names, NameOf(chain)); only == nil && !chain.Spare || slices.Contains(only, NameOf(chain)) {
			chosen = append(chosen, chain)
		}
	}
	if len(all) == 0 {
		return nil, errors.New("these files set no pool, timeout or client that pooltop knows")
	}
	for _, name := range only {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no load %.80q; %s", name, spelling.Hint(name, names))
		}
	}
	return chosen, nil
}

// NameOf returns that of a chain's load, which is its most particular part's.
func NameOf(chain javaconf.Chain) string {
	var names []string
	if chain.Guard != nil {
		names = append(names, chain.Guard.Name)
	}
	if chain.Pool != nil && (chain.Client == nil || !chain.Client.Database) {
		names = append(names, chain.Pool.Name)
	}
	if chain.Client != nil {
		names = append(names, chain.Client.Name)
	}
	return plain(cmp.Or(append(slices.DeleteFunc(names, func(name string) bool { return name == "default" }), "main")...))
}

var awkward = regexp.MustCompile(`[^\pL\pN_-]+`)

// plain makes a name fit for a path, and for YAML without quotes.
func plain(name string) string {
	const longest = 60
	letters := []rune(strings.Trim(awkward.ReplaceAllString(name, "-"), "-"))
	if name = string(letters[:min(len(letters), longest)]); name == "" || strings.EqualFold(name, "null") {
		return "unnamed"
	}
	return name
}

// reserve returns a name that is new in its section, and notes the block that it came from.
func (d *draft) reserve(section, wanted, block string) string {
	name := plain(wanted)
	for n := 2; d.taken[section+"."+name]; n++ {
		name = fmt.Sprint(plain(wanted), "-", n)
	}
	if d.taken[section+"."+name] = true; block != "" {
		d.sections["imported"] = append(d.sections["imported"], fmt.Sprintf("%s.%s: %q", section, name, block))
	}
	return name
}

// entry adds one for a part, unless it has one, and returns its name.
func (d *draft) entry(section string, part any, wanted, block string, settings ...string) string {
	key := [2]any{section, part}
	if d.names[key] == "" {
		d.names[key] = d.reserve(section, wanted, block)
		d.sections[section] = slices.Concat(d.sections[section], []string{d.names[key] + ":"}, indented(settings))
	}
	return d.names[key]
}
