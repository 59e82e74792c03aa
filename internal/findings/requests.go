package findings

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
)

// failingRequests is the symptom that callers meet, whatever its cause.
func failingRequests(s *watch.Snapshot) (found []watch.Finding) {
	for _, l := range s.Loads {
		r := l.Recent
		f := watch.Finding{ID: "requests-failing", Subject: l.Name, Fix: "The latest error: " + r.Error + "."}
		bad, what := r.Failed, "failed"
		if r.Degraded > r.Failed {
			f.ID, f.Fix = "requests-degraded", "Its callers see no error, but the work behind the fallback fails or is too slow."
			bad, what = r.Degraded, "got a fallback"
		}
		if f.Why = fmt.Sprintf("%d of the last %d requests of %s %s.", bad, r.Requests, l.Name, what); r.Requests == 1 {
			f.Why = fmt.Sprintf("The request of %s %s.", l.Name, what)
		}
		if bad > 0 && 2*(r.Failed+r.Degraded) >= r.Requests {
			found = append(found, f)
		}
	}
	return found
}

// stuck names a wait that nothing will end. A thread that waits on the outside world
// comes first, because others may only be waiting for that thread.
func stuck(s *watch.Snapshot) []watch.Finding {
	if s.Ending == nil || s.Ending.By != "stuck" {
		return nil
	}
	var first *watch.Thread
	for t := range threads(s) {
		if t.State != watch.Idle && (first == nil || waitsForAThread(first) && !waitsForAThread(t)) {
			first = t
		}
	}
	if first == nil {
		return nil
	}
	why := fmt.Sprintf("%s is %s with no time limit, and nothing will end that.", first.Name, doing(first))
	for i := range s.Pools {
		if p := &s.Pools[i]; p.Name == first.Detail && p.Dropped.Value > 0 {
			why += " The future of a task that the pool dropped never completes."
		}
	}
	return []watch.Finding{{ID: "stuck", Subject: first.Name, Why: why, Fix: "Give the wait a time limit."}}
}

func waitsForAThread(t *watch.Thread) bool {
	return t.State == watch.Waiting || t.State == watch.Blocked
}

var prepositions = map[watch.State]string{watch.Waiting: " for ", watch.Reading: " from ", watch.Blocked: " on "}

func doing(t *watch.Thread) string {
	if prepositions[t.State] == "" {
		return string(t.State)
	}
	return string(t.State) + prepositions[t.State] + t.Detail
}
