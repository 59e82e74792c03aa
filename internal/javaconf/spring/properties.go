package spring

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
)

var (
	keyAndValue = regexp.MustCompile(`^((?:\\.|[^\\=:\s])*)\s*[=:]?\s*(.*)$`)
	escape      = regexp.MustCompile(`\\(u[[:xdigit:]]{4}|.)`)
)

// readProperties reads the format of java.util.Properties, with Boot's #--- between documents.
func (f *File) readProperties(text string) {
	f.documents = [][]*Property{nil}
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		at := f.at(i + 1)
		line := strings.TrimLeft(lines[i], " \t\f")
		if separator := strings.TrimRight(lines[i], " \t"); separator == "#---" || separator == "!---" {
			f.documents = append(f.documents, nil)
		}
		if line == "" || line[0] == '#' || line[0] == '!' {
			continue
		}
		var whole strings.Builder
		for ; continues(line) && i+1 < len(lines); i++ {
			whole.WriteString(line[:len(line)-1])
			line = strings.TrimLeft(lines[i+1], " \t\f")
		}
		if parts := keyAndValue.FindStringSubmatch(whole.String() + line); parts != nil {
			last := &f.documents[len(f.documents)-1]
			*last = append(*last, &Property{Key: unescape(parts[1]), Text: unescape(parts[2]), At: at})
		}
	}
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
	first := f.documents[0]
	switch {
	case isUTF16(data):
		f.documents = nil
		f.findings = append(f.findings, javaconf.Finding{
			ID:       findings.IgnoredKey,
			Severity: javaconf.Warning,
			Subject:  javaconf.AppSubject,
			At:       f.at(1),
			Why:      "The file is UTF-16, and Java reads it byte by byte, so none of its keys is in force.",
			Fix:      "Save it as UTF-8, with no byte-order mark.",
		})
	case bytes.HasPrefix(data, []byte("\uFEFF")) && len(first) > 0 && first[0].At.Line == 1:
		first[0].KeyHasBOM = true
	}
}
