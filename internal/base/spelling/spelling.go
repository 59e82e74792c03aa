// Package spelling suggests what a mistyped word was meant to be. Every message about an unknown key, name or command
// ends with its [Hint].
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

// Hint returns the end of a message about a word that is not valid: the nearest valid word if that is near, or else
// the words to choose from.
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
	word = fold(word)
	edits = longestWord + 1
	for _, candidate := range valid {
		if d := distance(word, fold(candidate)); d < edits {
			nearest = candidate
			edits = d
		}
	}
	return nearest, edits
}

// distance is the edit distance, except that a word inside the other, as core is in coreSize, counts as near.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if min(len(a), len(b)) >= 3 && (strings.Contains(a, b) || strings.Contains(b, a)) {
		return min(d, 2)
	}
	return d
}

func fold(word string) string { return strings.ToLower(word[:min(len(word), longestWord)]) }
