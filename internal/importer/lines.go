package importer

import (
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// commentMark stands between a line and its comment until they are aligned.
const commentMark = "\t"

func commented(line, comment string) string { return line + commentMark + watch.Printable(comment) }

// setting returns the line for a value, with its source, or else for a guess. With no
// guess, it returns none for a value that is unknown.
func (d *draft) setting(key, text string, v javaconf.Value, guess string) string {
	if !v.Known && guess == "" {
		return ""
	}
	d.modelled[v.Setting()] = true
	switch source := v.From(); {
	case !v.Known && v.IsWritten():
		return commented(key+": "+guess, "a guess: "+source+" has no usable value")
	case !v.Known:
		return commented(key+": "+guess, "a guess")
	case v.Source == javaconf.Derived && v.At != (javaconf.Place{}):
		return commented(key+": "+text, "follows from "+v.At.String())
	default:
		return commented(key+": "+text, source)
	}
}

func (d *draft) number(key string, v javaconf.Value, guess string) string {
	return d.setting(key, v.String(), v, guess)
}

func (d *draft) timing(key string, v javaconf.Value, guess string) string {
	return d.setting(key, v.Time(), v, guess)
}

// written returns no line for a value that is the framework's default, as it is the scenario's too.
func written(line string, v javaconf.Value) string {
	if v.Source == javaconf.Default {
		return ""
	}
	return line
}

// given is for what a flag can say.
func given(key, value, guess string) string {
	if value == "" {
		return commented(key+": "+guess, "a guess; see --"+key)
	}
	return commented(key+": "+watch.Printable(value), "--"+key)
}

// indented also drops the empty lines.
func indented(lines []string) (deeper []string) {
	for _, line := range lines {
		if line != "" {
			deeper = append(deeper, "  "+line)
		}
	}
	return deeper
}

func align(lines []string) string {
	const column = 37
	var text strings.Builder
	for _, line := range lines {
		line, comment, found := strings.Cut(line, commentMark)
		if found {
			line = fmt.Sprintf("%-*s  # %s", column, line, comment)
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}
