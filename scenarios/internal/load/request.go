package load

import (
	"context"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine"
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
	// then, if not nil, is called with the load's lock held once it has ended.
	then func()
}

// request starts a request. Its latency counts from when it was due, so a real
// clock that runs late cannot flatter it. The lock must be held.
func (l *Load) request(due time.Duration, then func()) {
	if l.burst.Count(limits.RequestsAtOnce, due) != nil {
		l.World.Overrun(limits.RequestsAtOnce)
		return
	}
	r := &request{load: l, arrived: due, then: then}
	origin := watch.Origin{Load: l.name, Request: l.counts.Requests + 1}
	// It fails only on a limit, which the engine records, or once the run is over.
	if l.World.Engine.Go(l.nextContext(), l.threadName(origin.Request), origin, r.run, r.end) == nil {
		l.counts.Requests++
		l.pending.add(r)
	}
}

// nextContext has the tenant and the user whose turn it is.
func (l *Load) nextContext() context.Context {
	ctx, turn := context.Background(), l.counts.Requests
	if tenants := l.settings.Tenants; len(tenants) > 0 {
		ctx = engine.WithTenant(ctx, tenants[turn%int64(len(tenants))])
	}
	if users := l.settings.Users; len(users) > 0 {
		ctx = steps.WithUser(ctx, users[turn%int64(len(users))])
	}
	return ctx
}

func (l *Load) threadName(request int64) string {
	s := l.settings
	if request == 1 && !l.Fired && s.Pace == spec.Listed && len(s.At) == 1 && s.Count == 1 {
		return l.name
	}
	return l.name + "-" + strconv.FormatInt(request, 10)
}

func (r *request) run(ctx context.Context) (err error) {
	r.result, err = r.load.Do(ctx)
	return err
}

func (r *request) end(ctx context.Context, err error) {
	l := r.load
	event := watch.Event{Kind: watch.RequestEnded, Outcome: watch.Success, Took: l.clock.Now() - r.arrived}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pending.remove(r)
	if err != nil {
		l.counts.Failed++
		event.Outcome, event.Text = watch.Failure, err.Error()
	} else {
		l.counts.OK++
	}
	if event.Degraded = r.result.Degraded; event.Degraded {
		l.counts.Degraded++
	}
	l.counts.Waited, l.counts.Longest = l.counts.Waited+event.Took, max(l.counts.Longest, event.Took)
	l.recent.add(&event)
	l.World.Engine.Publish(ctx, &event)
	if r.then != nil {
		r.then()
	}
}
