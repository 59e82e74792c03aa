package frameworks

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// sameAs returns a test for the keys that differ from key only in case and separators.
func sameAs(key string) func(string) bool {
	key = spring.Normalise(key)
	return func(other string) bool { return spring.Normalise(other) == key }
}

// lastWord returns what follows the last dot of a key.
func lastWord(key string) string { return key[strings.LastIndex(key, ".")+1:] }

// cutPrefixWords returns the words of a key that follow a prefix. It ignores case and separators, but the prefix must
// end where a word ends.
func cutPrefixWords(words []string, prefix string) (rest []string, found bool) {
	prefix = spring.Normalise(prefix)
	for prefix != "" {
		if len(words) == 0 {
			return nil, false
		}
		prefix, found = strings.CutPrefix(prefix, spring.Normalise(words[0]))
		if !found {
			return nil, false
		}
		words = words[1:]
	}
	return words, true
}

// hasPrefix reports whether any of the properties has a key under a prefix.
func hasPrefix(properties []*spring.Property, prefix string) bool {
	return slices.ContainsFunc(properties, func(p *spring.Property) bool {
		rest, found := cutPrefixWords(p.Words(), prefix)
		return found && len(rest) > 0
	})
}

// defaultFirst returns defaultName, and then each other name once.
func defaultFirst(names ...[]string) []string {
	all := []string{defaultName}
	seen := map[string]bool{defaultName: true}
	for _, name := range slices.Concat(names...) {
		if !seen[name] {
			seen[name] = true
			all = append(all, name)
		}
	}
	return all
}
