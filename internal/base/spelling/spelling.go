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
	mostListed  = 24
)

// Hint returns the end of a message about a word that is not valid: the valid word that it may be a slip for, or else
// the words to choose from.
func Hint(word string, valid []string) string {
	if len(valid) == 0 {
		return "there are none"
	}
	near := slices.DeleteFunc(slices.Clone(valid), func(candidate string) bool { return !isNear(word, candidate) })
	if len(near) > 0 {
		nearest, _ := Nearest(word, near)
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	choices := slices.Compact(slices.Clone(valid))
	if len(choices) > mostListed {
		listed := strings.Join(choices[:mostListed], ", ")
		return fmt.Sprintf("choose from %s and %d more", listed, len(choices)-mostListed)
	}
	return "choose from " + strings.Join(choices, ", ")
}

// isNear reports whether one word is inside the other, or at most a third of the longer word has to be edited.
// Two letters that have changed places count as one edit.
func isNear(word, candidate string) bool {
	a, b := fold(word), fold(candidate)
	edits := levenshtein.ComputeDistance(a, b)
	if edits == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		edits = 1
	}
	return eitherContains(a, b) || edits <= max(1, max(len(a), len(b))/3)
}

func eitherContains(a, b string) bool {
	return min(len(a), len(b)) >= 3 && (strings.Contains(a, b) || strings.Contains(b, a))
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
	if eitherContains(a, b) {
		return min(d, 2)
	}
	return d
}

func fold(word string) string { return strings.ToLower(word[:min(len(word), longestWord)]) }
