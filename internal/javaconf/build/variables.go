package build

import (
	"io/fs"
	"regexp"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
)

// variables are a build's properties, by name.
type variables map[string]string

// longestValue is far more than any version, coordinate or setting needs.
const longestValue = 4096

// expand fills each ${name} that has a value, and the placeholders in that value.
func (v variables) expand(text string) string {
	expansions := 0
	for before := ""; text != before && len(text) < longestValue; {
		before = text
		text = dollarPlaceholder.ReplaceAllStringFunc(text, func(placeholder string) string {
			value, found := v[strings.Trim(placeholder, "${}")]
			expansions++
			if !found || expansions > limits.Placeholders.Max || len(value) > longestValue {
				return placeholder
			}
			return value
		})
	}
	return text
}

var propertyLine = regexp.MustCompile(`(?m)^[ \t]*([\w.-]+)[ \t]*[=:][ \t]*(.*?)[ \t]*$`)

// addFile adds the properties of a .properties file, if there is such a file.
func (v variables) addFile(files fs.FS, name string) {
	text, _ := readText(files, name) // these files are optional
	for _, parts := range propertyLine.FindAllStringSubmatch(text, -1) {
		v[parts[1]] = parts[2]
	}
}
