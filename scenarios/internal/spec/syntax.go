package spec

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/internal/base/limits"
)

// parseDocument returns the file's one YAML document, or nil after recording why not.
func parseDocument(file string, data []byte, problems *Problems) *yaml.Node {
	if len(data) > limits.FileBytes.Max {
		problems.Add(Position{Source: file, Line: 1}, "%v", limits.FileBytes)
		return nil
	}
	var root *yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var next yaml.Node
		err := decoder.Decode(&next)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			problems.Add(Position{Source: file, Line: 1},
				"the file is empty; pooltop show hystrix-timeout prints one to start from")
			return nil
		case errors.Is(err, io.EOF):
			return root
		case err != nil:
			line, cause := explainSyntax(err, data)
			problems.Add(Position{Source: file, Line: line}, "%s", cause)
			return nil
		case len(next.Content) == 0 || isNull(next.Content[0]):
		case root != nil:
			problems.Add(Position{Source: file, Line: next.Line},
				"a second YAML document begins here, but a scenario is one; "+
					"pooltop run takes several if each has a name")
			return nil
		default:
			root = next.Content[0]
		}
	}
}

// pitfalls are the usual reasons for a line that YAML cannot read.
var pitfalls = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile("^\\s*```"), "remove the Markdown fence"},
	{regexp.MustCompile(`:\s*[^"'\s][^"',]*\{n\}|:\s*\{n\}`), `a pattern needs quotes, as in "x-{n}"`},
	{regexp.MustCompile(`:\s*(>=?|!=)\s*\S`), `a comparison needs quotes, as in "> 5"`},
	{regexp.MustCompile(`^[\s-]*\w+: +[^"'{\[#]*\w: `), `text with a colon in it needs quotes`},
}

var noBreakSpace = regexp.MustCompile(`^[\s-]*([\w.]+:)?\x{a0}`)

// explainSyntax returns the line to blame for a YAML error, and the cause with any advice that fits.
func explainSyntax(err error, data []byte) (line int, cause string) {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return 1, err.Error()
	}
	line = failure.Mark.Line
	cause = "not valid YAML: " + failure.Message
	inBlock := strings.Contains(failure.ContextMsg, "a block")
	switch {
	case line == 0: // the bytes could not be read as text, so only their offset is known
		readable := data[:min(failure.Mark.Index, len(data))]
		return 1 + bytes.Count(readable, []byte("\n")), cause + "; save the file as plain UTF-8 text"
	case strings.Contains(failure.Message, "max depth"):
		return line, limits.StepDepth.Error()
	case failure.ContextMark.Line > 0 && !inBlock:
		line = failure.ContextMark.Line // where the unclosed bracket, quote or key began
	}
	lines := strings.Split(string(data), "\n")
	// YAML takes such a space for part of a word, and so may only stumble lines later.
	if i := slices.IndexFunc(lines[:min(failure.Mark.Line, len(lines))], noBreakSpace.MatchString); i >= 0 {
		return i + 1, "not valid YAML: this line has a no-break space where a plain one is needed"
	}
	for _, suspect := range []int{failure.Mark.Line, line} {
		for _, pitfall := range pitfalls {
			if suspect <= len(lines) && pitfall.pattern.MatchString(lines[suspect-1]) {
				return suspect, cause + "; " + pitfall.advice
			}
		}
	}
	if inBlock || strings.Contains(failure.Message, "not allowed in this context") {
		cause += "; check the indentation of this line and the one before"
	}
	return line, cause
}
