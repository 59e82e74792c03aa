package findings

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

// sortWorstFirst puts together the findings that have one cause. The cause that harms most calls comes first, and the
// findings about a cause itself come before its symptoms. Otherwise the rules' order stands.
func sortWorstFirst(s *watch.Snapshot, found []watch.Finding) {
	harm := map[watch.Subject]int{}
	firstPlace := map[watch.Subject]int{}
	for i := range slices.Backward(found) {
		root := found[i].Root()
		harm[root] = max(harm[root], magnitude(callsHarmed(s, found[i].Subject)))
		firstPlace[root] = i
	}
	depth := func(f *watch.Finding) int {
		if f.Subject == f.Root() {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(found, func(a, b watch.Finding) int {
		return cmp.Or(
			cmp.Compare(harm[b.Root()], harm[a.Root()]),
			cmp.Compare(firstPlace[a.Root()], firstPlace[b.Root()]),
			cmp.Compare(depth(&a), depth(&b)),
		)
	})
}

// magnitude grows by one for each factor of four, so that troubles of a like size do not change places in every frame.
func magnitude(count int64) int { return (bits.Len64(uint64(max(count, 0))) + 1) / 2 }

// callsHarmed counts the calls that a subject is holding up or has turned away.
func callsHarmed(s *watch.Snapshot, subject watch.Subject) int64 {
	switch subject.Kind {
	case watch.PoolSubject:
		return callsHarmedByPool(s, s.Pool(subject.Name))
	case watch.CommandSubject:
		c := commandNamed(s, subject.Name)
		return c.Outcomes.Value.ShortCircuited + c.RateLimit.Refused.Count + c.PermitsRefused.Count
	case watch.BackendSubject:
		b := backendNamed(s, subject.Name)
		return b.Retries + int64(b.Waiting)
	case watch.LoaderSubject:
		return watch.Unbounded // a loader that stops loses its whole job
	default:
		return 1
	}
}

func callsHarmedByPool(s *watch.Snapshot, p *watch.Pool) int64 {
	switch {
	case p == nil:
		return 1
	case s.Ending != nil:
		return p.Orphaned.Value + int64(p.PeakQueued.Value) + p.Saturation.Overflowed
	case p.Full():
		return int64(p.Orphans.Value+p.Queued.Value) + p.Saturation.Overflowed
	default:
		return int64(p.Orphans.Value + p.Queued.Value)
	}
}
