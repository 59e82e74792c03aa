package findings

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// The use of a processor, in cores, from which a thread that stays in one function is burning.
const (
	// coresAmongBusy is for a worker whose pool has no idle worker. Many short tasks would look the same.
	coresAmongBusy = 0.8
	// coresAlone is for a thread that has no fellow workers to be compared with.
	coresAlone = 0.5
	// coresAmongResting is for a worker whose fellows rest. A pool hands tasks round, so that worker is on one task.
	coresAmongResting = 0.2
)

func hasLongBurn(t *watch.Thread) bool { return t.Burn.For >= longStay }

// burningThreads finds the threads that keep a processor busy in one function. A thread on a loaded machine gets
// only a part of a core, so the bar is as low as its fellow workers allow.
func burningThreads(d *dump) []watch.Finding {
	bars := map[*watch.Pool]float32{nil: coresAlone}
	burning := those(d.threads, func(t *watch.Thread) bool {
		if !hasLongBurn(t) || d.isIn(t, busyWaits) {
			return false
		}
		p := d.poolOf[t]
		if bars[p] == 0 {
			bars[p] = coresToBurn(p)
		}
		return t.Burn.Cores >= bars[p]
	})
	var found []watch.Finding
	for _, alike := range groupBy(burning, func(t *watch.Thread) string { return t.Burn.Frame.Function }) {
		first := alike[0]
		who := first.Name + " has"
		if len(alike) > 1 {
			who = fmt.Sprintf("%s and %s have each", first.Name, wording.Counted(len(alike)-1, "other", "others"))
		}
		f := watch.Finding{
			ID:      HotThread,
			Subject: d.subjectOf(first),
			Why: fmt.Sprintf("%s used %.0f%% of a core for %s, in %s.",
				who, 100*first.Burn.Cores, roughly(first.Burn.For), located(first.Burn.Frame)),
			Cause:     "That is a loop that does not end, or a long computation.",
			Fix:       "Bound the loop, or the size of its input.",
			Certainty: watch.Likely,
			Confirm:   "A CPU profile tells one endless call from many short ones.",
			Members:   namesOf(alike),
		}
		if bars[d.poolOf[first]] != coresAmongResting {
			f.Certainty = watch.Possible
		}
		found = append(found, f)
	}
	return found
}

func coresToBurn(p *watch.Pool) float32 {
	const restingCores = 0.05
	resting := workersOf(p, func(t *watch.Thread) bool { return t.State == watch.Idle && t.CPU.Value < restingCores })
	switch {
	case len(resting) > 0:
		return coresAmongResting
	case len(p.Workers) == 1:
		return coresAlone
	default:
		return coresAmongBusy
	}
}
