package fixes

import (
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
)

// suggestForGuards suggests the settings that only Resilience4j's commands have.
func (s *suggester) suggestForGuards(f *watch.Finding) {
	for _, c := range s.commandsOn(f) {
		if c.IsResilience4j() {
			s.suggestForCommand(f.ID, &c)
		}
	}
}

func (s *suggester) suggestForCommand(trouble findings.ID, c *watch.Command) {
	command := watch.CommandSection.Entry(c.Name)
	s.set(command.Key("retry.attempts"), "1") // retries add to every kind of overload
	switch trouble {
	case findings.BreakerOpen:
		if c.Health.OpenedBySlow > 0 {
			s.scale(command.Key("breaker.slow_after"), 2, 4, 8)
		}
	case findings.RateLimited:
		s.scale(command.Key("rate_limit.limit"), 2, 4)
		s.set(command.Key("rate_limit.timeout"), "0s")
	case findings.Saturated:
		s.addPermits(c, 2, 4)
	case findings.Orphans, findings.QueueWaitExceedsTimeout:
		// Work that has timed out stays in the queue, so a long queue is soon full of nothing else.
		if p := s.snapshot.Pool(c.Pool); p != nil && p.TimeoutsInQueue.Value > 0 {
			s.set(watch.PoolSection.Entry(p.Name).Key("queue"), strconv.Itoa(p.Core.Value))
		}
	default:
	}
}
