package callmap_test

import (
	"regexp"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/dev/runtest"
)

func TestAFanOutHasAnArrowToEachOfItsCalls(t *testing.T) {
	var w watched
	w.add(runtest.Start(t, `
backends: {a: {latency: 1s}, b: {latency: 2s}}
pools: {front: {}, p: {}, q: {}}
loads:
  l: {at: 0s, do: [{submit: front, do: [parallel: [{submit: p, do: [http: a]}, {submit: q, do: [http: b]}]]}]}
`).Until(500 * time.Millisecond))
	tree := regexp.MustCompile(`└ front .*\n +├ p .*\n +│ └ a .*\n +└ q .*\n +└ b `)
	if got := w.draw(60, 8); !tree.MatchString(got) {
		t.Errorf("the map is\n%s", got)
	}
}
