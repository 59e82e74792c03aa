// Package spelling suggests what a mistyped word was meant to be.
package spelling

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	longestWord = 80 // comparing costs the product of two lengths
	mostListed  = 16
)

// Hint returns the end of a message about a word that is not among the valid
// ones: the nearest of them if any is near, or else what there is to choose from.
func Hint(word string, valid []string) string {
	if len(valid) == 0 {
		return "there are none"
	}
	nearest, least := Nearest(word, valid)
	if least > max(2, len(fold(word))/2) && len(valid) <= mostListed {
		return "choose from " + strings.Join(slices.Compact(slices.Clone(valid)), ", ")
	}
	return fmt.Sprintf("did you mean %q?", nearest)
}

// Nearest returns the valid word that is fewest edits away, whatever its case.
func Nearest(word string, valid []string) (nearest string, edits int) {
	word, edits = fold(word), longestWord+1
	for _, candidate := range valid {
		if d := distance(word, fold(candidate)); d < edits {
			nearest, edits = candidate, d
		}
	}
	return nearest, edits
}

// distance counts one word inside the other, as in coreSize for core, as near.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if min(len(a), len(b)) >= 3 && (strings.Contains(a, b) || strings.Contains(b, a)) {
		return min(d, 2)
	}
	return d
}

func fold(word string) string { return strings.ToLower(word[:min(len(word), longestWord)]) }
