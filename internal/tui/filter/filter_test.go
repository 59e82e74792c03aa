package filter_test

import (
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
