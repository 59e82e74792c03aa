package spring

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// escapedAt replaces the @ of a Maven placeholder during parsing, because no plain YAML value may start with @.
const escapedAt = "\uE000"

func (f *File) readYAML(text string) error {
	text = mavenPlaceholder.ReplaceAllString(text, escapedAt+"${1}"+escapedAt)
	decoder := yaml.NewDecoder(strings.NewReader(text))
	flat := flattener{file: f, lines: strings.Split(text, "\n"), checked: map[*yaml.Node]bool{}}
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return f.syntaxError(err, text)
		}
		root := document.Content[0]
		if root.Kind != yaml.MappingNode && root.Tag != "!!null" {
			return fmt.Errorf("%v: expected keys and values", f.at(root.Line))
		}
		flat.properties = nil
		if err := flat.add("", root, root.Line, 0); err != nil {
			return err
		}
		f.addDocument(flat.properties)
	}
}

// quotation matches text of the file in a parser's message. An unknown alias there may be a password.
var quotation = regexp.MustCompile(`['"].{4,}['"]`)

// pitfalls are the usual reasons, hard to see in an editor, why a pasted text is not YAML.
var pitfalls = []struct {
	pattern *regexp.Regexp
	// clause follows "line N".
	clause string
}{
	{regexp.MustCompile(`(?m)(^[ -]*|:)\x{00a0}`), "has a no-break space, which is no space to YAML"},
	{regexp.MustCompile("(?m)^```"), "is a Markdown fence"},
	{regexp.MustCompile(`(?m)^ *\t[ \t]*[^\s#]`), "is indented with a tab, where YAML needs spaces"},
}

func (f *File) syntaxError(err error, text string) error {
	if located, ok := errors.AsType[*yaml.LoadError](err); ok {
		line := located.Mark.Line
		if line == 0 { // a character that YAML forbids, of which only the offset is known
			line = lineAt(text, min(located.Mark.Index, len(text)))
		}
		message := quotation.ReplaceAllString(located.Message, "here")
		for _, pitfall := range pitfalls {
			if offset := pitfall.pattern.FindStringIndex(text); offset != nil {
				message += fmt.Sprintf("; line %d %s", f.at(lineAt(text, offset[0])).Line, pitfall.clause)
			}
		}
		return fmt.Errorf("%v: this is not valid YAML: %s", f.at(line), message)
	}
	return fmt.Errorf("%s: this is not valid YAML", f.Path)
}

// checkEncoding reports the first line of a YAML file that is not UTF-8.
func (f *File) checkEncoding(data []byte) {
	bad := slices.IndexFunc(bytes.Split(data, []byte("\n")), func(line []byte) bool { return !utf8.Valid(line) })
	if bad >= 0 && !isUTF16(data) {
		f.willNotStart(bad+1,
			"This line is not UTF-8, which Spring's YAML reader insists on, even in a comment.",
			"Save the file as UTF-8.")
	}
}

// A flattener turns nested keys into dotted keys.
type flattener struct {
	file       *File
	lines      []string
	properties []*Property
	// nodes and bytes count the output so far, which aliases can multiply.
	nodes, bytes int
	// checked holds the mappings whose duplicate keys have been reported, so that an alias does not repeat them.
	checked map[*yaml.Node]bool
}

// add adds the properties in a node, whose key is at line.
func (f *flattener) add(key string, node *yaml.Node, line, depth int) error {
	f.nodes++
	f.bytes += len(key)
	switch {
	case f.nodes > limits.ConfigKeys.Max || f.bytes > 8*limits.ConfigBytes.Max:
		return fmt.Errorf("%v: %w", f.file.at(line), limits.ConfigKeys)
	case depth > limits.ConfigDepth.Max:
		return fmt.Errorf("%v: %w", f.file.at(line), limits.ConfigDepth)
	}
	switch node.Kind {
	case yaml.AliasNode:
		return f.add(key, node.Alias, line, depth+1)
	case yaml.MappingNode:
		return f.addMapping(key, node, depth)
	case yaml.SequenceNode:
		for i, item := range node.Content {
			if err := f.add(fmt.Sprintf("%s[%d]", key, i), item, item.Line, depth+1); err != nil {
				return err
			}
		}
	default:
		p := &Property{Key: key, At: f.file.at(line), IsBlock: node.Style&yaml.LiteralStyle != 0}
		if node.Tag != "!!null" {
			p.Text = strings.ReplaceAll(node.Value, escapedAt, "@")
		}
		if node.Style == 0 { // neither quoted nor tagged
			p.Text, p.IsFloat = plainNumber(p.Text)
		}
		f.properties = append(f.properties, p)
	}
	return nil
}

func (f *flattener) addMapping(prefix string, mapping *yaml.Node, depth int) error {
	lineOf := map[string]int{}
	for pair := range slices.Chunk(merged(mapping, map[*yaml.Node]bool{}), 2) {
		name := pair[0].Value
		line := pair[0].Line
		key := strings.TrimPrefix(prefix+"."+name, ".")
		if first, repeated := lineOf[name]; repeated && !f.checked[mapping] {
			again := f.file.at(line)
			f.file.findings = append(f.file.findings, javaconf.Finding{
				ID:       findings.DuplicateKey,
				Severity: javaconf.Error,
				Subject:  javaconf.AppSubject,
				At:       f.file.at(first),
				Data:     javaconf.Data{"key": key, "by": again.String(), javaconf.FailsStart: true},
				Why:      fmt.Sprintf("%s comes again at line %d. The application will not start.", key, again.Line),
				Fix:      "Join the two.",
			})
		}
		lineOf[name] = line
		if !f.checked[mapping] && mapping.Style != yaml.FlowStyle {
			f.checkTab(line)
		}
		if err := f.add(key, pair[1], line, depth+1); err != nil {
			return err
		}
	}
	f.checked[mapping] = true
	return nil
}

var tabAfterKey = regexp.MustCompile(`^[ -]*(?:"[^"]*"|'[^']*'|(?:[^:#]|:\S)*): *\t`)

// checkTab reports a tab between a key and its value. YAML allows that, but SnakeYAML skips only spaces there.
func (f *flattener) checkTab(line int) {
	if line > len(f.lines) { // YAML has more line breaks than \n
		return
	}
	if text := f.lines[line-1]; strings.Contains(text, "\t") && tabAfterKey.MatchString(text) {
		f.file.willNotStart(line, "A tab follows the key, which Spring's YAML reader refuses.", "Use a space.")
	}
}

// merged returns a mapping's keys and values in turn, and then the keys and values that its << merges in.
func merged(mapping *yaml.Node, visited map[*yaml.Node]bool) (pairs []*yaml.Node) {
	visited[mapping] = true
	hasKey := map[string]bool{}
	var sources []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		switch {
		case pair[0].Tag != "!!merge":
			pairs = append(pairs, pair...)
			hasKey[pair[0].Value] = true
		case pair[1].Kind == yaml.SequenceNode:
			sources = append(sources, pair[1].Content...)
		default:
			sources = append(sources, pair[1])
		}
	}
	for _, source := range sources {
		source = cmp.Or(source.Alias, source)
		if source.Kind != yaml.MappingNode || visited[source] {
			continue
		}
		for pair := range slices.Chunk(merged(source, visited), 2) {
			if !hasKey[pair[0].Value] {
				pairs = append(pairs, pair...)
				hasKey[pair[0].Value] = true
			}
		}
	}
	return pairs
}
