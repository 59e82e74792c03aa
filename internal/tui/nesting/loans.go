package nesting

import (
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

// Loans finds the borrowed slots that orphans hold. A source says that a worker is orphaned, but not that the slots
// which the worker holds, or goes on to borrow, are lost with it. The zero value is empty.
type Loans struct {
	held    map[int64][]loan // by thread ID
	orphans map[int64]int64  // the call that nobody waits for, by the ID of the thread that runs it
}

type loan struct {
	call int64
	pool string
}

// Orphaned follows an event, and returns an Orphaned event for each borrow that the event has made an orphan's.
func (l *Loans) Orphaned(e *watch.Event) (orphaned []watch.Event) {
	if l.held == nil || len(l.held)+len(l.orphans) >= maxThreads {
		*l = Loans{held: map[int64][]loan{}, orphans: map[int64]int64{}}
	}
	thread := e.Thread.ID
	switch borrows := e.Step == watch.BorrowStep; {
	case e.Kind == watch.Orphaned && !borrows:
		l.orphans[e.Worker.ID] = e.Call
		for _, each := range l.held[e.Worker.ID] {
			orphaned = append(orphaned, each.orphanedBy(e))
		}
	case e.Kind == watch.WorkStarted && borrows && thread != 0:
		next := loan{e.Call, e.Pool}
		l.held[thread] = append(l.held[thread], next)
		if l.orphans[thread] != 0 {
			orphaned = append(orphaned, next.orphanedBy(e))
		}
	case e.Kind == watch.WorkEnded && borrows:
		l.held[thread] = slices.DeleteFunc(l.held[thread], func(each loan) bool { return each.call == e.Call })
		if len(l.held[thread]) == 0 {
			delete(l.held, thread)
		}
	case e.Kind == watch.WorkEnded && l.orphans[thread] == e.Call:
		delete(l.orphans, thread)
	}
	return orphaned
}

func (l loan) orphanedBy(e *watch.Event) watch.Event {
	return watch.Event{At: e.At, Kind: watch.Orphaned, Call: l.call, Step: watch.BorrowStep, Pool: l.pool}
}

// Forget drops all that is known, for when events were lost.
func (l *Loans) Forget() { *l = Loans{} }
