package threaddump_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

func stackAt(function string) *watch.Stack {
	return &watch.Stack{Frames: []watch.Frame{{Function: function}}}
}

func threadIn(state watch.State, group threaddump.Group) threaddump.Thread {
	return threaddump.Thread{ID: 1, Activity: threaddump.Activity{State: state}, Group: group, Stack: stackAt("f")}
}

func dumpOf(threads ...threaddump.Thread) *threaddump.Dump { return &threaddump.Dump{Threads: threads} }

func TestAThreadStaysInPlaceUnlessItMovesOrWakes(t *testing.T) {
	usesCPU := func(thread *threaddump.Thread) { thread.CPU = watch.Known(time.Second) }
	tests := map[string]struct {
		state  watch.State
		change func(*threaddump.Thread)
		stays  bool
	}{
		"nothing changes":           {watch.Reading, func(*threaddump.Thread) {}, true},
		"a reader uses CPU":         {watch.Reading, usesCPU, false},
		"a reader waits again":      {watch.Reading, func(t *threaddump.Thread) { t.WaitCount++ }, false},
		"a running thread uses CPU": {watch.Running, usesCPU, true},
		"a blocked thread uses CPU": {watch.Blocked, usesCPU, true},
		"the arguments change":      {watch.Reading, func(t *threaddump.Thread) { t.Arguments++ }, false},
		"the stack changes":         {watch.Reading, func(t *threaddump.Thread) { t.Stack = stackAt("g") }, false},
		"the state changes":         {watch.Reading, func(t *threaddump.Thread) { t.State = watch.Waiting }, false},
		"the name changes":          {watch.Reading, func(t *threaddump.Thread) { t.Name = "other" }, false},
	}
	for name, test := range tests {
		var tracker threaddump.Tracker
		thread := threadIn(test.state, threaddump.Group{})
		tracker.Add(dumpOf(thread), 0)
		test.change(&thread)
		since := tracker.Add(dumpOf(thread), time.Minute).Callers[0].Since
		if stayed := since == 0; stayed != test.stays {
			t.Errorf("%s: Since is %v", name, since)
		}
	}
}

