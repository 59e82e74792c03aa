package timeline_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/filter"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

func worker(id int64) watch.Thread {
	return watch.Thread{ThreadRef: watch.ThreadRef{ID: id, Name: fmt.Sprint("w", id)}, State: watch.Idle}
}

func poolAt(at time.Duration, workers ...watch.Thread) *watch.Snapshot {
	return &watch.Snapshot{At: at, Pools: []watch.Pool{{Name: "p", Workers: workers}}}
}

func show(tl *timeline.Timeline, s *watch.Snapshot, events ...watch.Event) string {
	const width, height = 80, 8 // a cell is then 250 ms
	tl.Resize(width)
	tl.Add(events, false, s)
	tl.Show(s, filter.Filter{})
	return strings.Join(canvastest.Lines(width, height, func(a canvas.Area) { tl.Draw(a, true) }), "\n")
}

// call returns the events of one call on worker 1, from time 0.
// Its caller returns at 1s, and its work ends at workEnds.
func call(outcome watch.Outcome, workEnds time.Duration) []watch.Event {
	events := []watch.Event{
		{Kind: watch.Called},
		{Kind: watch.WorkStarted, Worker: watch.ThreadRef{ID: 1}},
		{Kind: watch.WorkEnded, At: workEnds, Work: watch.WorkOK},
		{Kind: watch.Returned, At: time.Second, Took: time.Second, Outcome: outcome},
	}
	if workEnds > time.Second {
		events = append(events, watch.Event{Kind: watch.Orphaned, At: time.Second})
	}
	slices.SortStableFunc(events, func(a, b watch.Event) int { return cmp.Compare(a.At, b.At) })
	for i := range events {
		events[i].Call = 1
		events[i].Pool = "p"
	}
	return events
}

func TestACallersLaneSitsAboveItsWorkers(t *testing.T) {
	for name, test := range map[string]struct {
		events         []watch.Event
		caller, worker string
	}{
		"an answer": {call(watch.Success, time.Second), " ────•        │", " ▇▇▇▇·········│"},
		"an orphan": {call(watch.Timeout, 2*time.Second), " ────x        │", " ▇▇▇▇▦▦▦▦·····│"},
	} {
		screen := show(new(timeline.Timeline), poolAt(3*time.Second, worker(1)), test.events...)
		lines := strings.Split(screen, "\n")
		if !strings.HasSuffix(lines[2], test.caller) || !strings.HasSuffix(lines[3], test.worker) {
			t.Errorf("%s: want lanes %q and %q in\n%s", name, test.caller, test.worker, screen)
		}
	}
}

func TestAWaterfallDrawsACallFromItsOwnStart(t *testing.T) {
	at := func(seconds time.Duration) watch.Maybe[time.Duration] { return watch.Known(seconds * time.Second) }
	c := &watch.Call{At: 60 * time.Second, Outcome: watch.Timeout, Work: watch.WorkOK}
	c.Started, c.Returned, c.Orphaned, c.Ended = at(62), at(64), at(64), at(68)
	lines := canvastest.Lines(10, 2, func(a canvas.Area) {
		var w timeline.Waterfall
		w.Fit(a.Row(0), 8*time.Second)
		w.Draw(a.Row(1), c, time.Hour)
	})
	if want := "┄┄▇▇x▦▦▦"; lines[1] != want {
		t.Errorf("got %q, want %q", lines[1], want)
	}
}

func TestTheSelectionStaysOnItsThread(t *testing.T) {
	var tl timeline.Timeline
	show(&tl, poolAt(0, worker(1), worker(2), worker(3)))
	if got := tl.Thread().ID; got != 1 {
		t.Fatalf("worker %d is selected at first", got)
	}
	tl.Move(1)
	show(&tl, poolAt(0, worker(2), worker(3)))
	if got := tl.Thread().ID; got != 2 {
		t.Errorf("worker %d is selected after worker 1 has ended, want 2", got)
	}
}

func TestALargePoolIsAGridThatSelectsItsOrphan(t *testing.T) {
	var workers []watch.Thread
	for id := range int64(201) {
		workers = append(workers, worker(id+1))
	}
	workers[99].Orphaned = watch.Known(time.Duration(0))
	var tl timeline.Timeline
	if screen := show(&tl, poolAt(0, workers...)); !strings.Contains(screen, "·▦·") || tl.Thread().ID != 100 {
		t.Errorf("worker %d is selected in\n%s", tl.Thread().ID, screen)
	}
	const firstCell, firstGridLine = 3, 2
	tl.Click(firstCell+4, firstGridLine)
	if got := tl.Thread().ID; got != 5 {
		t.Errorf("a click on the fifth cell selects worker %d", got)
	}
}

