package engine_test

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
)

var seeds = flag.Uint64("seeds", 15, "how many pools to put under concurrent use")

const users, tasksEach = 8, 200

// A stress is a pool that many goroutines submit to, resize, cancel and shut down.
type stress struct {
	*testing.T
	kind   engine.Kind
	engine *engine.Engine
	pool   *engine.Pool
	runs   [users * tasksEach]atomic.Int64
}

func TestNoTaskIsLostOrRunTwiceUnderConcurrentUse(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := &stress{T: t, kind: threadKinds[seed%5]}
			s.engine, s.pool = realPool(t, s.config(rand.New(rand.NewPCG(seed, users))))
			s.engine.SetLogger(slog.New(slog.DiscardHandler))
			var running sync.WaitGroup
			for user := range users {
				running.Go(func() { s.use(rand.New(rand.NewPCG(seed, uint64(user))), user, seed%3 > 0) })
			}
			running.Wait()
			wantErr(t, s.pool.Shutdown(t.Context()), nil)
			s.audit()
		})
	}
}

func (s *stress) config(r *rand.Rand) engine.Config {
	c := engine.Defaults(s.kind)
	c.Core, c.Queue, c.WhenFull = r.IntN(4), r.IntN(4), fullPolicies[r.IntN(len(fullPolicies))]
	c.Max, c.KeepAlive = c.Core+1+r.IntN(3), time.Duration(r.IntN(100))*time.Microsecond
	c.AwaitTermination = time.Minute
	return c
}

func (s *stress) use(r *rand.Rand, user int, shutsDown bool) {
	for i := range tasksEach {
		s.submit(r, user*tasksEach+i)
		switch action := r.IntN(6); {
		case shutsDown && i > tasksEach/2 && r.IntN(100) == 0:
			shutdown := []func(context.Context) error{s.pool.Shutdown, s.pool.ShutdownNow}[action%2]
			if err := shutdown(s.Context()); err != nil {
				wantErr(s.T, err, engine.ErrDropped) // by another user's ShutdownNow
			}
		case action == 0:
			wantErr(s.T, s.pool.Configure(s.config(r)), nil)
		case action == 1:
			s.pool.Purge()
			s.engine.Snapshot()
		case action == 2:
			_ = s.engine.Cancel(s.pool.Stats().Submitted.Value - r.Int64N(4))
		}
	}
}

func (s *stress) submit(r *rand.Rand, number int) {
	pause, tenant := time.Duration(r.IntN(50))*time.Microsecond, fmt.Sprint(number)
	ctx, task := engine.WithTenant(s.Context(), tenant), func(ctx context.Context) error {
		s.runs[number].Add(1)
		if got, _ := engine.Tenant(ctx); got != tenant {
			s.Errorf("task %d ran as %q", number, got)
		}
		return s.engine.Sleep(ctx, pause)
	}
	var future *engine.Future
	var err error
	if r.IntN(2) == 0 {
		future, err = s.pool.Submit(ctx, task)
	} else {
		err = s.pool.Execute(ctx, task)
	}
	switch action := r.IntN(4); {
	case err != nil:
		wantErr(s.T, err, engine.ErrRejected)
	case future == nil:
	case action == 3:
		future.Cancel(number%2 == 0)
	case number%7 == 0:
		_ = future.Wait(ctx, clock.Forever, engine.ThenLeave) // returns only because every future ends
	default:
		then := []engine.OnTimeout{engine.ThenLeave, engine.ThenCancel, engine.ThenInterrupt}[action]
		_ = future.Wait(ctx, pause, then)
	}
}

func (s *stress) audit() {
	var ran int64
	for i := range s.runs {
		ran += s.runs[i].Load()
		if s.runs[i].Load() > 1 {
			s.Errorf("task %d ran twice", i)
		}
	}
	p := s.pool.Stats()
	equal(s.T, "completed", p.Completed.Value, ran)
	equal(s.T, "the tasks accounted for", ran+p.Cancelled.Value+p.Rejected.Value+p.Dropped.Value, users*tasksEach)
	equal(s.T, "the orphans", p.Orphans.Value, 0)
}
