package findings

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// leak finds the slots that borrowers never gave back.
func leak(_ *watch.Snapshot, p *watch.Pool) *watch.Finding {
	if p.Kind != watch.BorrowKind {
		return nil
	}
	leaked := 0
	for i := range p.Workers {
		if p.Workers[i].Leaked {
			leaked++
		}
	}
	if leaked == 0 {
		return nil
	}
	return &watch.Finding{
		ID:    Leak,
		Why:   fmt.Sprintf("%s has lost %s.", p.Name, wording.Counted(leaked, "slot", "slots")),
		Cause: "A borrower ended without giving its slot back.",
		Fix:   "Return it on every path, errors included.",
	}
}

// stuck names a wait that nothing will end, in a run that stopped for no deadlock and no leak.
func stuck(s *watch.Snapshot, earlier []watch.Finding) []watch.Finding {
	if len(earlier) > 0 || s.Ending == nil || s.Ending.By != watch.EndedStuck {
		return nil
	}
	t := likeliestCulprit(s)
	if t == nil {
		return nil
	}
	f := watch.Finding{
		ID:      Stuck,
		Subject: watch.Subject{Kind: watch.ThreadSubject, Name: t.Name},
		Why:     fmt.Sprintf("%s is %s with no time limit.", t.Name, describeWait(waitOf(t))),
		Cause:   "Nothing is left that could end the wait.",
		Fix:     "Give it a time limit.",
	}
	if p := s.Pool(t.Detail); p != nil && p.Dropped.Value > 0 {
		f.Cause = "The future of a task that was dropped never completes."
		f.Setting = poolSetting(p, "when_full")
		f.Try = "abort"
	}
	return []watch.Finding{f}
}

// likeliestCulprit returns the first busy thread that waits on the outside world, because the others may only be
// waiting for that thread. Failing that, it returns the first busy thread, or nil.
func likeliestCulprit(s *watch.Snapshot) *watch.Thread {
	var firstBusy *watch.Thread
	for _, t := range s.Threads() {
		if t.State == watch.Idle {
			continue
		}
		if !isForAnotherThread(waitOf(t)) {
			return t
		}
		if firstBusy == nil {
			firstBusy = t
		}
	}
	return firstBusy
}
