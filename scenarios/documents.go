package scenarios

import (
	"regexp"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pooltop/pooltop/internal/base/limits"
)

var (
	lineEnd = regexp.MustCompile(`\r\n?`)
	// YAML allows this marker nowhere but at the start of a document, not even inside a text.
	documentMarker = regexp.MustCompile(`(?m)^---\s`)
	nameKey        = regexp.MustCompile(`(?m)^(?i:name):`)
	contentLine    = regexp.MustCompile(`(?m)^[ \t]*[^\s#%-]`)
)

// namedDocuments cuts a file into its YAML documents, if each has a name. Otherwise it returns the whole file.
// Comments and empty documents stay with the document that follows them.
func namedDocuments(data []byte) (documents [][]byte) {
	if len(data) > limits.FileBytes.Max {
		return [][]byte{data}
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // which never fails
	text = lineEnd.ReplaceAll(text, []byte("\n"))
	start, scanned := 0, 0
	for _, marker := range documentMarker.FindAllIndex(text, -1) {
		if contentLine.Match(text[scanned:marker[0]]) {
			documents = append(documents, text[start:marker[0]])
			start = marker[0]
		}
		scanned = marker[0]
	}
	if contentLine.Match(text[start:]) {
		documents = append(documents, text[start:])
	}
	if len(documents) < 2 || slices.ContainsFunc(documents, func(d []byte) bool { return !nameKey.Match(d) }) {
		return [][]byte{data}
	}
	return documents
}
