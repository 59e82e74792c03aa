package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// eventLoopNames begin the names of event loops, for a stack that is cut off above the loop's own frame.
var eventLoopNames = []string{
	"reactor-http-", "reactor-tcp-", "vert.x-eventloop-", "nioEventLoopGroup-", "epollEventLoopGroup-",
	"lettuce-nioEventLoop-", "lettuce-epollEventLoop-", "grpc-default-worker-ELG-", "grpc-nio-worker-ELG-",
}

func (d *dump) isEventLoop(t *watch.Thread) bool {
	return d.isIn(t, eventLoops) ||
		slices.ContainsFunc(eventLoopNames, func(prefix string) bool { return strings.HasPrefix(t.Name, prefix) })
}

// blocksEventLoop reports whether a thread is an event loop that waits for anything but events. Any thread meets a
// lock now and then, so a lock counts only if the wait has lasted or the owner waits too.
func (d *dump) blocksEventLoop(t *watch.Thread) bool {
	if t.State == watch.Idle || t.State == watch.Running || !d.isEventLoop(t) || d.isIn(t, selectors) {
		return false
	}
	if t.State == watch.Blocked {
		owner := d.lockOwners[t.Detail]
		return d.hasStayed(t) || owner != nil && owner.State != watch.Running
	}
	hasPlace := d.StackOf(t).Place != watch.Frame{}
	return hasPlace || t.State == watch.Reading || t.Reason != watch.NoReason || d.isIn(t, awaitedCalls)
}

// blockedEventLoops has a finding for each group of event loops in which any loop waits.
func blockedEventLoops(d *dump) []watch.Finding {
	var found []watch.Finding
	for _, loops := range groupBy(those(d.threads, d.blocksEventLoop), d.subjectOf) {
		example := commonest(loops, stackNumber)[0]
		f := watch.Finding{
			ID:        EventLoopBlocked,
			Subject:   d.subjectOf(example),
			Why:       fmt.Sprintf("The event loop %s is %s.", example.Name, d.doing(example)),
			Cause:     "While an event loop waits, all its connections wait, however idle the other loops are.",
			Fix:       "Move that call to a pool of workers, or use its asynchronous form.",
			Certainty: watch.Certain,
			Members:   namesOf(loops),
		}
		f.Why += d.describeOwner(example)
		if len(loops) > 1 {
			f.Why += fmt.Sprintf(" %s too.", wording.Counted(len(loops)-1, "other loop waits", "other loops wait"))
		}
		found = append(found, f)
	}
	return found
}
