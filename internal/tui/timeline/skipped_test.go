package timeline_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

// afterWorkBegins returns the events of a call that worker 1 begins at time 0, and then some others.
func afterWorkBegins(others ...watch.Event) []watch.Event {
	return append(call(watch.Success, time.Second)[:2], others...)
}

func TestTheTimeOfSkippedEventsIsUnseen(t *testing.T) {
	begun := afterWorkBegins()
	retried := afterWorkBegins(watch.Event{Kind: watch.Retried, Call: 1, Attempt: 2, Outcome: watch.Timeout})
	retried[0].Attempt = 1
	idle := worker(1)
	idle.Since = 3 * time.Second
	busy := worker(1)
	busy.State = watch.Running
	busy.Started = 3 * time.Second
	busy.Since = busy.Started
	for name, test := range map[string]struct {
		events []watch.Event
		now    watch.Thread
		want   string
	}{
		"a worker that is idle by now":   {begun, idle, " ▇▇▇▇????????·····│"},
		"a worker with another call":     {begun, busy, " ▇▇▇▇????????▇▇▇▇▇│"},
		"the work of an earlier attempt": {retried, idle, " ▇▇▇▇????????·····│"},
	} {
		var tl timeline.Timeline
		first := busy
		first.Started, first.Since = 0, 0
		show(&tl, poolAt(0, first), test.events...)
		now := poolAt(4*time.Second, test.now)
		tl.Add([]watch.Event{{At: time.Second, Kind: watch.Noted}}, true, now)
		if screen := show(&tl, now); !strings.Contains(screen, test.want) || strings.Contains(screen, "─────") {
			t.Errorf("%s: want %q, and no caller's wait after 1s, in\n%s", name, test.want, screen)
		}
	}
}

func TestEventsThatAnotherProcessSkippedAreUnseenToo(t *testing.T) {
	events := afterWorkBegins(
		watch.Event{At: time.Second, Kind: watch.Skipped},
		watch.Event{At: 3 * time.Second, Kind: watch.Called, Call: 2, Pool: "p"},
		watch.Event{At: 3 * time.Second, Kind: watch.WorkStarted, Call: 2, Pool: "p", Worker: watch.ThreadRef{ID: 1}},
	)
	screen := show(new(timeline.Timeline), poolAt(4*time.Second, worker(1)), events...)
	if want := " ▇▇▇▇????????▇▇▇▇▇│"; !strings.Contains(screen, want) {
		t.Errorf("want %q in\n%s", want, screen)
	}
}

func TestAQueuesDepthIsNotDrawnThroughSkippedEvents(t *testing.T) {
	var tl timeline.Timeline
	queued := poolAt(0, worker(1))
	queued.Pools[0].Queued = watch.Known(5)
	show(&tl, queued)
	now := poolAt(4*time.Second, worker(1))
	tl.Add([]watch.Event{{At: time.Second, Kind: watch.Noted}}, true, now)
	heading := strings.Split(show(&tl, now), "\n")[1]
	if cells := strings.Count(heading, "█") + strings.Count(heading, "▇"); cells != 4 {
		t.Errorf("the queue was seen for 4 cells, and is drawn for %d: %q", cells, heading)
	}
}

func TestAWaterfallEndsAWaitInTheQueueWhereEventsWereSkipped(t *testing.T) {
	var history timeline.History
	queued := []watch.Event{{Kind: watch.Called, Call: 1}, {Kind: watch.Queued, Call: 1}}
	history.Add(queued, false, poolAt(2*time.Second))
	history.Add(nil, true, poolAt(time.Minute))
	lines := canvastest.Lines(10, 2, func(a canvas.Area) {
		var w timeline.Waterfall
		w.Fit(a.Row(0), 8*time.Second)
		w.Draw(a.Row(1), history.Call(1), time.Minute)
	})
	if want := "┄┄"; lines[1] != want {
		t.Errorf("got %q, want %q", lines[1], want)
	}
}
