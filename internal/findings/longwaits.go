package findings

import (
	"fmt"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

const (
	// farLonger is how many times their running time a load's tasks must queue for that to be a finding.
	farLonger = 10
	// longestOwnBurst is how long a load's tasks may queue behind one another. That is what a queue is for.
	longestOwnBurst = 10 * time.Second
)

// longWaits finds the tasks that wait far longer than they run, in the pools that no earlier finding is about. It needs
// no caller to have waited, so it sees a scheduled job that is held up.
func longWaits(s *watch.Snapshot, earlier []watch.Finding) []watch.Finding {
	return slices.DeleteFunc(eachPool(longWait)(s, earlier), func(f watch.Finding) bool {
		return slices.ContainsFunc(earlier, func(other watch.Finding) bool {
			return other.Subject.Name == f.Subject.Name || slices.Contains(other.Chain, f.Subject)
		})
	})
}

// longWait judges each load by its means. In any busy pool, some very short task waits far longer than it runs.
func longWait(s *watch.Snapshot, p *watch.Pool) *watch.Finding {
	var delayed, longest watch.TaskTimes
	var allRan float64
	for _, times := range p.Times {
		allRan += times.Ran
	}
	for _, times := range p.Times {
		tolerated := longestOwnBurst
		if waitsForOthers := allRan > 2*times.Ran; waitsForOthers {
			tolerated = longestBurst
		}
		isRecent := s.Ending != nil || s.At-times.LastDelayed <= aftermath
		isLong := times.Queued >= farLonger*times.Ran && meanOf(times.Queued, times) >= tolerated
		if isRecent && isLong && meanOf(times.Queued, times) > meanOf(delayed.Queued, delayed) {
			delayed = times
		}
		if meanOf(times.Ran, times) > meanOf(longest.Ran, longest) {
			longest = times
		}
	}
	if delayed.Tasks == 0 || watch.IsTimerPool(p.Name) {
		return nil
	}
	f := &watch.Finding{
		ID: LongWait,
		Why: fmt.Sprintf("%s wait %s in the queue of %s, on average, to run for %s.", tasksOf(delayed),
			roughly(meanOf(delayed.Queued, delayed)), p.Name, watch.Brief(meanOf(delayed.Ran, delayed))),
		Cause:   "Tasks come faster than the workers can take them.",
		Fix:     "Add workers, or spread them out.",
		Setting: sizeSetting(p),
		Try:     doubledSize(p),
	}
	if hold := meanOf(longest.Ran, longest); longest.Load != delayed.Load && hold >= longestBurst {
		f.Cause = fmt.Sprintf("%s hold a worker for %s.", tasksOf(longest), roughly(hold))
		f.Fix = "Add a worker, or give those a pool of their own."
	}
	return f
}

// meanOf divides a sum of seconds among the tasks.
func meanOf(seconds float64, times watch.TaskTimes) time.Duration {
	return time.Duration(seconds / float64(max(times.Tasks, 1)) * float64(time.Second)).Round(time.Microsecond)
}

func tasksOf(times watch.TaskTimes) string {
	if times.Load == "" {
		return "Tasks"
	}
	return "Tasks of " + times.Load
}
