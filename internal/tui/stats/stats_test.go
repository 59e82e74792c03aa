package stats_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/stats"
	"github.com/pooltop/pooltop/internal/tui/view"
)

func drawn(width, height int, lines ...stats.Line) string {
	rows := canvastest.Lines(width, height, func(a canvas.Area) { stats.DrawWrapped(a, lines) })
	return strings.TrimSpace(strings.Join(rows, "\n"))
}

func TestALineHasOnlyWhatTheSourceKnows(t *testing.T) {
	for want, s := range map[string]watch.Snapshot{
		"":                           {Commands: []watch.Command{{Name: "c", Pool: "p", Breaker: watch.NoBreaker}}},
		"command c  breaker OPEN":    {Commands: []watch.Command{{Name: "c", Breaker: watch.BreakerOpen}}},
		"command c  breaker unknown": {Commands: []watch.Command{{Name: "c"}}},
		"load l  ok 0  failed 0":     {Loads: []watch.Load{{Name: "l"}}},
	} {
		if got := drawn(100, 1, stats.Of(&view.State{Snapshot: s}, nil)...); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALineWrapsOrEndsBetweenItsFigures(t *testing.T) {
	line := stats.OfPool(&watch.Pool{Name: "p", Timeouts: watch.Known[int64](12), Rejected: watch.Known[int64](0)})
	for height, want := range map[int]string{1: "pool p  timeouts 12", 2: "pool p  timeouts 12\n  completed unknown"} {
		if got := drawn(30, height, line); got != want {
			t.Errorf("in %d rows: got %q, want %q", height, got, want)
		}
	}
}

func TestALoadersTimeLeftFollowsItsLatestRate(t *testing.T) {
	for want, consumedBySecond := range map[string][]int64{
		"10/s  left 8s":     {0, 10, 20, 30},
		"1/s  left 48s":     {0, 50, 51, 52, 53},
		"0/s  left unknown": {0, 50, 50, 50, 50},
		"20/s  left 5s":     {0, 90, 0, 20}, // it was restarted
	} {
		var s view.State
		rates := stats.Rates{}
		for second, consumed := range consumedBySecond {
			loader := watch.Loader{Status: watch.LoaderRunning, Total: watch.Known[int64](100), Consumed: consumed}
			if consumed == 0 {
				loader.Started = time.Duration(second) * time.Second
			}
			s.Snapshot = watch.Snapshot{At: time.Duration(second) * time.Second, Loaders: []watch.Loader{loader}}
			rates.Add(&s.Snapshot)
		}
		if got := drawn(100, 1, stats.Of(&s, rates)[0]); !strings.HasSuffix(got, "  "+want) {
			t.Errorf("%v: got %q, want %q", consumedBySecond, got, want)
		}
	}
}
