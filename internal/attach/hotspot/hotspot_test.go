package hotspot

import (
	"slices"
	"testing"

	"github.com/pooltop/pooltop/internal/threaddump"
)

func TestTheHeapIsSearchedOnlyForAConvoyWithNoOwner(t *testing.T) {
	waiter := threaddump.Thread{Activity: threaddump.BlockedOn("L@1"), BlockedOn: "L@1"}
	tests := []struct {
		waiters int
		held    string
		want    bool
	}{{2, "L@2", false}, {3, "L@2", true}, {3, "L@1", false}}
	for _, test := range tests {
		threads := slices.Repeat([]threaddump.Thread{waiter}, test.waiters)
		threads = append(threads, threaddump.Thread{HeldLocks: []string{test.held}})
		if got := hasOwnerlessConvoy(&threaddump.Dump{Threads: threads}); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}
