package detail_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/detail"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/view"
)

func expectPage(t *testing.T, write func(*page.Page), parts ...string) {
	t.Helper()
	var p page.Page
	p.Begin(100)
	write(&p)
	got := strings.Join(canvastest.Lines(100, 20, p.Draw), "\n")
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in:\n%s", part, got)
		}
	}
}

func second(n time.Duration) watch.Maybe[time.Duration] { return watch.Known(n * time.Second) }

func TestACallSaysWhichOfItsTimesAreStillRunning(t *testing.T) {
	for want, c := range map[string]watch.Call{
		"never admitted":                 {Returned: second(0), Outcome: watch.Rejected},
		"unfinished, queued 9s so far":   {Work: watch.WorkUnfinished},
		"queued 1s, ran 8s so far":       {Work: watch.WorkUnfinished, Started: second(1)},
		"Orphaned  3s\n":                 {Started: second(1), Orphaned: second(2), Ended: second(5)},
		"unfinished, queued 2s\n":        {Work: watch.WorkUnfinished, Ended: second(2)}, // events were skipped
		"at attempt 2 (before: timeout)": {Attempts: 2, Previous: &watch.Call{Outcome: watch.Timeout}},
	} {
		expectPage(t, func(p *page.Page) { detail.WriteCall(p, &c, 9*time.Second) }, want)
	}
}

func TestAThreadsPageNamesWhoHoldsItsLock(t *testing.T) {
	holder := watch.Thread{ThreadRef: watch.ThreadRef{ID: 1, Name: "holder"}, State: watch.Running}
	blocked := watch.Thread{ThreadRef: watch.ThreadRef{ID: 2}, State: watch.Blocked, Detail: "cache"}
	s := &view.State{Snapshot: watch.Snapshot{
		Pools: []watch.Pool{{Name: "p", Workers: []watch.Thread{holder, blocked}}},
		Locks: []watch.Resource{{Name: "cache", Holders: []int64{1}}},
	}}
	pageOf := func(id int64) func(*page.Page) {
		thread := detail.Thread{ThreadRef: watch.ThreadRef{ID: id}}
		return func(p *page.Page) { thread.Write(s, p) }
	}
	expectPage(t, pageOf(1), "a worker of p, cache")
	expectPage(t, pageOf(2), "cache, with no time limit", "Held by   holder")
	expectPage(t, pageOf(3), "The thread has ended.")

	s.Snapshot.Capabilities = &watch.Capabilities{Stacks: true}
	s.Snapshot.Locks = nil
	expectPage(t, pageOf(2), "for how long is unknown", "CPU       unknown", "Held by   unknown")
}

func TestAStackIsReadOnceASecond(t *testing.T) {
	reads := 0
	thread := detail.Thread{ReadStack: func(_, _ string) []watch.Frame {
		reads++
		return nil
	}}
	s := &view.State{Snapshot: watch.Snapshot{Callers: []watch.Thread{{}}}}
	for ; s.Snapshot.At < 3*time.Second; s.Snapshot.At += 100 * time.Millisecond {
		thread.Write(s, new(page.Page))
	}
	if reads != 3 {
		t.Errorf("the stack was read %d times in 3s", reads)
	}
}
