package optin_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/optin"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/dev/probetest"
)

// A source reports one pool, whose name tells which source is being followed.
type source struct {
	watch.Controls
	pool              string
	following, closed atomic.Bool
}

func (s *source) Follow(ctx context.Context, sink probe.Sink) error {
	s.following.Store(true)
	defer s.following.Store(false)
	sink.Report(watch.Snapshot{Pools: []watch.Pool{{Name: s.pool}}})
	<-ctx.Done()
	return ctx.Err()
}

func (s *source) Close() { s.closed.Store(true) }

func TestTheAgentIsLoadedOnlyWhenAskedForAndAFailureLeavesTheDumps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dumps, agent := &source{pool: "dumped"}, &source{pool: "sampled"}
		loads := 0
		jvm := optin.New(dumps, func(context.Context) (optin.Agent, error) {
			if dumps.following.Load() {
				t.Error("the load overlaps the dumps")
			}
			loads++
			if loads == 1 {
				return nil, errors.New("it forbids agents")
			}
			return agent, nil
		})
		watcher := probetest.Watch(t, jvm)
		wantShown := func(pool, notice string) {
			t.Helper()
			synctest.Wait()
			s := watcher.Snapshot()
			if s.Stale || s.Pool(pool) == nil || !strings.Contains(s.Notice, notice) || notice == "" && s.Notice != "" {
				t.Fatalf("want the pool %s and the notice %q in %+v", pool, notice, s)
			}
		}

		time.Sleep(time.Minute)
		changeErrors := []error{jvm.Set(watch.Change{}), jvm.Do(watch.Action{}), jvm.Cancel(1)}
		for _, err := range changeErrors {
			if err == nil || loads != 0 || jvm.Settings() != nil {
				t.Fatalf("without the agent, a change got %v after %d loads", err, loads)
			}
		}
		wantShown("dumped", "")

		if err := jvm.LoadAgent(t.Context()); err == nil || jvm.HasAgent() {
			t.Fatal("the failed load was not reported")
		}
		wantShown("dumped", "the agent did not load: it forbids agents.")

		if err := errors.Join(jvm.LoadAgent(t.Context()), jvm.LoadAgent(t.Context())); err != nil || loads != 2 {
			t.Fatalf("got %v after %d loads", err, loads)
		}
		wantShown("sampled", "")

		jvm.Close()
		if !agent.closed.Load() {
			t.Error("the agent was left running")
		}
	})
}
