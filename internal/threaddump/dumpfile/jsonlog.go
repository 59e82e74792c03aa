package dumpfile

import (
	"bytes"
	"encoding/json"
	"iter"
	"regexp"
	"strings"
)

// dockerKey is the field in which Docker keeps each line of a container's output.
const dockerKey = "log"

// unwrapJSONLog returns the text that a log's JSON holds. It leaves any other text alone. A log may have
// an entry for each line of a dump, or a whole dump in one string, or as Docker's file may, one inside the other.
func unwrapJSONLog(text string) string {
	text = splitList(text)
	if key := keyOfLines(text); key != "" {
		text = joinField(text, key)
	}
	return expandStacks(text)
}

// listOfEntries matches the start of a log that has been exported as one list.
var listOfEntries = regexp.MustCompile(`^\s*\[\s*\{`)

// splitList puts each entry of such a list on a line of its own. It leaves any other text alone.
func splitList(text string) string {
	if !listOfEntries.MatchString(text) || isJSONDump(text) {
		return text
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	_, _ = decoder.Token() // the bracket, which has been matched
	var lines bytes.Buffer
	var entry json.RawMessage
	for decoder.More() && decoder.Decode(&entry) == nil {
		_ = json.Compact(&lines, entry) // the entry is valid, since it was decoded
		lines.WriteByte('\n')
	}
	if lines.Len() == 0 {
		return text
	}
	return lines.String() + text[decoder.InputOffset():]
}

// keyOfLines returns the key under which each entry has one line of output, or nothing if the text is no such log.
func keyOfLines(text string) string {
	if strings.HasPrefix(text, `{"`+dockerKey+`":`) {
		return dockerKey
	}
	if !strings.Contains(text, `{"`) {
		return ""
	}
	for line := range strings.Lines(text) {
		if !isEntry(line) {
			continue
		}
		previous := ""
		for literal := range stringLiterals(line) {
			value := decodeLiteral(line[literal.start:literal.end])
			if formats.start(value) >= 0 && !strings.Contains(strings.TrimSpace(value), "\n") {
				return previous
			}
			previous = value
		}
	}
	return ""
}

// isEntry reports whether a line is a JSON object, and is not itself a dump.
func isEntry(line string) bool { return strings.HasPrefix(line, `{"`) && !isJSONDump(line) }

func isJSONDump(text string) bool {
	return strings.Contains(text, `"threadDump"`) || strings.Contains(text, `"threadState"`)
}

// joinField replaces each entry with the string that it has under a key, at any depth.
func joinField(text, key string) string {
	var joined strings.Builder
	for line := range strings.Lines(text) {
		value, found := fieldOf(line, key)
		if !found {
			value = line
		}
		joined.WriteString(value)
		// Docker splits a long line among several entries, and keeps the newline of the last.
		if key != dockerKey && !strings.HasSuffix(value, "\n") {
			joined.WriteByte('\n')
		}
	}
	return normalise(joined.String())
}

func fieldOf(line, key string) (value string, found bool) {
	followsKey := false
	for literal := range stringLiterals(line) {
		text := line[literal.start:literal.end]
		if followsKey {
			return decodeLiteral(text), true
		}
		followsKey = text == `"`+key+`"` && strings.HasPrefix(strings.TrimLeft(line[literal.end:], " "), ":")
	}
	return "", false
}

// expandStacks moves each string that holds stacks out of its line, to the lines below. The rest of the
// line stays, for its time and its message. The JSON may be indented, prefixed or cut off.
func expandStacks(text string) string {
	if !mayHoldStacks(text) {
		return text
	}
	var expanded strings.Builder
	expanded.Grow(len(text))
	for line := range strings.Lines(text) {
		if !mayHoldStacks(line) || isJSONDump(line) {
			expanded.WriteString(line)
			continue
		}
		var stacks []string
		written := 0
		for literal := range stringLiterals(line) {
			raw := line[literal.start:literal.end]
			if value := decodeLiteral(raw); mayHoldStacks(raw) && holdsStacks(value) {
				expanded.WriteString(line[written:literal.start])
				written = literal.end
				stacks = append(stacks, normalise(value))
			}
		}
		expanded.WriteString(strings.TrimSuffix(line[written:], "\n") + "\n")
		for _, stack := range stacks {
			expanded.WriteString(stack + "\n")
		}
	}
	return expanded.String()
}

// mayHoldStacks reports whether text has a line break or the key of a dump in JSON, as a string escapes them.
func mayHoldStacks(text string) bool {
	return strings.Contains(text, `\n`) || strings.Contains(text, `\"thread`)
}

func holdsStacks(text string) bool {
	if strings.Contains(text, "\tat ") || isJSONDump(text) {
		return true
	}
	for line := range strings.Lines(text) {
		if formats.start(line) >= 0 {
			return true
		}
	}
	return false
}

// A span is the offsets of a JSON string in a line, with its quotes.
type span struct{ start, end int }

// stringLiterals yields the strings of a line of JSON. The last may lack its closing quote.
func stringLiterals(line string) iter.Seq[span] {
	line = strings.TrimSuffix(line, "\n")
	return func(yield func(span) bool) {
		start := -1
		for i := 0; i < len(line); i++ {
			switch {
			case line[i] == '\\':
				i++
			case line[i] != '"':
			case start < 0:
				start = i
			case !yield(span{start, i + 1}):
				return
			default:
				start = -1
			}
		}
		if start >= 0 {
			yield(span{start, len(line)})
		}
	}
}

// decodeLiteral returns the value of a JSON string, or nothing if the string is malformed. Of a string
// that is cut off, it returns the whole lines.
func decodeLiteral(literal string) string {
	if !strings.Contains(literal, `\`) {
		return strings.Trim(literal, `"`)
	}
	var value string
	if err := json.Unmarshal([]byte(literal), &value); err != nil {
		wholeLines := literal[:max(strings.LastIndex(literal, `\n`), 1)]
		_ = json.Unmarshal([]byte(wholeLines+`"`), &value) // which leaves value empty if it fails
	}
	return value
}
