package watch_test

import (
	"math"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

func TestACallIsBuiltFromItsEvents(t *testing.T) {
	worker := watch.ThreadRef{ID: 2, Name: "hystrix-query-1"}
	var call watch.Call
	for _, e := range []watch.Event{
		{At: 1, Kind: watch.Called, Call: 7, Step: watch.CommandStep, Target: "query"},
		{At: 1, Kind: watch.Admitted, Pool: "query", Text: "handed to an idle worker"},
		{At: 1, Kind: watch.WorkStarted, Worker: worker},
		{At: 4, Kind: watch.TimedOut, Text: "query timed out"},
		{At: 4, Kind: watch.Returned, Outcome: watch.Timeout},
		{At: 5, Kind: watch.Orphaned, Took: 1},
	} {
		call.Apply(&e)
	}
	if call.Over() || call.Span(6) != 5 || call.Orphaned != watch.Known[time.Duration](4) || call.Worker != worker {
		t.Errorf("while its orphan runs, the call is %+v", call)
	}

	call.Apply(&watch.Event{At: 9, Kind: watch.WorkEnded, Work: watch.WorkFailed, Text: "read timed out"})

	if !call.Over() || call.Span(100) != 8 || call.Why != "query timed out" || call.Outcome != watch.Timeout {
		t.Errorf("in the end, the call is %+v", call)
	}
}

func TestANarratorTellsEventsAsALogWould(t *testing.T) {
	caller, worker := watch.ThreadRef{Name: "main"}, watch.ThreadRef{Name: "mail-1"}
	oneBackend := watch.NewNarrator(&watch.Snapshot{Backends: make([]watch.Backend, 1)})
	twoBackends := watch.NewNarrator(&watch.Snapshot{Backends: make([]watch.Backend, 2)})
	for _, test := range []struct {
		narrator watch.Narrator
		event    watch.Event
		want     string
	}{
		{oneBackend, watch.Event{Kind: watch.Sent, Thread: caller, Target: "db"}, "main: send request"},
		{twoBackends, watch.Event{Kind: watch.Sent, Thread: caller, Target: "db"}, "main: send request to db"},
		{oneBackend, watch.Event{Kind: watch.Received, Thread: caller, Outcome: watch.Success}, "main: get response"},
		{oneBackend, watch.Event{Kind: watch.Received, Thread: caller, Text: "500"}, "main: 500"},
		{oneBackend, watch.Event{Kind: watch.RequestEnded, Thread: caller, Outcome: watch.Success}, "main: "},
		{oneBackend, watch.Event{Kind: watch.Changed, Text: "purge mail"}, "pooltop: purge mail"},
		{
			oneBackend, watch.Event{Kind: watch.Orphaned, Worker: worker, Call: 3},
			"mail-1: orphaned: the caller of #3 has left",
		},
		{
			oneBackend,
			watch.Event{Kind: watch.WorkStarted, Step: watch.SubmitStep, Worker: worker, Call: 3, Tenant: "a"},
			"mail-1: start task #3 as tenant a",
		},
		{
			oneBackend,
			watch.Event{Kind: watch.WorkEnded, Thread: worker, Call: 3, Work: watch.WorkFailed, Text: "down"},
			"mail-1: task #3 failed: down",
		},
	} {
		thread, message := test.narrator.Tell(&test.event)
		if got := thread + ": " + message; got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestBriefKeepsAboutThreeDigits(t *testing.T) {
	for d, want := range map[time.Duration]string{
		250_400 * time.Microsecond: "250ms",
		1_234 * time.Millisecond:   "1.23s",
		12_340 * time.Millisecond:  "12.3s",
		150_400 * time.Millisecond: "2m30s",
		math.MaxInt64:              "forever",
	} {
		if got := watch.Brief(d); got != want {
			t.Errorf("%v is %s, want %s", d, got, want)
		}
	}
}

func TestACallDescribesItsLastAttemptAndIsOverOnlyWithItsOrphans(t *testing.T) {
	var c watch.Call
	for _, e := range []watch.Event{
		{Kind: watch.Called, Attempt: 1},
		{Kind: watch.Queued, Attempt: 1},
		{Kind: watch.TimedOut, Attempt: 1, At: 1, Text: "late"},
		{Kind: watch.Retried, Attempt: 2, At: 3, Took: 2, Outcome: watch.Timeout},
		{Kind: watch.Refused, Attempt: 2, At: 3, Text: "full"},
		{Kind: watch.Returned, Attempt: 2, At: 3, Outcome: watch.Rejected},
		{Kind: watch.WorkStarted, Attempt: 1, At: 4},
	} {
		c.Apply(&e)
	}
	if c.Attempts != 2 || c.Why != "full" || c.Started.Known || c.Over() {
		t.Errorf("the call is %+v", c)
	}
	c.Apply(&watch.Event{Kind: watch.WorkEnded, Attempt: 1, At: 9, Work: watch.WorkOK})
	first := c.Previous
	if !c.Over() || c.Span(20) != 9 || first.Why != "late" || first.Returned.Value != 1 || first.Work != watch.WorkOK {
		t.Errorf("the call is %+v, and its first attempt %+v", c, first)
	}
}
