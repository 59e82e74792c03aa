package fixes

import (
	"math"
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
)

// shrinkToCores suggests about as many workers as there are cores, so that each task ends soon. Under a lasting
// overload that helps only if the rest is turned away, so each size is also tried with a queue as short.
func (s *suggester) shrinkToCores(p *watch.Pool) {
	if p == nil || !s.snapshot.CPU.Cores.Known {
		return
	}
	entry := watch.PoolSection.Entry(p.Name)
	for _, factor := range []int{1, 2, 4} {
		size := factor * int(math.Ceil(s.snapshot.CPU.Cores.Value))
		to := func(key string) watch.Change { return watch.Change{Path: entry.Key(key), Value: strconv.Itoa(size)} }
		if size >= p.PeakSize.Value {
			return
		}
		var changes []watch.Change
		if _, hasCore := s.values[entry.Key("core")]; hasCore && p.Core.Value > size {
			changes = append(changes, to("core"))
		}
		if maxFollowsCore := p.Core == p.Max && s.values[entry.Key("max")].Default; !maxFollowsCore {
			changes = append(changes, to("max"))
		}
		s.add(changes...)
		if p.QueueLimit.Value > size {
			s.add(append(changes, to("queue"))...)
		}
	}
}
