package findings

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
)

func unknownPools(s *watch.Snapshot, _ []watch.Finding) (found []watch.Finding) {
	for _, name := range s.MissingPools {
		found = append(found, watch.Finding{
			ID:      UnknownPool,
			Subject: watch.Subject{Kind: watch.PoolSubject, Name: name},
			Why:     fmt.Sprintf("Work was sent to %s, and never ran.", name),
			Cause:   "There is no such pool.", Fix: "Add it, or correct the name.",
		})
	}
	return found
}

func openBreakers(s *watch.Snapshot, _ []watch.Finding) (found []watch.Finding) {
	for _, c := range s.Commands {
		f := watch.Finding{
			ID:      BreakerOpen,
			Subject: watch.Subject{Kind: watch.CommandSubject, Name: c.Name},
			Cause:   "Too many of them failed.", Fix: "It closes when a trial call succeeds.",
			Why: fmt.Sprintf("The breaker of %s is %s, so its calls are refused without being tried.", c.Name, c.Breaker),
		}
		switch {
		case c.Breaker == watch.BreakerOpen:
		case c.Breaker == watch.BreakerForcedOpen:
			f.Cause, f.Fix, f.Setting, f.Try = "It has been overruled.", "Set its mode to auto.", watch.CommandSection.Entry(c.Name).Key("breaker.mode"), "auto"
		case s.Ending != nil && c.BreakerOpened.Value > 0:
			f.Why = fmt.Sprintf("The breaker of %s opened %s, and refused %d calls.",
				c.Name, agree(c.BreakerOpened.Value, "time", "times"), c.Outcomes.Value.ShortCircuited)
			f.Fix = "Mend what they call."
		default:
			continue
		}
		found = append(found, f)
	}
	return found
}

func retryStorms(s *watch.Snapshot, _ []watch.Finding) (found []watch.Finding) {
	const fewest, leastFactor = 10, 1.5
	for _, b := range s.Backends {
		first := b.Requests - b.Retries
		if factor := float64(b.Requests) / float64(max(first, 1)); b.Retries >= fewest && factor >= leastFactor {
			f := watch.Finding{
				ID:      RetryStorm,
				Subject: watch.Subject{Kind: watch.BackendSubject, Name: b.Name},
				Why:     fmt.Sprintf("Retries multiply the load on %s by %.1f: %d requests for %d first attempts.", b.Name, factor, b.Requests, first),
				Cause:   "Each failure brings more requests.", Fix: "Retry less.", Setting: b.RetrySetting,
			}
			if f.Setting != "" {
				f.Try = "1"
			}
			found = append(found, f)
		}
	}
	return found
}

func overloadedBackends(s *watch.Snapshot, _ []watch.Finding) (found []watch.Finding) {
	for _, b := range s.Backends {
		if b.Waiting == 0 {
			continue
		}
		held := b.Serving + b.Waiting
		abandoned := held
		for _, t := range s.Threads() {
			if t.State == watch.Reading && t.Detail == b.Name {
				abandoned--
			}
		}
		if abandoned > 0 {
			found = append(found, watch.Finding{
				ID:      BackendOverloaded,
				Subject: watch.Subject{Kind: watch.BackendSubject, Name: b.Name},
				Why:     fmt.Sprintf("%s has %d requests to serve, %d of them for clients that already left.", b.Name, held, abandoned),
				Cause:   "A server finishes what it was sent.", Fix: "Limit the calls in flight, or add capacity.",
				Setting: watch.BackendSection.Entry(b.Name).Key("capacity"),
			})
		}
	}
	return found
}
