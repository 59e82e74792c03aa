package findings

import (
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

const (
	pinningCause = "A virtual thread that waits inside synchronized, before JDK 24, or under a native frame " +
		"keeps its carrier. There is one carrier for each CPU, and when all are kept no virtual thread runs."
	pinningFix     = "Use a ReentrantLock in place of that synchronized, or move to JDK 24 or later."
	initialiserFix = "Do not wait in a static initialiser, which pins its thread on every JDK."
)

var staticInitialisers = &markers{".<clinit>"}

func isPinned(t *watch.Thread) bool  { return t.Pinned }
func isCarrier(t *watch.Thread) bool { return t.Carrier }

// pinnedCarriers finds a scheduler whose carriers are all held by virtual threads that wait. It also reports each
// pinning in a trace, which has the pinned threads and no carriers.
func pinnedCarriers(d *dump) []watch.Finding {
	pinned := those(d.threads, isPinned)
	carriers := those(d.threads, isCarrier)
	if len(carriers) == 0 {
		return d.tracedPinnings(pinned)
	}
	scheduler := d.poolOf[carriers[0]]
	if scheduler == nil || len(carriers) < len(scheduler.Workers) {
		return nil
	}
	f := watch.Finding{
		ID:        Pinned,
		Subject:   poolSubject(scheduler.Name),
		Cause:     pinningCause,
		Fix:       pinningFix,
		Certainty: watch.Likely,
		Members:   namesOf(slices.Concat(pinned, carriers)),
	}
	initialisers := those(pinned, func(t *watch.Thread) bool { return d.isIn(t, staticInitialisers) && d.hasStayed(t) })
	switch {
	case len(pinned) >= len(carriers):
		example := commonest(pinned, stackNumber)[0]
		f.Why = fmt.Sprintf("Every carrier of %s is held by a pinned virtual thread, such as %s, which is %s.",
			scheduler.Name, example.Name, d.doing(example))
		f.Confirm = secondDump
		if d.isIn(example, staticInitialisers) {
			f.Fix = initialiserFix
		}
		if len(carriers) == 1 { // the scheduler starts carriers as it needs them, so there may be room for more
			f.Certainty = watch.Possible
		}
	case len(initialisers) > 0 && len(those(carriers, d.hasStayed)) == len(carriers):
		f.Why = fmt.Sprintf("Every carrier of %s holds a virtual thread, and %s is pinned while %s.",
			scheduler.Name, initialisers[0].Name, d.doing(initialisers[0]))
		f.Cause = "A virtual thread that waits for that class keeps its carrier too, and reads as running."
		f.Fix = initialiserFix
		f.Confirm = "See whether the other virtual threads that run are at a first use of that class."
	case len(those(carriers, d.isAtRest)) == len(carriers):
		f.Why = fmt.Sprintf("Every carrier of %s has held a virtual thread%s, and used no CPU: they are pinned.",
			scheduler.Name, d.forAtLeast(carriers))
		f.Confirm = "jcmd PID Thread.dump_to_file -format=json FILE shows where the virtual threads wait."
	default:
		return nil
	}
	return []watch.Finding{f}
}

// tracedPinnings has a finding for each frame that has pinned a thread.
func (d *dump) tracedPinnings(pinned []*watch.Thread) []watch.Finding {
	var found []watch.Finding
	for _, alike := range groupBy(pinned, func(t *watch.Thread) watch.Frame { return t.PinnedBy }) {
		example := alike[0]
		f := watch.Finding{
			ID:        Pinned,
			Subject:   d.subjectOf(example),
			Why:       fmt.Sprintf("A virtual thread was pinned to its carrier while %s.", d.doing(example)),
			Cause:     pinningCause,
			Fix:       pinningFix,
			Certainty: watch.Certain,
			Members:   namesOf(alike),
		}
		if example.PinnedBy != (watch.Frame{}) {
			f.Subject = lockSubject("the monitor in " + example.PinnedBy.Brief())
			f.Why += fmt.Sprintf(" %s holds the monitor.", located(example.PinnedBy))
		}
		found = append(found, f)
	}
	return found
}
