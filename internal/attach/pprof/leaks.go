package pprof

import (
	"context"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
	"github.com/pooltop/pooltop/internal/threaddump/godump"
)

// leakCheckEvery spaces out the requests for the profile goroutineleak, each of which runs a garbage collection.
// The runtime itself runs one at least every two minutes.
const leakCheckEvery = time.Minute

// leakRestFactor keeps those collections under 1% of the time in a process whose heap is large.
const leakRestFactor = 100

// A leakCheck has the runtime's own verdict on which goroutines nothing can wake.
type leakCheck struct {
	due time.Time
	// abandoned is set once a request has failed. Most processes do not serve the profile, and one that is too slow to
	// answer must not be made to collect its garbage again.
	abandoned bool
	// counts has the number of leaked goroutines at each site.
	counts map[site]int
}

// A site identifies a stack whether it was counted or listed, although the two print the runtime's frames differently.
type site struct{ place, outermost watch.Frame }

func siteOf(stack *watch.Stack) site {
	return site{place: stack.Place, outermost: stack.Frames[len(stack.Frames)-1]}
}

// checkForLeaks asks for the profile goroutineleak if that is due.
func (p *Profile) checkForLeaks(ctx context.Context) {
	if p.leaks.abandoned || time.Now().Before(p.leaks.due) {
		return
	}
	began := time.Now()
	text, err := p.client.Text(ctx, withDebug(p.address.JoinPath("../goroutineleak"), debugCount), "text/plain")
	if err != nil {
		p.leaks.abandoned = true
		return
	}
	p.leaks.due = time.Now().Add(max(leakCheckEvery, leakRestFactor*time.Since(began)))
	dumps, _ := godump.ReadText(text) // an answer that is no profile proves no leak
	p.leaks.counts = map[site]int{}
	for _, dump := range dumps {
		for i := range dump.Threads {
			if leaked := &dump.Threads[i]; leaked.Unwakeable {
				p.leaks.counts[siteOf(leaked.Stack)] += 1 + leaked.Unlisted
			}
		}
	}
}

// mark carries the verdict over to a dump that only counts its goroutines. A list needs none of this, because the
// runtime itself marks the leaked goroutines in every list after the check.
func (c *leakCheck) mark(dump *threaddump.Dump) {
	marked := map[site]int{}
	for i := range len(dump.Threads) {
		thread := &dump.Threads[i]
		at := siteOf(thread.Stack)
		left := c.counts[at] - marked[at]
		if thread.ID != 0 || left <= 0 {
			continue
		}
		unproved := *thread
		thread.Unwakeable = true
		if thread.State == watch.Idle {
			thread.Activity = threaddump.Activity{State: watch.Waiting, Detail: "a channel"}
		}
		thread.Unlisted = min(thread.Unlisted, left-1)
		marked[at] += 1 + thread.Unlisted
		if unproved.Unlisted >= left {
			unproved.Unlisted -= left
			dump.Threads = append(dump.Threads, unproved)
		}
	}
}
