package filter_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/filter"
)

func TestACallIsASuccessOnlyOnceItsWorkIs(t *testing.T) {
	then := watch.Known(time.Second)
	for want, call := range map[string]watch.Call{
		"waiting":     {Outcome: watch.Unfinished, Work: watch.WorkUnfinished},
		"queued":      {Returned: then, Outcome: watch.Success, Work: watch.WorkUnfinished},
		"running":     {Returned: then, Outcome: watch.Success, Work: watch.WorkUnfinished, Started: then},
		"dropped":     {Returned: then, Outcome: watch.Success, Work: watch.WorkDropped},
		"cancelled":   {Returned: then, Outcome: watch.Success, Work: watch.WorkCancelled},
		"failed":      {Returned: then, Outcome: watch.Success, Work: watch.WorkFailed, Started: then},
		"interrupted": {Returned: then, Outcome: watch.Success, Work: watch.WorkInterrupted, Started: then},
		"success":     {Returned: then, Outcome: watch.Success, Work: watch.WorkOK, Started: then},
		"timeout":     {Returned: then, Outcome: watch.Timeout, Work: watch.WorkUnfinished, Started: then},
	} {
		if got := filter.CallState(&call); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		found := filter.Filter{Text: "success"}.Calls([]*watch.Call{&call}, time.Second)
		if len(found) == 1 != (want == "success") {
			t.Errorf("a filter for success finds %d calls that are %s", len(found), want)
		}
	}
}

func TestThreadsAreSelectedAndSorted(t *testing.T) {
	thread := func(name string, state watch.State, since time.Duration) watch.Thread {
		return watch.Thread{ThreadRef: watch.ThreadRef{Name: name}, State: state, Since: since}
	}
	all := []watch.Thread{thread("w10", watch.Idle, 2), thread("w9", watch.Reading, 3), thread("W2", watch.Waiting, 4)}
	all[2].Orphaned = watch.Known[time.Duration](1)

	for _, test := range []struct {
		filter filter.Filter
		want   string
	}{
		{filter.Filter{}, "w10 w9 W2"},
		{filter.Filter{Text: "READ"}, "w9"},
		{filter.Filter{Text: "w2"}, "W2"},
		{filter.Filter{Text: "!idle"}, "w9 W2"},
		{filter.Filter{Text: "!"}, "w10 w9 W2"},
		{filter.Filter{Text: "orphan"}, "W2"},
		{filter.Filter{OrphansOnly: true}, "W2"},
		{filter.Filter{Order: filter.ByState}, "W2 w9 w10"},
		{filter.Filter{Order: filter.ByTime}, "W2 w10 w9"},
		{filter.Filter{Order: filter.ByName, Reversed: true}, "w10 w9 W2"},
		{filter.Filter{Reversed: true}, "W2 w9 w10"},
	} {
		var names []string
		for _, thread := range test.filter.Threads(all) {
			names = append(names, thread.Name)
		}
		if got := strings.Join(names, " "); got != test.want {
			t.Errorf("%q: got %s, want %s", test.filter, got, test.want)
		}
	}
}

func TestCallsByTimeHaveTheLongestFirst(t *testing.T) {
	calls := []*watch.Call{{ID: 1, At: 2 * time.Second}, {ID: 2, At: time.Second}}
	byTime := filter.Filter{Order: filter.ByTime}
	if first := byTime.Calls(calls, time.Minute)[0]; first.ID != 2 {
		t.Errorf("call %d is first", first.ID)
	}
}
