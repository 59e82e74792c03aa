// Package escape keeps text from a file or another process from steering a terminal.
// watch.Printable uses it for plain text, and everything that writes JSON uses its encoder.
package escape

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsControl reports whether r can steer a terminal, end a line or reorder text.
func IsControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

var plainWord = regexp.MustCompile(`^[\w./%,:+-]+$`)

// ShellWord returns a word that a POSIX shell takes literally, so that no name from outside can become a command.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// NewJSONEncoder returns an encoder that writes every control character in a string as a
// \u escape. encoding/json alone leaves DEL, the C1 controls and the bidirectional ones raw.
func NewJSONEncoder(w io.Writer) *json.Encoder { return json.NewEncoder(jsonWriter{w}) }

// A jsonWriter is given one whole JSON value in each write.
type jsonWriter struct{ out io.Writer }

func (w jsonWriter) Write(value []byte) (int, error) {
	escaped := value
	if bytes.ContainsFunc(value, isLeftRaw) {
		escaped = escapeControls(value)
	}
	if _, err := w.out.Write(escaped); err != nil {
		return 0, err
	}
	return len(value), nil
}

// isLeftRaw passes over the ASCII controls: those left in JSON are its own white space.
func isLeftRaw(r rune) bool { return r > '~' && IsControl(r) }

func escapeControls(value []byte) []byte {
	var escaped []byte
	for _, r := range string(value) {
		if isLeftRaw(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}
