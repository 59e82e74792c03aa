package findings

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

func unknownPools(s *watch.Snapshot, _ []watch.Finding) []watch.Finding {
	var found []watch.Finding
	for _, name := range s.MissingPools {
		found = append(found, watch.Finding{
			ID:      UnknownPool,
			Subject: poolSubject(name),
			Why:     fmt.Sprintf("Work was sent to %s, and never ran.", name),
			Cause:   "There is no such pool.",
			Fix:     "Add it, or correct the name.",
		})
	}
	return found
}

func retryStorms(s *watch.Snapshot, _ []watch.Finding) []watch.Finding {
	const (
		fewestRetries = 10
		leastFactor   = 1.5
	)
	var found []watch.Finding
	for _, b := range s.Backends {
		firstAttempts := b.Requests - b.Retries
		factor := float64(b.Requests) / float64(max(firstAttempts, 1))
		if b.Retries < fewestRetries || factor < leastFactor {
			continue
		}
		f := watch.Finding{
			ID:      RetryStorm,
			Subject: watch.Subject{Kind: watch.BackendSubject, Name: b.Name},
			Why: fmt.Sprintf("Retries multiply the load on %s by %.1f: %d requests for %d first attempts.",
				b.Name, factor, b.Requests, firstAttempts),
			Cause:   "Each failure brings more requests.",
			Fix:     "Retry less.",
			Setting: b.RetrySetting,
		}
		if f.Setting != "" {
			f.Try = "1"
		}
		found = append(found, f)
	}
	return found
}

// overloadedBackends finds the backends that have a queue, and more requests than there are threads reading from them.
func overloadedBackends(s *watch.Snapshot, _ []watch.Finding) []watch.Finding {
	var found []watch.Finding
	for _, b := range s.Backends {
		if b.Waiting == 0 {
			continue
		}
		requests := b.Serving + b.Waiting
		abandoned := requests - countReaders(s, b.Name)
		if abandoned <= 0 {
			continue
		}
		found = append(found, watch.Finding{
			ID:      BackendOverloaded,
			Subject: watch.Subject{Kind: watch.BackendSubject, Name: b.Name},
			Why: fmt.Sprintf("%s has %s to serve, %d of them for %s that already left.", b.Name,
				wording.Counted(requests, "request", "requests"),
				abandoned, wording.Form(abandoned, "a client", "clients")),
			Cause: "A server finishes what it was sent.",
			Fix:   "Limit the calls in flight, or add capacity.",
		})
	}
	return found
}

func countReaders(s *watch.Snapshot, backend string) int {
	readers := 0
	for _, t := range s.Threads() {
		if t.State == watch.Reading && t.Detail == backend {
			readers++
		}
	}
	return readers
}
