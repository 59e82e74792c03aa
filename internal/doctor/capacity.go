package doctor

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// unboundedQueue spares Tomcat, whose queue is bounded by its connections.
func unboundedQueue(l link) javaconf.Finding {
	p := &l.pool
	if !p.Depth.IsUnbounded() || p.Kind == watch.TomcatKind {
		return javaconf.Finding{}
	}
	fix := fmt.Sprintf("Set %s.", p.Queue.Key)
	if p.Core.Source == javaconf.Derived {
		fix = fmt.Sprintf("Set %s, and %s to %v: with a queue-capacity, a range from 0 means a core of 0.", p.Queue.Key, p.Core.Key, p.Core)
	}
	return warning(findings.UnboundedQueue, p.Subject, p.Queue.At, nil, "The queue has no limit. Under overload nothing is refused, and waits and memory grow without end.", fix)
}

func maxNeverReached(l link) javaconf.Finding {
	p := &l.pool
	if !p.Wanted.IsWritten() || !p.Wanted.Exceeds(p.Reach) {
		return javaconf.Finding{}
	}
	return warning(findings.MaxNeverReached, p.Subject, p.Wanted.At, figures{"configured": p.Wanted, "effective": p.Reach},
		fmt.Sprintf("The maximum is %v, but the pool stays at %v: %s.", p.Wanted, p.Reach, p.Stunted), p.HowToGrow)
}

func thresholdShadowsSize(l link) javaconf.Finding {
	p := &l.pool
	if !p.Queue.Exceeds(p.Threshold) {
		return javaconf.Finding{}
	}
	return warning(findings.QueueThresholdShadowsSize, p.Subject, p.Queue.At, figures{"configured": p.Queue, "effective": p.Threshold},
		fmt.Sprintf("The queue has room for %v, but the threshold rejects a call once it holds %v.", p.Queue, p.Threshold),
		fmt.Sprintf("Set %s to the depth that you want.", p.Threshold.Key))
}

func queueWaitExceedsTimeout(l link) javaconf.Finding {
	p := &l.pool
	wait := javaconf.Derive(math.Ceil(p.Depth.N/p.Reach.N)*l.latency, p.Depth, p.Reach)
	if !wait.Exceeds(l.Timeout) || wait.IsUnbounded() {
		return javaconf.Finding{}
	}
	longest := max(math.Floor(l.Timeout.N/l.latency)-1, 0) * p.Reach.N // leaving time for the call itself
	return warning(findings.QueueWaitExceedsTimeout, p.Subject, cmp.Or(p.Depth.At, l.Timeout.At),
		figures{"queue": p.Depth, "threads": p.Reach, "wait_ms": wait, "timeout_ms": l.Timeout},
		fmt.Sprintf("%v queued / %v workers x %s = a wait of %s, but the caller leaves at %s.", p.Depth, p.Reach, javaconf.Derive(l.latency).Time(), wait.Time(), l.Timeout.Time()),
		fmt.Sprintf("Keep the queue at or below %.0f, or add workers.", longest))
}

func silentDiscard(l link) javaconf.Finding {
	p := &l.pool
	if !strings.HasPrefix(p.WhenFull.Word, "discard") || p.Depth.IsUnbounded() {
		return javaconf.Finding{}
	}
	return warning(findings.SilentDiscard, p.Subject, p.WhenFull.At, nil,
		"When it is full, a task is dropped with no error, and whoever waits for it waits for ever.", "Use the abort or the caller-runs policy.")
}

func poolExceedsConnections(l link) javaconf.Finding {
	p, c := &l.pool, &l.client
	if !p.Reach.Exceeds(c.Connections) {
		return javaconf.Finding{}
	}
	f := warning(findings.PoolExceedsConnections, p.Subject, cmp.Or(c.Connections.At, p.Reach.At), figures{"threads": p.Reach, "connections": c.Connections},
		fmt.Sprintf("Its workers (%v) share the %v connections of %s, so the rest wait for one.", p.Reach, c.Connections, c.Subject),
		fmt.Sprintf("Raise %s, or shrink the pool.", c.Connections.Key))
	if c.Database {
		f.Severity, f.Fix = javaconf.Info, "Size the connections from rate x time held. Do not simply match the workers."
	}
	return f
}
