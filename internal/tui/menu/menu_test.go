package menu_test

import (
	"slices"
	"testing"

	"github.com/pooltop/pooltop/internal/tui/menu"
)

func TestSearchPutsWholeWordsBeforeScatteredLettersAndMentions(t *testing.T) {
	items := []menu.Item{
		{Name: "edit", About: "set a pool's max"},
		{Name: "move a box"},
		{Name: "pools.svc.max"},
		{Name: "quit"},
	}
	for query, want := range map[string][]int{"": {0, 1, 2, 3}, "MAX": {2, 1, 0}, "max svc": {2}, "zz": nil} {
		if got := menu.Search(items, query); !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", query, got, want)
		}
	}
}
