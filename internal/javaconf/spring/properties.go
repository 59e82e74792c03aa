package spring

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
)

var (
	keyAndValue = regexp.MustCompile(`^((?:\\.|[^\\=:\s])*)\s*[=:]?\s*(.*)$`)
	escape      = regexp.MustCompile(`\\(u[[:xdigit:]]{4}|.)`)
)

// readProperties reads the format of java.util.Properties, as OriginTrackedPropertiesLoader of Boot 3.3.5 does. A line
// of #--- begins a document, unless the line before or after it is a comment. Blank lines do not count as comments.
func (f *File) readProperties(text string) {
	documents := [][]*Property{nil}
	var commentPrefix byte // that of the line before, if that line is a comment
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		last := len(documents) - 1
		line := strings.TrimLeft(lines[i], " \t\f")
		switch separator := strings.TrimRight(lines[i], " \t\f"); {
		case line == "":
			commentPrefix = 0
		case (separator == "#---" || separator == "!---") && line[0] != commentPrefix:
			if documents[last] != nil {
				documents = append(documents, nil)
			}
		case line[0] == '#' || line[0] == '!':
			commentPrefix = line[0]
			if documents[last] == nil && last > 0 {
				documents = documents[:last]
			}
		default:
			commentPrefix = 0
			first := i + 1
			var whole strings.Builder
			for ; continues(line) && i+1 < len(lines); i++ {
				whole.WriteString(line[:len(line)-1])
				line = strings.TrimLeft(lines[i+1], " \t\f")
			}
			documents[last] = append(documents[last], f.propertiesIn(whole.String()+line, first)...)
		}
	}
	for _, properties := range documents {
		f.addDocument(properties)
	}
}

// propertiesIn returns the property in the text of a line or, for key[]=a,b, the items of that list.
func (f *File) propertiesIn(text string, line int) []*Property {
	if slices.Contains(escape.FindAllString(text, -1), `\u`) {
		f.willNotStart(line, `A \u is not followed by four hexadecimal digits.`, `Write a backslash as \\.`)
	}
	parts := keyAndValue.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	key, isList := strings.CutSuffix(unescape(parts[1]), "[]")
	if !isList {
		return []*Property{{Key: key, Text: unescape(parts[2]), At: f.at(line)}}
	}
	var items []*Property
	for i, item := range strings.Split(parts[2], ",") {
		items = append(items, &Property{Key: fmt.Sprintf("%s[%d]", key, i), Text: unescape(item), At: f.at(line)})
	}
	return items
}

// continues reports whether a line ends in a backslash that is not itself escaped.
func continues(line string) bool {
	backslashes := len(line) - len(strings.TrimRight(line, `\`))
	return backslashes%2 == 1
}

func unescape(text string) string {
	return escape.ReplaceAllStringFunc(text, func(sequence string) string {
		r, _, _, err := strconv.UnquoteChar(sequence, 0)
		isJavaEscape := strings.ContainsAny(sequence[1:2], "tnrfu")
		if err == nil && isJavaEscape {
			return string(r)
		}
		return sequence[1:]
	})
}

// checkByteOrderMark records what a mark does to a .properties file, which Java reads byte by byte.
func (f *File) checkByteOrderMark(data []byte) {
	first := f.documents[0].properties
	switch {
	case isUTF16(data):
		f.documents = nil
		f.findings = append(f.findings, javaconf.Finding{
			ID:       findings.IgnoredKey,
			Severity: javaconf.Warning,
			Subject:  javaconf.AppSubject,
			At:       f.at(1),
			Why:      "The file is UTF-16, and Java reads the file byte by byte, so no key is in force.",
			Fix:      "Save the file as UTF-8, with no byte-order mark.",
		})
	case bytes.HasPrefix(data, []byte("\uFEFF")) && len(first) > 0 && first[0].At.Line == 1:
		first[0].KeyHasBOM = true
	}
}
