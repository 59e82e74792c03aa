// Package wording writes numbers and lists as a sentence would have them.
package wording

import (
	"strconv"
	"strings"
)

// Count returns a number with its thousands set apart, such as "1,026".
func Count(n int64) string {
	text := strconv.FormatInt(n, 10)
	sign := strings.Count(text, "-")
	for i := len(text) - 3; i > sign; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Form returns the words that agree with a number, such as "is" or "are".
func Form[N int | int64](n N, singular, plural string) string {
	if n == 1 {
		return singular
	}
	return plural
}

// Counted returns a number and the words that agree with it, such as "1 task waits".
func Counted[N int | int64](n N, singular, plural string) string {
	return strconv.FormatInt(int64(n), 10) + " " + Form(n, singular, plural)
}

// List joins items as "a, b and c".
func List(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
