package spring

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// These are YAML 1.1's numbers, as SnakeYAML's Resolver has them.
var (
	yamlInteger = regexp.MustCompile(`^[-+]?(0b_*[01][01_]*|0_*[0-7][0-7_]*|0|[1-9][\d_]*|` +
		`0x_*[[:xdigit:]][[:xdigit:]_]*)$`)
	yamlBase60 = regexp.MustCompile(`^[1-9][\d_]{0,8}(:[0-5]?\d){1,4}$`)
	yamlFloat  = regexp.MustCompile(`^[-+]?\d[\d_]*(\.[\d_]*([eE][-+]?\d+)?|[eE][-+]?\d+)$`)
)

// plainNumber returns an unquoted YAML value as Spring gets it: 30_000 is 30000, 050 is 40, 0x10 is 16 and 1:30 is 90.
// Any other text stays as it is.
func plainNumber(text string) (number string, isFloat bool) {
	digits := strings.ReplaceAll(text, "_", "")
	switch {
	case yamlInteger.MatchString(text):
		if n, err := strconv.ParseInt(digits, 0, 64); err == nil {
			return strconv.FormatInt(n, 10), false
		}
	case yamlBase60.MatchString(text):
		var total int64
		for part := range strings.SplitSeq(digits, ":") {
			n, _ := strconv.ParseInt(part, 10, 64) // the pattern takes only a few digits
			total = 60*total + n
		}
		return strconv.FormatInt(total, 10), false
	case yamlFloat.MatchString(text):
		return digits, true
	}
	return text, false
}

var hexadecimal = regexp.MustCompile(`^(-?)(?:0[xX]|#)([[:xdigit:]]+)$`)

// AsWholeNumber returns the text that Boot's binder makes of a value for a field of type int or long. The binder
// drops spaces, decodes 0x10 and #10, and cuts the fraction off a number that YAML has read as a float.
func (r Resolved) AsWholeNumber() string {
	text := strings.Join(strings.Fields(r.Text), "")
	if parts := hexadecimal.FindStringSubmatch(text); parts != nil {
		if n, err := strconv.ParseInt(parts[1]+parts[2], 16, 64); err == nil {
			return strconv.FormatInt(n, 10)
		}
	}
	if n, err := strconv.ParseFloat(text, 64); r.isFloat && err == nil {
		return strconv.FormatFloat(math.Trunc(n), 'f', 0, 64)
	}
	return text
}
