package tui_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/tui"
)

// A jvm has an executor whose two workers are orphans, and a pool that the agent cannot change.
type jvm struct {
	watch.Hub
	loadError error
	hasAgent  atomic.Bool
	core, max string
	// changes has each change and action that was made.
	changes []string
}

func (*jvm) Play()              {}
func (*jvm) Close()             {}
func (*jvm) Cancel(int64) error { return errors.ErrUnsupported }
func (j *jvm) HasAgent() bool   { return j.hasAgent.Load() }

func (j *jvm) LoadAgent(context.Context) error {
	j.hasAgent.Store(j.loadError == nil)
	return j.loadError
}

func (j *jvm) Snapshot() watch.Snapshot {
	two := watch.Known(2)
	orders := watch.Pool{Name: "orders", Kind: watch.JDKKind, Size: two, Active: two, Workers: []watch.Thread{
		{ThreadRef: watch.ThreadRef{ID: 1, Name: "orders-1"}, State: watch.Reading},
		{ThreadRef: watch.ThreadRef{ID: 2, Name: "orders-2"}, State: watch.Reading},
	}}
	if j.HasAgent() {
		orders.Core, orders.Max, orders.Ceiling, orders.Orphans = two, two, two, two
		orders.Queued = watch.Known(144)
		orders.CancelledInQueue = watch.Known(77)
		for i := range orders.Workers {
			orders.Workers[i].Interrupted = true
			orders.Workers[i].Orphaned = watch.Known(time.Second)
		}
	}
	idle := watch.Thread{ThreadRef: watch.ThreadRef{ID: 3, Name: "loop-1"}, State: watch.Idle}
	s := watch.Snapshot{
		At:           5 * time.Second,
		Clock:        watch.LiveClock,
		Capabilities: &watch.Capabilities{Stacks: true, Settings: j.HasAgent()},
		Pools:        []watch.Pool{orders, {Name: "loop", Size: watch.Known(1), Workers: []watch.Thread{idle}}},
	}
	findings.Judge(&s)
	return s
}

func (j *jvm) Settings() []watch.Setting {
	if !j.HasAgent() {
		return nil
	}
	return []watch.Setting{{Path: "pools.orders.core", Value: j.core}, {Path: "pools.orders.max", Value: j.max}}
}

func (j *jvm) Set(changes ...watch.Change) error {
	values := map[watch.Path]*string{"pools.orders.core": &j.core, "pools.orders.max": &j.max}
	for _, change := range changes {
		*values[change.Path] = change.Value
		j.changes = append(j.changes, change.String())
	}
	return nil
}

func (j *jvm) Do(action watch.Action) error {
	j.changes = append(j.changes, action.String())
	return nil
}

func onJVM(t *testing.T, test func(*screen, *jvm)) {
	t.Helper()
	j := &jvm{core: "2", max: "2"}
	onScreen(t, only(j), tui.Options{}, func(s *screen) { test(s, j) })
}

func (j *jvm) wantChanges(s *screen, want ...string) {
	s.Helper()
	if !slices.Equal(j.changes, want) {
		s.Fatalf("the JVM was given %q, want %q:\n%s", j.changes, want, s.frame())
	}
}

func TestOnlyAYesLoadsTheAgent(t *testing.T) {
	onJVM(t, func(s *screen, j *jvm) {
		s.shows("L load the agent")
		for _, key := range []string{"L", "]", "[", "e", "P", "!"} {
			s.keys(key).shows("Load pooltop's agent", "JDK 21 and later")
			s.keys("enter space ] n").wait(time.Second).lacks("Load pooltop's agent")
		}
		if j.HasAgent() {
			s.Fatal("the agent was loaded without a yes")
		}
		s.keys("L y").wait(frameTime).shows("Loaded the agent", "ORPHANED", "cancelled", "77").lacks("SUSPECT")
		s.keys("enter").shows("interrupt flag has been set in every sample for 4s")
		j.wantChanges(s)
	})
}

func TestAFailedLoadIsExplainedAndChangesNothing(t *testing.T) {
	onJVM(t, func(s *screen, j *jvm) {
		j.loadError = errors.New("it forbids agents")
		s.keys("] y").wait(frameTime).shows("Cannot load the agent: it forbids agents.", "orders-1")
		j.wantChanges(s)
	})
}

func TestOnlyTheFirstChangeOfAJVMAsks(t *testing.T) {
	for keys, want := range map[string][]string{
		"]":         {"pools.orders.core=3", "pools.orders.max=3"},
		"P":         {"purge orders"},
		"e 7 enter": {"pools.orders.core=7", "pools.orders.max=7"},
		"! enter":   {"pools.orders.core=4", "pools.orders.max=4"},
	} {
		onJVM(t, func(s *screen, j *jvm) {
			s.keys("L y").wait(frameTime)
			s.keys(keys).shows("Change the running process").keys("n")
			j.wantChanges(s)
			s.keys(keys + " y")
			j.wantChanges(s, want...)
			s.keys("esc P")
			j.wantChanges(s, append(want, "purge orders")...)
		})
	}
}

func TestAKeyGoesOnOnceItsAgentIsLoadedAndCanBeUndone(t *testing.T) {
	onJVM(t, func(s *screen, j *jvm) {
		s.keys("] y").wait(frameTime).shows("pools.orders.core: 2 → 3").keys("y u")
		j.wantChanges(s, "pools.orders.core=3", "pools.orders.max=3", "pools.orders.core=2", "pools.orders.max=2")
		s.keys("tab ]").shows("loop is not a ThreadPoolExecutor")
		s.keys("D").shows("only the process itself")
	})
}
