package load

import (
	"context"
	"errors"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
	"github.com/pooltop/pooltop/scenarios/internal/steps"
)

// A request is one arrival.
type request struct {
	load    *Load
	arrived time.Duration
	result  steps.Result
	// index is its place among the load's pending requests.
	index int
	// then, if not nil, is called with the load's lock held once the request has ended.
	then func()
	// task and done are the methods run and end, which are bound only once for a request that is used again.
	task engine.Task
	done func(context.Context, error)
}

// newRequest returns a request that has ended, or else a new one. The load's lock must be held.
func (l *Load) newRequest(due time.Duration, then func()) *request {
	r := l.spares.Take()
	if r == nil {
		r = &request{load: l}
		r.task = r.run
		r.done = r.end
	}
	r.arrived = due
	r.result = steps.Result{}
	r.then = then
	return r
}

// request starts a request. Its latency counts from when it was due, so a real clock that runs late
// cannot hide a delay. The load's lock must be held.
func (l *Load) request(due time.Duration, then func()) {
	if l.burst.Count(limits.RequestsAtOnce, due) != nil {
		l.Env.OnLimit(limits.RequestsAtOnce)
		return
	}
	r := l.newRequest(due, then)
	origin := watch.Origin{Load: l.name, Request: l.counts.Requests + 1}
	err := l.Env.Engine.Go(l.nextContext(), l.threadName(origin.Request), origin, r.task, r.done)
	if err != nil {
		return // Go fails only on a limit, which the engine records, or once the run is over
	}
	l.counts.Requests++
	l.pending.add(r)
}

// nextContext has the tenant and the user whose turn it is.
func (l *Load) nextContext() context.Context {
	ctx := context.Background()
	turn := l.counts.Requests
	if tenants := l.settings.Tenants; len(tenants) > 0 {
		ctx = engine.WithTenant(ctx, tenants[turn%int64(len(tenants))])
	}
	if users := l.settings.Users; len(users) > 0 {
		ctx = steps.WithUser(ctx, users[turn%int64(len(users))])
	}
	return ctx
}

// threadName returns the load's name for a load's only request. Any other is left to the engine, which
// names it NAME-N if a watcher asks.
func (l *Load) threadName(request int64) string {
	s := l.settings
	arrivesOnce := s.Pace == spec.Listed && len(s.At) == 1 && s.Count == 1
	if request == 1 && arrivesOnce && !l.Fired {
		return l.name
	}
	return ""
}

func (r *request) run(ctx context.Context) (err error) {
	r.result, err = r.load.Do(ctx)
	return err
}

func (r *request) end(ctx context.Context, err error) {
	l := r.load
	took := l.clock.Now() - r.arrived
	degraded := r.result.Degraded
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pending.remove(r)
	l.count(took, degraded, err)
	if l.OnEnd != nil {
		l.OnEnd(l.name, took, err == nil && !degraded)
	}
	if l.Env.Engine.Watched(watch.RequestEnded) {
		l.publishEnd(ctx, took, degraded, err)
	}
	if r.then != nil {
		r.then()
	}
	l.spares.Keep(r)
}

// count adds a request that has ended to the load's figures.
func (l *Load) count(took time.Duration, degraded bool, err error) {
	if err != nil {
		l.counts.Failed++
	} else {
		l.counts.OK++
	}
	if degraded {
		l.counts.Degraded++
	}
	l.counts.Waited += took
	l.counts.Longest = max(l.counts.Longest, took)
	if isUserLimit(err) {
		l.counts.Limited++
	} else {
		l.recent.add(degraded, err)
	}
}

func (l *Load) publishEnd(ctx context.Context, took time.Duration, degraded bool, err error) {
	event := watch.Event{Kind: watch.RequestEnded, Outcome: watch.Success, Degraded: degraded, Took: took}
	if err != nil {
		event.Outcome = watch.Failure
		event.Text = err.Error()
	}
	l.Env.Engine.Publish(ctx, &event)
}

func isUserLimit(err error) bool {
	refusal, refused := errors.AsType[*process.LimitError](err)
	return refused && refusal.Limit == process.UserLimit
}
