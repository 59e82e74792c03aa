package findings

import (
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

const (
	mostDoubts = 3
	// fewestInAProcess is fewer threads than any whole JVM has. A dump with fewer is an excerpt.
	fewestInAProcess = 3
)

// doubts returns what is not known to be either wrong or right, leaving out what the findings explain.
func (d *dump) doubts() []watch.Doubt {
	var doubts []watch.Doubt
	for _, threads := range groupBy(those(d.threads, d.isInDoubt), d.subjectOf) {
		if len(doubts) < mostDoubts {
			doubts = append(doubts, d.doubtAbout(commonest(threads, d.callOf)))
		}
	}
	return append(doubts, d.uncountedCrowd()...)
}

// NeedsLaterSample reports whether following a process for a moment longer would tell its stuck workers from its
// busy ones.
func NeedsLaterSample(s *watch.Snapshot) bool {
	if !s.Has().Stacks || s.Tracked >= longStay {
		return false
	}
	d := newDump(s, s.Findings)
	return slices.ContainsFunc(d.threads, func(t *watch.Thread) bool {
		return d.isHeldUp(t) && !d.hasStayed(t) && !d.isCounted(t)
	})
}

// isHeldUp reports whether a thread is in a wait that ought to end soon.
func (d *dump) isHeldUp(t *watch.Thread) bool {
	awaitsFuture := d.awaitsWork(t) && d.isExecutor(t)
	awaitsOthers := t.State == watch.Blocked && !d.takesTurnsToListen(t) || awaitsConnection(t)
	if t.Reason == watch.AwaitsReceiver { // a generator spends its life in a send
		return d.isExplained(t) || t.Unwakeable || d.poolOf[t] != nil && d.poolOf[t].Size.Value >= crowd
	}
	return awaitsFuture || awaitsOthers || t.Unwakeable || d.isInBlockingCall(t)
}

func (d *dump) isExcerpt() bool {
	return len(d.threads) < fewestInAProcess && headcount(d.threads) == len(d.threads)
}

func (d *dump) isInDoubt(t *watch.Thread) bool {
	p := d.poolOf[t]
	switch {
	case t.State == watch.Idle, d.isExplained(t), t.Orphaned.Known:
		return false
	case d.isExcerpt(), t.Pinned:
		return true
	case t.State == watch.Running && d.isIn(t, busyWaits):
		return false
	case t.State == watch.Running:
		isOwnTask := d.isExecutor(t) && d.StackOf(t).Place != watch.Frame{}
		mayWait := d.isAtRest(t) || d.hasStayed(t) && !t.CPU.Known
		return hasLongBurn(t) || (isOwnTask || t.Carrier) && !d.tellsStays(t) ||
			isOwnTask && mayWait && !d.isIn(t, listeners)
	case p != nil && p.Suspected && !p.Orphans.Known:
		return t.State == watch.Reading
	case t.State == watch.Reading && p != nil && p.Kind == watch.GoroutinesKind:
		return (d.hasStayed(t) || !d.tellsStays(t)) && !d.isIn(t, listeners)
	case t.State == watch.Reading && d.runsLibrarysLoop(t) && !d.isIn(t, listeners):
		return d.hasStayed(t) // the library may be the application, as in a server of Apache's
	case t.State == watch.Blocked && d.lockOwners[t.Detail] != nil && d.isExplained(d.lockOwners[t.Detail]):
		return false
	default:
		return d.isHeldUp(t) && (d.hasStayed(t) || !d.tellsStays(t))
	}
}

// doubtAbout describes some threads of one pool that are in one call.
func (d *dump) doubtAbout(threads []*watch.Thread) watch.Doubt {
	example := threads[0]
	p := d.poolOf[example]
	who := example.Name + " is"
	if p != nil && headcount(threads) > 1 {
		who = shareOf(threads, p) + " are"
	}
	doubt := watch.Doubt{Seen: fmt.Sprintf("%s %s.%s", who, d.doing(example), d.describeOwner(example))}
	switch {
	case d.isExcerpt():
		doubt.Unknown = meaningOf(example) + " Open a dump of the whole process, or better two, 5 s apart."
	case example.Pinned:
		doubt.Unknown = "It is pinned to its carrier, which does harm only when all the carriers are held."
	case hasLongBurn(example):
		doubt.Unknown = "Only a CPU profile can tell one endless call from many short ones."
	case p != nil && p.Suspected && !p.Orphans.Known:
		doubt.Unknown = "Only a later sample can tell whether they are orphans."
	case d.hasStayed(example) && example.State == watch.Running && !example.CPU.Known:
		doubt.Unknown = "These dumps have no CPU times, so they cannot tell a loop or a native wait from many calls."
	case d.hasStayed(example):
		doubt.Unknown = fmt.Sprintf("Nothing has moved there for %s, and no dump says how long that wait should take.",
			roughly(d.stay(example)))
	case d.isCounted(example):
		doubt.Unknown = "A profile that only counts goroutines cannot tell stuck from busy. One with debug=2 can."
	default:
		doubt.Unknown = "One moment cannot tell stuck from busy. " + secondDump
	}
	return doubt
}

// meaningOf says what one thread's wait means, and what the thread alone cannot show.
func meaningOf(t *watch.Thread) string {
	switch {
	case awaitsConnection(t):
		return "Its pool has no connection free, and the threads that hold them are not shown."
	case t.Reason == watch.AwaitsFuture:
		return "The cause is in the thread that is to complete the future, which is not shown."
	case t.State == watch.Blocked:
		return "The cause is in the lock's owner."
	case t.State == watch.Reading:
		return "The peer has not answered, and without a read timeout that wait has no end."
	default:
		return "A stack does not say for how long."
	}
}

// uncountedCrowd returns a doubt about the largest crowd of goroutines that are only counted, if there is one, and if
// it has not been followed for long enough to see it grow.
func (d *dump) uncountedCrowd() []watch.Doubt {
	counted := those(d.threads, func(t *watch.Thread) bool { return t.Name == anonymousGoroutine && !t.Unwakeable })
	largest := commonest(counted, stackNumber)
	if headcount(largest) < manyThreads || d.Tracked >= oldWait || d.isExplained(largest[0]) {
		return nil
	}
	return []watch.Doubt{{
		Seen:    fmt.Sprintf("%d goroutines have one stack%s.", headcount(largest), d.where(largest[0])),
		Unknown: "A count cannot tell workers from orphans. Take another in a minute: a leak only grows.",
	}}
}
