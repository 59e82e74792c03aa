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

// List joins items as "a, b and c".
func List(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