func TestPanningForwardToNowFollowsAgain(t *testing.T) {
	var tl timeline.Timeline
	show(&tl, poolAt(time.Minute, worker(1)))
	tl.Pan(-1)
	if !tl.Panned() {
		t.Fatal("the window still follows now")
	}
	tl.Pan(+1)
	if tl.Panned() {
		t.Error("the window is back at now, but does not follow")
	}
}

func TestHistoryLetsGo(t *testing.T) {
	idle := worker(1)
	for name, test := range map[string]struct {
		later    *watch.Snapshot
		wantKept bool
	}{
		"a recent call":             {poolAt(time.Minute, idle), true},
		"an old call":               {poolAt(time.Hour, idle), false},
		"a call of an ended thread": {poolAt(time.Minute), true},
	} {
		var tl timeline.Timeline
		show(&tl, poolAt(time.Second, idle), call(watch.Success, time.Second)...)
		show(&tl, test.later)
		show(&tl, poolAt(test.later.At, idle))
		if kept := tl.LastCall() != nil; kept != test.wantKept {
			t.Errorf("%s: kept is %v", name, kept)
		}
	}
}

func TestSkippedEventsCloseTheOpenCalls(t *testing.T) {
	var history timeline.History
	called := []watch.Event{{Kind: watch.Called, Call: 1, Thread: watch.ThreadRef{Name: "main"}}}
	history.Add(called, false, poolAt(time.Second))
	if history.AwaitedBy("main") == nil {
		t.Fatal("the caller waits for nothing")
	}
	history.Add(nil, true, poolAt(time.Minute))
	if history.AwaitedBy("main") != nil || history.Call(1).Returned != watch.Known(time.Second) {
		t.Errorf("the call is still open: %+v", history.Call(1))
	}
}

func TestAFailureOutranksTheWorkThatSharesItsCell(t *testing.T) {
	events := call(watch.Success, time.Second)
	events[2].Work = watch.WorkFailed
	events[0].Step = watch.SubmitStep
	events = append(events,
		watch.Event{At: time.Second, Kind: watch.Called, Call: 2},
		watch.Event{At: time.Second, Kind: watch.WorkStarted, Call: 2, Worker: watch.ThreadRef{ID: 1}},
	)
	screen := show(new(timeline.Timeline), poolAt(2*time.Second, worker(1)), events...)
	if !strings.Contains(screen, "▇x▇") {
		t.Errorf("the failure is hidden:\n%s", screen)
	}
}

func TestCallersWhoNeverWaitHaveNoLane(t *testing.T) {
	events := call(watch.Success, 2*time.Second)
	screen := show(new(timeline.Timeline), poolAt(3*time.Second, worker(1)), events...)
	if strings.Contains(screen, "┌") {
		t.Errorf("a caller that fires and forgets has a lane:\n%s", screen)
	}
}

func TestAWorkerWithAnotherTenantThanItsCallersIsMarked(t *testing.T) {
	for tenant, wantMark := range map[string]bool{"acme": false, "other": true} {
		events := call(watch.Success, time.Second)[:2]
		events[0].Tenant = "acme"
		busy := worker(1)
		busy.Call = 1
		busy.Tenant = tenant
		screen := show(new(timeline.Timeline), poolAt(time.Second, busy), events...)
		if strings.Contains(screen, tenant+"!") != wantMark {
			t.Errorf("marked should be %v:\n%s", wantMark, screen)
		}
	}
}

func TestTheTimesOfTheAxisStayApartLateInARun(t *testing.T) {
	for _, at := range []time.Duration{83 * time.Minute, 100*time.Hour + 30*time.Minute} {
		heading, _, _ := strings.Cut(show(&timeline.Timeline{}, poolAt(at, worker(1))), "\n")
		_, axis, _ := strings.Cut(heading, "CALL")
		labels := strings.Fields(axis)
		if len(labels) < 2 || slices.ContainsFunc(labels, func(l string) bool { return strings.Count(l, "h") != 1 }) {
			t.Errorf("at %s the axis is %q", at, axis)
		}
	}
}
