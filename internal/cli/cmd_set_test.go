package cli

import (
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
)

func TestAPoolsNameStaysTextInTheCommandThatUndoes(t *testing.T) {
	var out strings.Builder
	printUndo(&out, "42", []watch.Change{
		{Path: "pools.orders.core", Value: "8"},
		{Path: "pools.it's $(date)\x1b.max", Value: "9"},
	})
	const want = `To undo: pooltop set 42 pools.orders.core=8 'pools.it'\''s $(date)\x1b.max'=9` + "\n"
	if out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}
