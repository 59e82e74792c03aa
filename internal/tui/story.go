package tui

import (
	"errors"
	"regexp"

	"github.com/pooltop/pooltop/engine/watch"
)

// setFlag matches a story's "--set PATH=VALUE", without the punctuation that follows the value.
var setFlag = regexp.MustCompile(`--set\s+([^\s=]+)=(\S*[^\s.,;:])`)

// suggestedBy returns the first change that a story invites the user to try, or nil.
func suggestedBy(story string) []watch.Change {
	match := setFlag.FindStringSubmatch(story)
	if match == nil {
		return nil
	}
	return []watch.Change{{Path: watch.Path(match[1]), Value: match[2]}}
}

// trySuggestion runs the scenario again from the start, with the change that its story suggests.
func (m *model) trySuggestion() error {
	if len(m.suggested) == 0 {
		return errors.New("the story suggests no change")
	}
	return m.runAgainWith(m.suggested)
}
