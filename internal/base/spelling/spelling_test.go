package spelling_test

import (
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/base/spelling"
)

func TestHint(t *testing.T) {
	keys := []string{"core", "max", "queue", "keep_alive"}
	for _, test := range []struct {
		word  string
		valid []string
		want  string
	}{
		{"qeueu", keys, `did you mean "queue"?`},
		{"KEEP_ALIVE", keys, `did you mean "keep_alive"?`},
		{"corePoolSize", keys, `did you mean "core"?`},
		{"threshold", keys, "choose from core, max, queue, keep_alive"},
		{strings.Repeat("z", 1<<20), keys, "choose from core, max, queue, keep_alive"},
		{"mxa", keys, `did you mean "max"?`},
		{"say", []string{"at", "set"}, "choose from at, set"},
		{"cpus", []string{"name", "pools"}, "choose from name, pools"},
		{"accept_count", []string{"core_timeout"}, "choose from core_timeout"},
		{
			"cpus",
			strings.Split("abcdefghijklmnopqrstuvwxyz", ""),
			"choose from a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x and 2 more",
		},
		{"core", nil, "there are none"},
	} {
		if got := spelling.Hint(test.word, test.valid); got != test.want {
			t.Errorf("for %.20q: got %s, want %s", test.word, got, test.want)
		}
	}
}
