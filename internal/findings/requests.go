package findings

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
)

// failingRequests is the symptom that callers meet, if nothing else explains it.
func failingRequests(s *watch.Snapshot, before []watch.Finding) (found []watch.Finding) {
	if len(before) > 0 {
		return nil
	}
	for _, l := range s.Loads {
		r := l.Recent
		f := watch.Finding{ID: RequestsFailing,
			Subject: watch.Subject{Kind: watch.LoadSubject, Name: l.Name},
			Cause:   "The latest error: " + r.Error + ".", Fix: "Mend that, or add a fallback."}
		bad, what := r.Failed, "failed"
		if r.Degraded > r.Failed {
			f.ID, f.Cause, f.Fix = RequestsDegraded, "The work fails or is too slow.", "No caller sees that, so alert on it."
			bad, what = r.Degraded, "got a fallback"
		}
		if f.Why = fmt.Sprintf("%d of the last %d requests of %s %s.", bad, r.Requests, l.Name, what); r.Requests == 1 {
			f.Why = fmt.Sprintf("the request of %s %s.", l.Name, what)
		}
		if f.Why = "No pool is in trouble, but " + f.Why; bad > 0 && 2*(r.Failed+r.Degraded) >= r.Requests {
			found = append(found, f)
		}
	}
	return found
}

// stuck names a wait that nothing will end. A thread that waits on the outside world
// comes first, because others may only be waiting for that thread.
func stuck(s *watch.Snapshot, before []watch.Finding) []watch.Finding {
	if len(before) > 0 || s.Ending == nil || s.Ending.By != watch.EndedStuck {
		return nil
	}
	var first *watch.Thread
	for _, t := range s.Threads() {
		if t.State != watch.Idle && (first == nil || isForAThread(waitOf(first)) && !isForAThread(waitOf(t))) {
			first = t
		}
	}
	if first == nil {
		return nil
	}
	f := watch.Finding{
		ID:      Stuck,
		Subject: watch.Subject{Kind: watch.ThreadSubject, Name: first.Name},
		Why:     fmt.Sprintf("%s is %s with no time limit.", first.Name, doing(waitOf(first))),
		Cause:   "Nothing is left that could end the wait.", Fix: "Give it a time limit.",
	}
	if p := s.Pool(first.Detail); p != nil && p.Dropped.Value > 0 {
		f.Cause, f.Setting = "The future of a task that was dropped never completes.", settingOf(p, "when_full")
	}
	return []watch.Finding{f}
}
