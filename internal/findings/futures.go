package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// awaitingPools has the pools whose workers wait for futures, which may be those of a stuck pool.
type awaitingPools struct {
	d *dump
	// byFunction has the waiters, by each function of the application's that they are in.
	byFunction map[string][]*watch.Thread
	// requests are the waiters that serve requests, in the pool that has most of those.
	requests []*watch.Thread
}

func (d *dump) awaitingPools() *awaitingPools {
	a := &awaitingPools{d: d, byFunction: map[string][]*watch.Thread{}}
	waiters := those(d.threads, func(t *watch.Thread) bool { return t.Reason == watch.AwaitsFuture && d.isExecutor(t) })
	for _, alike := range slices.Backward(groupBy(waiters, stackNumber)) {
		for _, frame := range ownFrames(d.StackOf(alike[0])) {
			a.byFunction[frame.Function] = alike
		}
	}
	a.requests = commonest(those(waiters, d.servesRequests), d.subjectOf)
	return a
}

// servesRequests reports whether a worker is a web server's. Such a pool gets its tasks from the network, so the
// futures that its workers wait for are another pool's.
func (d *dump) servesRequests(t *watch.Thread) bool {
	p := d.poolOf[t]
	if p == nil {
		return false
	}
	return p.Kind == watch.TomcatKind || strings.HasPrefix(p.Name, "qtp") || strings.HasPrefix(p.Name, "XNIO")
}

// addTo adds the workers that wait for a stuck pool to that pool's finding, as its symptom. They are those in
// the method whose lambda the pool runs or, failing that, the web server's.
func (a *awaitingPools) addTo(f *watch.Finding, stuck *watch.Pool) {
	example := commonest(workersOf(stuck, a.d.isInBlockingCall), stackNumber)[0]
	if a.d.servesRequests(example) {
		return
	}
	waiters := a.requests
	for _, frame := range ownFrames(a.d.StackOf(example)) {
		if submitters := a.byFunction[enclosingMethod(frame.Function)]; submitters != nil {
			waiters = submitters
		}
	}
	if len(waiters) == 0 || a.d.poolOf[waiters[0]] == stuck {
		return
	}
	callers := a.d.poolOf[waiters[0]]
	f.Chain = []watch.Subject{poolSubject(callers.Name), f.Subject}
	f.Cause += fmt.Sprintf(" The futures that %s %s for are probably this pool's.",
		someWorkers(len(waiters), watch.Known(sizeOf(callers)), callers), wording.Form(len(waiters), "waits", "wait"))
}

// enclosingMethod returns Shop.pay for javac's Shop.lambda$pay$1, and nothing for any other function.
func enclosingMethod(function string) string {
	class, rest, isLambda := strings.Cut(function, ".lambda$")
	if !isLambda {
		return ""
	}
	method, _, _ := strings.Cut(rest, "$")
	return class + "." + method
}

// runnersOfLambdas returns, for each method whose lambda an executor is running as a task, that executor.
func (d *dump) runnersOfLambdas() map[string]*watch.Pool {
	runners := map[string]*watch.Pool{}
	for _, t := range d.threads {
		if t.State == watch.Idle || t.Reason == watch.AwaitsFuture || !d.isExecutor(t) {
			continue
		}
		if method := enclosingMethod(d.errandOf(t)); method != "" {
			runners[method] = d.poolOf[t]
		}
	}
	return runners
}

// awaitsWork reports whether a thread waits for a future, unless the future is that of a long poll.
func (d *dump) awaitsWork(t *watch.Thread) bool {
	return t.Reason == watch.AwaitsFuture && (d.servesRequests(t) || !d.isIn(t, listeners))
}

// starvedPools finds the pools of two or more workers that all wait for futures, unless they wait for another pool.
func starvedPools(d *dump) []watch.Finding {
	symptoms := map[watch.Subject]bool{}
	for i := range d.found {
		if chain := d.found[i].Chain; len(chain) > 0 {
			symptoms[chain[0]] = true
		}
	}
	runners := d.runnersOfLambdas()
	var found []watch.Finding
	for i := range d.Pools {
		p := &d.Pools[i]
		waiters := workersOf(p, d.awaitsWork)
		if len(waiters) < 2 || len(waiters) < len(p.Workers) || symptoms[poolSubject(p.Name)] {
			continue
		}
		allMove := d.tellsStays(waiters[0]) && !slices.ContainsFunc(waiters, d.hasStayed)
		runner := runners[d.StackOf(waiters[0]).Place.Function]
		runsElsewhere := runner != nil && runner != p
		// A web server cannot starve itself, and a live one will soon show whether its workers move.
		canWait := d.servesRequests(waiters[0]) && d.Clock == watch.LiveClock && !d.tellsStays(waiters[0])
		if allMove || runsElsewhere || canWait || p.Kind == watch.VirtualThreadsKind {
			continue
		}
		f := watch.Finding{
			ID:      Starvation,
			Subject: poolSubject(p.Name),
			Why: fmt.Sprintf("All %d workers of %s wait for futures%s.",
				len(waiters), p.Name, d.where(commonest(waiters, stackNumber)[0])),
			Cause:   "If that work is queued on the same pool, none of it will run.",
			Fix:     "Use another pool for the inner call.",
			Members: namesOf(waiters),
		}
		if d.servesRequests(waiters[0]) {
			f.Cause = "They wait for work elsewhere, and no dump says where."
			f.Fix = "Give the wait a time limit, and see what is to complete those futures."
		}
		d.rateByStay(&f, waiters)
		d.allowForNextCalls(&f, waiters[0])
		found = append(found, f)
	}
	return found
}

// starvedSoloPools finds the pools of one worker that has stayed in a wait for a task, while no thread runs a task.
func starvedSoloPools(d *dump) []watch.Finding {
	runsTask := func(t *watch.Thread) bool { return d.isIn(t, taskRuns) && !d.isIn(t, taskWaits) }
	waiters := those(d.threads, func(t *watch.Thread) bool {
		return d.awaitsWork(t) && d.isIn(t, taskWaits) && d.isExecutor(t) && len(d.poolOf[t].Workers) == 1 &&
			d.hasStayed(t) && !d.isExplained(t) && !d.servesRequests(t)
	})
	if len(waiters) == 0 || slices.ContainsFunc(d.threads, runsTask) {
		return nil
	}
	var found []watch.Finding
	for _, t := range waiters {
		found = append(found, watch.Finding{
			ID:        Starvation,
			Subject:   d.subjectOf(t),
			Why:       fmt.Sprintf("The only worker of %s waits for a future%s.", d.poolOf[t].Name, d.where(t)),
			Cause:     "No thread is running that task. If the task is queued on the same pool, it never will run.",
			Fix:       "Use another pool for the inner call.",
			Certainty: watch.Possible,
			Confirm:   "See in the code which pool was given the task.",
			Members:   []string{t.Name},
		})
	}
	return found
}
