package findings

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
)

// readLoop runs for each HTTP/1 connection of a Go client. It reads the socket between responses, and waits in a
// select of its own from a response's header until the caller has read or closed the body.
const readLoop = "net/http.(*persistConn).readLoop"

var bodyReads = &markers{"net/http.(*bodyEOFSignal).Read"}

// unclosedBodies finds the responses of net/http that pile up while no goroutine reads them.
func unclosedBodies(d *dump) []watch.Finding {
	open := commonest(those(d.threads, func(t *watch.Thread) bool {
		frames := d.StackOf(t).Frames
		return len(frames) == 1 && frames[0].Function == readLoop && !d.isExplained(t)
	}), stackNumber)
	count := headcount(open)
	if count < crowd {
		return nil
	}
	readers := those(d.threads, func(t *watch.Thread) bool { return d.isIn(t, bodyReads) })
	growth := d.StackOf(open[0]).Growth
	areOld := len(those(open, d.hasWaitedLong)) >= crowd
	if 2*headcount(readers) >= count || !areOld && !growsSteadily(growth) {
		return nil
	}
	f := watch.Finding{
		ID:        GoroutineLeak,
		Subject:   d.subjectOf(open[0]),
		Why:       fmt.Sprintf("%d HTTP responses have a body that is still open.%s", count, describeGrowth(growth)),
		Cause:     "Each keeps a connection and two goroutines. No dump says which call made the request.",
		Fix:       "Close each response's Body on every path, whatever its status.",
		Certainty: watch.Possible,
		Confirm:   "Take another dump in a few minutes: a leak only grows.",
		Members:   namesOf(open),
	}
	if growsSteadily(growth) {
		f.Certainty = watch.Likely
	}
	return []watch.Finding{f}
}