func TestCPUIsInCoresSinceThePreviousDump(t *testing.T) {
	var tracker threaddump.Tracker
	var got []string
	for i, used := range []time.Duration{5 * time.Second, 6 * time.Second, time.Second} {
		thread := threadIn(watch.Running, threaddump.Group{})
		thread.CPU = watch.Known(used)
		snapshot := tracker.Add(dumpOf(thread), time.Duration(i+1)*2*time.Second)
		got = append(got, snapshot.Callers[0].CPU.String())
	}
	if want := []string{"unknown", "0.5", "unknown"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAHystrixReadIsAnOrphanOnlyAfterTheTimeout(t *testing.T) {
	tracker := threaddump.Tracker{Timeout: time.Second}
	worker := threadIn(watch.Reading, threaddump.Group{Key: "h", Kind: watch.HystrixKind})
	expect := func(at time.Duration, orphans watch.Maybe[int]) watch.Snapshot {
		t.Helper()
		snapshot := tracker.Add(dumpOf(worker), at)
		if got := snapshot.Pools[0].Orphans; got != orphans || threaddump.OrphansUndecided(&snapshot) == got.Known {
			t.Errorf("at %v the orphans are %v, want %v", at, got, orphans)
		}
		return snapshot
	}
	expect(10*time.Second, watch.Maybe[int]{})
	atTimeout := expect(11*time.Second, watch.Maybe[int]{})
	if atTimeout.Pools[0].Workers[0].Orphaned.Known {
		t.Error("a read that has lasted exactly the timeout is marked as an orphan")
	}
	dumped := expect(12*time.Second, watch.Known(1))
	tracker.Reset()
	expect(13*time.Second, watch.Maybe[int]{})

	aged := threaddump.Aged(dumped, 15*time.Second)
	got := aged.Pools[0].Workers[0]
	shifted := got.Since == 13*time.Second && got.Started == got.Since
	if aged.DumpAge != 3*time.Second || !shifted || got.Orphaned.Value != 14*time.Second {
		t.Errorf("aged by %v, the worker is %+v", aged.DumpAge, got)
	}
	if original := dumped.Pools[0].Workers[0]; original.Orphaned.Value != 11*time.Second {
		t.Errorf("the original worker is %+v", original)
	}
}

func TestStacksAreBusyBeforeIdleAndThenTheCommonestFirst(t *testing.T) {
	dump := dumpOf()
	add := func(function string, state watch.State, count int) {
		thread := threaddump.Thread{Name: function, Stack: stackAt(function)}
		thread.State = state
		dump.Threads = append(dump.Threads, slices.Repeat([]threaddump.Thread{thread}, count)...)
	}
	add("rare idle", watch.Idle, 1)
	add("common idle", watch.Idle, 9)
	add("rare busy", watch.Running, 1)
	add("common busy", watch.Reading, 2)

	snapshot := new(threaddump.Tracker).Add(dump, 0)
	var got []string
	for i, threads := range snapshot.ByStack() {
		got = append(got, snapshot.Stacks[i].Frames[0].Function+"="+threads[0].Name)
	}
	want := []string{"common busy=common busy", "rare busy=rare busy", "common idle=common idle", "rare idle=rare idle"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if snapshot.Callers[0].ID == snapshot.Callers[1].ID {
		t.Error("two threads without an ID were given the same one")
	}
}

func TestPoolsKeepTheirOrderAndGetNamesOfTheirOwn(t *testing.T) {
	a := threaddump.Group{Key: "a", Name: "w", FullName: "w"}
	b := threaddump.Group{Key: "b", Name: "w", FullName: "shop.w"}
	c := threaddump.Group{Key: "c", Name: "busy"}
	library := threaddump.Group{Key: "0", Name: "library", Kind: threaddump.LibraryKind}
	newcomer := threaddump.Group{Key: "1", Name: "w", FullName: "w"}
	var tracker threaddump.Tracker
	names := func(threads ...threaddump.Thread) string {
		var names []string
		for _, pool := range tracker.Add(dumpOf(threads...), 0).Pools {
			names = append(names, pool.Name)
		}
		return fmt.Sprint(names)
	}
	idle := func(group threaddump.Group) threaddump.Thread { return threadIn(watch.Idle, group) }
	busy := func(group threaddump.Group) threaddump.Thread { return threadIn(watch.Running, group) }

	if got := names(busy(library), idle(b), idle(a), busy(c)); got != "[busy w shop.w library]" {
		t.Errorf("at first the pools are %s", got)
	}
	if got := names(busy(newcomer), idle(library), busy(b), busy(a), idle(c)); got != "[busy w shop.w library w (2)]" {
		t.Errorf("later the pools are %s", got)
	}
}

func TestOnlyNamedAndContendedLocksAreListed(t *testing.T) {
	blocked := func(id int64, lock string, hasTimeout bool) threaddump.Thread {
		thread := threaddump.Thread{ID: id, Stack: stackAt("f"), BlockedOn: lock, HasTimeout: hasTimeout}
		thread.Activity = threaddump.BlockedOn(lock)
		return thread
	}
	owner := threadIn(watch.Running, threaddump.Group{})
	owner.HeldLocks = []string{"A@1", "B@2"}
	dump := dumpOf(owner, blocked(2, "A@1", false), blocked(3, "A@1", true), blocked(4, "", false))

	snapshot := new(threaddump.Tracker).Add(dump, 0)
	if want := []watch.Resource{{Name: "A@1", Holders: []int64{1}}}; !reflect.DeepEqual(snapshot.Locks, want) {
		t.Errorf("the locks are %v, want %v", snapshot.Locks, want)
	}
	if forever, timed := snapshot.Callers[1], snapshot.Callers[2]; forever.WaitsFor != "A@1" || timed.WaitsFor != "" {
		t.Errorf("WaitsFor is %q without a timeout, and %q with one", forever.WaitsFor, timed.WaitsFor)
	}
}

func TestAThreadKeepsItsReasonAndTheWaitThatItsDumpStates(t *testing.T) {
	thread := threadIn(watch.Waiting, threaddump.Group{})
	thread.Activity = threaddump.WaitingFor(watch.AwaitsFuture)
	thread.InStateFor = time.Minute
	got := new(threaddump.Tracker).Add(dumpOf(thread), 0).Callers[0]
	if got.Reason != watch.AwaitsFuture || got.Detail != "a future" || got.Since != -time.Minute {
		t.Errorf("got %+v", got)
	}
}
