package nesting_test

import (
	"slices"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/nesting"
)

func onThread(id, call int64) *watch.Event {
	return &watch.Event{Thread: watch.ThreadRef{ID: id}, Call: call}
}

func TestAThreadIsInsideTheWorkThatItBeganLast(t *testing.T) {
	var tracker nesting.Tracker[string]
	expect := func(when, want string) {
		t.Helper()
		if got, inside := tracker.Innermost(watch.ThreadRef{ID: 1}); got != want || inside != (want != "") {
			t.Errorf("%s: got %q, %v; want %q", when, got, inside, want)
		}
	}
	tracker.Leave(onThread(1, 9))
	expect("at first", "")
	tracker.Enter(onThread(1, 1), "outer")
	tracker.Enter(onThread(1, 2), "middle")
	tracker.Enter(onThread(1, 3), "inner")
	tracker.Enter(onThread(2, 4), "another thread's")
	tracker.Leave(onThread(1, 9))
	expect("after the end of an unknown call", "inner")
	tracker.Leave(onThread(1, 2))
	expect("after the end of the middle call", "outer")
	tracker.Leave(onThread(1, 1))
	expect("after the end of the outer call", "")
	tracker.Enter(onThread(1, 5), "lost")
	tracker.Forget()
	expect("after Forget", "")
}

func TestAThreadWithoutAnIDIsInsideNothing(t *testing.T) {
	var tracker nesting.Tracker[string]
	tracker.Enter(onThread(0, 1), "work")
	if got, inside := tracker.Innermost(watch.ThreadRef{}); inside {
		t.Errorf("the thread is inside %q", got)
	}
}

func TestAnOrphansSlotsAreOrphanedWithIt(t *testing.T) {
	const task, slot = 1, 2
	worker := watch.ThreadRef{ID: 7}
	borrows := watch.Event{Kind: watch.WorkStarted, Step: watch.BorrowStep, Thread: worker, Call: slot}
	returns := watch.Event{Kind: watch.WorkEnded, Step: watch.BorrowStep, Thread: worker, Call: slot}
	isOrphaned := watch.Event{Kind: watch.Orphaned, Worker: worker, Call: task}
	ends := watch.Event{Kind: watch.WorkEnded, Thread: worker, Call: task}
	for name, test := range map[string]struct {
		events []watch.Event
		want   []int64
	}{
		"a slot that is held":           {[]watch.Event{borrows, isOrphaned}, []int64{slot}},
		"a slot that is borrowed later": {[]watch.Event{isOrphaned, borrows}, []int64{slot}},
		"a slot that was given back":    {[]watch.Event{borrows, returns, isOrphaned}, nil},
		"a slot of the next task":       {[]watch.Event{isOrphaned, ends, borrows}, nil},
	} {
		var loans nesting.Loans
		var got []int64
		for _, e := range test.events {
			for _, orphaned := range loans.Orphaned(&e) {
				got = append(got, orphaned.Call)
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: the calls %v are orphaned, want %v", name, got, test.want)
		}
	}
}
