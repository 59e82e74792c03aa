package findings

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// openBreakers finds the breakers that are open or, in a source that has ended, ever were.
func openBreakers(s *watch.Snapshot, _ []watch.Finding) []watch.Finding {
	var found []watch.Finding
	for _, c := range s.Commands {
		f := watch.Finding{
			ID:      BreakerOpen,
			Subject: watch.Subject{Kind: watch.CommandSubject, Name: c.Name},
			Why: fmt.Sprintf("The breaker of %s is %s, so its calls are refused without being tried.",
				c.Name, c.Breaker),
			Cause: "Too many of them failed.",
		}
		switch {
		case c.Breaker == watch.BreakerOpen:
			f.Fix = "It closes when a trial call succeeds."
		case c.Breaker == watch.BreakerForcedOpen:
			f.Cause = "It has been overruled."
			f.Fix = "Set its mode to auto."
			f.Setting = watch.CommandSection.Entry(c.Name).Key("breaker.mode")
			f.Try = "auto"
		case s.Ending != nil && c.BreakerOpened.Value > 0:
			f.Why = fmt.Sprintf("The breaker of %s opened %s, and refused %s.", c.Name,
				wording.Counted(c.BreakerOpened.Value, "time", "times"),
				wording.Counted(c.Outcomes.Value.ShortCircuited, "call", "calls"))
			f.Fix = "Mend what they call."
		default:
			continue
		}
		switch {
		case c.Breaker == watch.BreakerForcedOpen:
		case c.IsResilience4j():
			explainGuardsBreaker(&f, s, &c)
		default:
			blameFailingBackend(&f, s, &c)
		}
		found = append(found, f)
	}
	return found
}

// blameFailingBackend names the backend that caused at least half of a command's errors, if there is such a backend.
func blameFailingBackend(f *watch.Finding, s *watch.Snapshot, c *watch.Command) {
	if len(s.Backends) == 0 {
		return
	}
	worst := slices.MaxFunc(s.Backends, func(a, b watch.Backend) int {
		return cmp.Compare(a.FailedCommands[c.Name], b.FailedCommands[c.Name])
	})
	failed := worst.FailedCommands[c.Name]
	outcomes := c.Outcomes.Value
	if failed == 0 || 2*failed < outcomes.Failure+outcomes.Timeout+outcomes.Rejected {
		return
	}
	backend := watch.Subject{Kind: watch.BackendSubject, Name: worst.Name}
	f.Cause = fmt.Sprintf("%s failed %s.", worst.Name, wording.Counted(failed, "attempt", "attempts"))
	if s.Ending != nil {
		f.Fix = fmt.Sprintf("Mend %s.", worst.Name)
	}
	if !slices.Contains(chainFrom(s, f.Subject), backend) { // a chain through the pools says more
		f.Chain = []watch.Subject{f.Subject, backend}
	}
}

// explainGuardsBreaker rewords the finding about a breaker that has opened by itself.
func explainGuardsBreaker(f *watch.Finding, s *watch.Snapshot, c *watch.Command) {
	if c.Breaker == watch.BreakerOpen {
		f.Fix = "After its sleep it lets a few trials in, and closes if they go well."
	}
	health := c.Health
	wasSlowness := 2*health.OpenedBySlow > c.BreakerOpened.Value
	if !c.BreakerOpened.Known { // an open breaker's window stays as it was at the opening
		wasSlowness = health.Slow > health.Errors
	}
	switch {
	case wasSlowness && health.SlowAfter == 0:
		f.Cause = "Too many of them were slow, which opens it even if none fails."
	case wasSlowness:
		f.Cause = fmt.Sprintf("Too many of them took longer than %s, which opens it even if none fails.",
			watch.Brief(health.SlowAfter))
		f.Fix = "Raise slow_after if such answers are still of use, or speed up what they call."
		f.Setting = commandSetting(c, "breaker.slow_after")
		f.Try = (2 * min(health.SlowAfter, time.Hour)).String()
	case areErrorsOwnRefusals(s, c):
		f.Cause = "Too many of them failed, and a refusal by its own bulkhead or rate limit counts as a failure."
	default:
		blameFailingBackend(f, s, c)
	}
}

// areErrorsOwnRefusals reports whether at least half of a command's errors are refusals by its bulkhead or rate limit.
func areErrorsOwnRefusals(s *watch.Snapshot, c *watch.Command) bool {
	refusals := c.RateLimit.Refused.Count + c.PermitsRefused.Count
	others := c.Outcomes.Value.Failure + c.Outcomes.Value.Timeout
	if p := s.Pool(c.Pool); p != nil {
		refusals += p.Rejected.Value
		others = max(others, p.Failed.Value, p.Timeouts.Value) // the pool counts every attempt, and not only the last
	}
	return refusals > 0 && refusals >= others
}
