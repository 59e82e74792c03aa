package dumpfile

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/pooltop/pooltop/internal/threaddump/godump"
	"github.com/pooltop/pooltop/internal/threaddump/jvmdump"
)

func withNewlines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// withoutEnvelopes unwraps the lines of a container's log, as Docker keeps it on disk.
func withoutEnvelopes(text string) string {
	if !strings.HasPrefix(text, `{"log":`) {
		return text
	}
	var bare strings.Builder
	for line := range strings.Lines(text) {
		var envelope struct{ Log string }
		_ = json.Unmarshal([]byte(line), &envelope) // a line that is cut off is then empty
		bare.WriteString(envelope.Log)
	}
	return bare.String()
}

// withoutPrefixes takes off what a log has put before each line. It learns the prefix from
// the line that opens a dump, and then takes off whatever has the same shape.
func withoutPrefixes(text string) string {
	var bare strings.Builder
	bare.Grow(len(text))
	var model string
	for line := range strings.Lines(text) {
		line = line[matchShape(model, line):]
		before := beforeOpener(line)
		if strings.HasSuffix(before, "}") { // the end of a dump in JSON, which has no newline after it
			line = before + "\n" + line[len(before):]
		} else if prefix := strings.TrimSpace(before); prefix != "" {
			model, line = prefix, strings.TrimSpace(line)[len(prefix):]+"\n"
		}
		bare.WriteString(line)
	}
	return bare.String()
}

var jsonOpener = regexp.MustCompile(`^([^{]*)"(threadDump|threads)" ?: [\[{]`)

// beforeOpener returns what precedes the start of a dump or of a thread in a line, if it has one.
func beforeOpener(line string) string {
	quote := strings.IndexByte(line, '"')
	if quote >= 0 && jvmdump.IsHeader(line[quote:]) {
		return line[:quote]
	}
	for _, banner := range []string{jvmdump.Banner + "OpenJDK", jvmdump.Banner + "Java", godump.ProfileBanner} {
		if before, _, found := strings.Cut(line, banner); found {
			return before
		}
	}
	if i := strings.Index(line, "goroutine "); i >= 0 && godump.IsHeader(strings.TrimSpace(line[i:])) {
		return line[:i]
	}
	if quote >= 0 && strings.HasPrefix(line[quote:], `"thread`) {
		if parts := jsonOpener.FindStringSubmatch(line); parts != nil {
			return parts[1]
		}
	}
	return ""
}

// matchShape returns the length of the start of a line that is like a model, or 0. Any word
// is like any other, and so is any run of spaces.
func matchShape(model, line string) int {
	matched := 0
	for model != "" {
		want, got := run(model), run(line[matched:])
		if got == 0 || classOf(model[0]) != classOf(line[matched]) {
			return 0
		}
		model, matched = model[want:], matched+got
	}
	return matched
}

// run returns the length of the word, the spaces or the one other byte that text begins with.
func run(text string) (length int) {
	for length < len(text) && classOf(text[length]) == classOf(text[0]) {
		length++
	}
	return length
}

func classOf(b byte) byte {
	switch {
	case b >= '0' && b <= '9', b|' ' >= 'a' && b|' ' <= 'z':
		return 'w'
	case b == '\t':
		return ' '
	default:
		return b
	}
}
