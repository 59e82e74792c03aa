package doctor

import (
	"cmp"
	"fmt"
	"math"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// unboundedQueue passes over a server's pool, whose queue is no longer than its connections are many.
func unboundedQueue(path *chainView) *javaconf.Finding {
	p := &path.pool
	if !p.EffectiveQueue.IsUnbounded() || p.Kind == watch.TomcatKind {
		return nil
	}
	fix := fmt.Sprintf("Set %s.", p.Queue.Key)
	if p.Core.Provenance == javaconf.Derived { // from a pool-size such as 0-8
		fix = fmt.Sprintf("Set %s, and %s to %v: with a queue-capacity, a range from 0 means a core of 0.",
			p.Queue.Key, p.Core.Key, p.Core)
	}
	severity := javaconf.Warning
	if p.Incidental {
		severity = javaconf.Info
	}
	return &javaconf.Finding{
		ID:       findings.UnboundedQueue,
		Severity: severity,
		Subject:  p.Subject,
		At:       p.Queue.At,
		Why:      "The queue has no limit. Under overload nothing is refused, and waits and memory grow without end.",
		Fix:      fix,
	}
}

func maxNeverReached(path *chainView) *javaconf.Finding {
	p := &path.pool
	if !p.ConfiguredMax.IsWritten() || !p.ConfiguredMax.Exceeds(p.EffectiveMax) {
		return nil
	}
	return &javaconf.Finding{
		ID:       findings.MaxNeverReached,
		Severity: javaconf.Warning,
		Subject:  p.Subject,
		At:       p.ConfiguredMax.At,
		Data:     javaconf.Data{"configured": p.ConfiguredMax.JSON(), "effective": p.EffectiveMax.JSON()},
		Why: fmt.Sprintf("The maximum is %v, but the pool stays at %v: %s.",
			p.ConfiguredMax, p.EffectiveMax, p.WhyBelowMax),
		Fix: p.HowToGrow,
	}
}

func thresholdShadowsSize(path *chainView) *javaconf.Finding {
	p := &path.pool
	if !p.Queue.Exceeds(p.Threshold) {
		return nil
	}
	return &javaconf.Finding{
		ID:       findings.QueueThresholdShadowsSize,
		Severity: javaconf.Warning,
		Subject:  p.Subject,
		At:       p.Queue.At,
		Data:     javaconf.Data{"configured": p.Queue.JSON(), "effective": p.Threshold.JSON()},
		Why: fmt.Sprintf("The queue has room for %v, but the threshold rejects a call once the queue holds %v.",
			p.Queue, p.Threshold),
		Fix: fmt.Sprintf("Set %s to the depth that you want.", p.Threshold.Key),
	}
}

func queueWaitExceedsTimeout(path *chainView) *javaconf.Finding {
	queue := path.pool.EffectiveQueue
	workers := path.pool.EffectiveMax
	timeout := path.guard.Timeout
	wait := javaconf.Derive(math.Ceil(queue.N/workers.N)*path.latency, queue, workers)
	if !wait.Exceeds(timeout) || wait.IsUnbounded() {
		return nil
	}
	callsInTime := math.Floor(timeout.N / path.latency)
	longestQueue := max(callsInTime-1, 0) * workers.N // one of those calls is the queued call itself
	return &javaconf.Finding{
		ID:       findings.QueueWaitExceedsTimeout,
		Severity: javaconf.Warning,
		Subject:  path.pool.Subject,
		At:       cmp.Or(queue.At, timeout.At),
		Data: javaconf.Data{
			"queue":      queue.JSON(),
			"threads":    workers.JSON(),
			"wait_ms":    wait.JSON(),
			"timeout_ms": timeout.JSON(),
		},
		Why: fmt.Sprintf("%v queued / %v workers x %s = a wait of %s, but the caller leaves at %s.",
			queue, workers, javaconf.Derive(path.latency).Time(), wait.Time(), timeout.Time()),
		Fix: fmt.Sprintf("Keep the queue at or below %.0f, or add workers.", longestQueue),
	}
}

func silentDiscard(path *chainView) *javaconf.Finding {
	p := &path.pool
	discards := p.WhenFull.Word == "discard" || p.WhenFull.Word == "discard-oldest"
	if !discards || p.EffectiveQueue.IsUnbounded() {
		return nil
	}
	return &javaconf.Finding{
		ID:       findings.SilentDiscard,
		Severity: javaconf.Warning,
		Subject:  p.Subject,
		At:       p.WhenFull.At,
		Why:      "A full pool drops a task with no error, and whoever waits for that task waits for ever.",
		Fix:      "Use the abort or the caller-runs policy.",
	}
}

func poolExceedsConnections(path *chainView) *javaconf.Finding {
	workers := path.pool.EffectiveMax
	connections := path.client.Connections
	if !workers.Exceeds(connections) || path.client.NonBlocking {
		return nil
	}
	f := &javaconf.Finding{
		ID:       findings.PoolExceedsConnections,
		Severity: javaconf.Warning,
		Subject:  path.pool.Subject,
		At:       cmp.Or(connections.At, workers.At),
		Data:     javaconf.Data{"threads": workers.JSON(), "connections": connections.JSON()},
		Why: fmt.Sprintf("The workers of %s (%v) share the %v connections of %s, so the rest wait for a connection.",
			path.pool.Subject, workers, connections, path.client.Subject),
		Fix: fmt.Sprintf("Raise %s, or shrink the pool.", connections.Key),
	}
	if path.client.Database {
		f.Severity = javaconf.Info
		f.Fix = "Size the connections from rate x time held. Do not simply match the workers."
	}
	return f
}
