package findings

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
)

// failingRequests finds the loads of which half the recent requests went wrong, if no other finding explains that.
func failingRequests(s *watch.Snapshot, earlier []watch.Finding) []watch.Finding {
	if len(earlier) > 0 {
		return nil
	}
	var found []watch.Finding
	for _, load := range s.Loads {
		recent := load.Recent
		wrong := recent.Failed + recent.Degraded
		if wrong == 0 || 2*wrong < recent.Requests {
			continue
		}
		f := watch.Finding{
			ID:      RequestsFailing,
			Subject: watch.Subject{Kind: watch.LoadSubject, Name: load.Name},
			Cause:   "The latest error: " + recent.Error + ".",
			Fix:     "Mend that, or add a fallback.",
		}
		outcome := "failed"
		if recent.Degraded > recent.Failed {
			f.ID = RequestsDegraded
			f.Cause = "The work fails or is too slow."
			f.Fix = "No caller sees that, so alert on it."
			outcome = "got a fallback"
		}
		requests := fmt.Sprintf("%d of the last %d requests", max(recent.Failed, recent.Degraded), recent.Requests)
		if recent.Requests == 1 {
			requests = "the request"
		}
		f.Why = fmt.Sprintf("No pool is in trouble, but %s of %s %s.", requests, load.Name, outcome)
		found = append(found, f)
	}
	return found
}
