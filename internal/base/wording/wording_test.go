package wording_test

import (
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/base/wording"
)

func TestCount(t *testing.T) {
	for n, want := range map[int64]string{0: "0", 999: "999", 1026: "1,026", -100: "-100", -1234567: "-1,234,567"} {
		if got := wording.Count(n); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCounted(t *testing.T) {
	for n, want := range map[int]string{0: "0 tasks wait", 1: "1 task waits", 2: "2 tasks wait"} {
		if got := wording.Counted(n, "task waits", "tasks wait"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestList(t *testing.T) {
	for items, want := range map[string]string{"": "", "a": "a", "a b": "a and b", "a b c": "a, b and c"} {
		if got := wording.List(strings.Fields(items)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
