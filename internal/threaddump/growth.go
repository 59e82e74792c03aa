package threaddump

import (
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A stackCount follows the number of threads that have one stack, since that number last fell.
type stackCount struct {
	first, latest int
	since         time.Duration
	rises         int
}

// addGrowth sets the Growth of a dump's stacks. numbers is as rankStacks returns it.
func (t *Tracker) addGrowth(stacks []watch.Stack, dump *Dump, numbers map[*watch.Stack]int, at time.Duration) {
	threadCounts := make([]int, len(stacks))
	for i := range dump.Threads {
		thread := &dump.Threads[i]
		threadCounts[numbers[thread.Stack]-1] += 1 + thread.Unlisted
	}
	counts := make(map[string]stackCount, len(stacks))
	for i, threads := range threadCounts {
		key := stackKey(&stacks[i])
		count, seen := t.counts[key]
		switch {
		case !seen, threads < count.latest:
			count = stackCount{first: threads, since: at}
		case threads > count.latest:
			count.rises++
			if count.rises == 1 {
				count.since = t.lastAt // the time for which the number stood still is no part of the growth
			}
		}
		count.latest = threads
		counts[key] = count
		if count.rises > 0 {
			stacks[i].Growth = watch.Growth{Added: threads - count.first, Over: at - count.since, Rises: count.rises}
		}
	}
	t.counts = counts
}

// stackKey is equal for stacks that have the same frames, whichever dumps they are of.
func stackKey(stack *watch.Stack) string {
	var key strings.Builder
	for _, frame := range stack.Frames {
		key.WriteString(frame.Function)
		key.WriteString(frame.Location)
	}
	return key.String()
}
