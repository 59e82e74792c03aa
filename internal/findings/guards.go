package findings

import (
	"fmt"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// This file has the rules on Resilience4j's commands, and the advice in which they differ from Hystrix's.

// refusalMemory is how long after its last refusal a limiter still counts as refusing. A rate limiter has room again
// at the start of every period, and its finding must not come and go with that.
const refusalMemory = 5 * time.Second

func commandSubject(c *watch.Command) watch.Subject {
	return watch.Subject{Kind: watch.CommandSubject, Name: c.Name}
}

func commandSetting(c *watch.Command, key string) watch.Path {
	return watch.CommandSection.Entry(c.Name).Key(key)
}

// eachCommand makes a rule of a check that returns nil if a command is in order.
func eachCommand(check func(*watch.Snapshot, *watch.Command) *watch.Finding) rule {
	return func(s *watch.Snapshot, _ []watch.Finding) []watch.Finding {
		var found []watch.Finding
		for i := range s.Commands {
			if f := check(s, &s.Commands[i]); f != nil {
				f.Subject = commandSubject(&s.Commands[i])
				found = append(found, *f)
			}
		}
		return found
	}
}

// hasRefused reports whether a limiter is refusing attempts or, in a source that has ended, ever was.
func hasRefused(s *watch.Snapshot, refusals watch.Refusals) bool {
	return refusals.Count > 0 && (s.Ending != nil || s.At-refusals.Latest <= refusalMemory)
}

// rateLimited finds a rate limiter that refuses attempts, or holds more threads than its next period can serve.
func rateLimited(s *watch.Snapshot, c *watch.Command) *watch.Finding {
	limiter := c.RateLimit
	name := "The rate limit of " + c.Name
	f := &watch.Finding{
		ID:    RateLimited,
		Cause: "Calls come faster than it allows, and each holds its thread while it waits.",
		Fix:   "Raise the limit, or call less often.",
	}
	if limiter.Limit > 0 {
		name += fmt.Sprintf(", %d in %s,", limiter.Limit, watch.Brief(limiter.Period))
		f.Setting = commandSetting(c, "rate_limit.limit")
		f.Try = doubled(limiter.Limit)
	}
	switch {
	case hasRefused(s, limiter.Refused):
		f.Why = fmt.Sprintf("%s has refused %s.", name, wording.Counted(limiter.Refused.Count, "attempt", "attempts"))
	case limiter.Waiting > limiter.Limit:
		f.Why = fmt.Sprintf("%s holds %s.", name, wording.Counted(limiter.Waiting, "thread", "threads"))
	default:
		return nil
	}
	return f
}

// permitsExhausted finds a semaphore bulkhead that refuses attempts, or for which more wait than it has permits.
func permitsExhausted(s *watch.Snapshot, c *watch.Command) *watch.Finding {
	f := &watch.Finding{
		ID:      Saturated,
		Cause:   "Work arrives faster than it ends.",
		Fix:     "Add permits, or shorten what holds them.",
		Setting: commandSetting(c, "permits"),
		Try:     doubled(c.Permits.Value),
	}
	name := fmt.Sprintf("The bulkhead of %s, with %s,", c.Name, wording.Counted(c.Permits.Value, "permit", "permits"))
	switch {
	case hasRefused(s, c.PermitsRefused):
		f.Why = fmt.Sprintf("%s has refused %s.", name, wording.Counted(c.PermitsRefused.Count, "attempt", "attempts"))
	case c.Waiting > c.Permits.Value:
		f.Why = fmt.Sprintf("%s keeps %s waiting.", name, wording.Counted(c.Waiting, "thread", "threads"))
	default:
		return nil
	}
	return f
}

func doubled(count int) string { return strconv.Itoa(2 * min(count, limits.Threads.Max)) }

// explainTimeLimitersOrphan rewords the finding about the orphans of a command's time limiter. wait is the oldest's.
func explainTimeLimitersOrphan(f *watch.Finding, s *watch.Snapshot, wait watch.Wait, c *watch.Command) {
	f.Cause = "The time limiter never interrupts a worker."
	if c.TimeoutInterrupts {
		f.Cause = "The work does not heed its context."
	}
	if c.Attempts > 1 {
		f.Cause += " Each retry can leave another orphan."
	}
	f.Fix = fmt.Sprintf("Give the work a time limit of its own, below %s.", watch.Brief(c.Timeout.Value))
	b := backendNamed(s, wait.Detail)
	switch {
	case wait.State != watch.Reading || b == nil:
	case b.ReadTimeout < c.Timeout.Value:
		f.Cause += " The read timeout is short enough, but the time limit also counts the queue."
		f.Fix = "Shorten the queue, or add workers."
	default:
		adviseReadTimeout(f, b.Name, c)
	}
}

// explainSharedThreads rewords the finding about a saturated set of the threads that the commands share.
func explainSharedThreads(f *watch.Finding, p *watch.Pool) {
	if p.Name == watch.TimeLimiterPool {
		f.Why = "Every thread of the time limiter was running a fallback, so timeouts came late."
		f.Cause = "A fallback holds the thread that fired its timeout."
		f.Fix = "Keep fallbacks quick, or raise timers."
		return
	}
	f.Why = "Every thread that makes retries was busy, so retries came late."
	f.Cause = "A retry holds its thread while it waits for the rate limit, runs without a pool, or falls back."
	f.Fix = "Give the command a pool, keep those waits short, or raise timers."
}
