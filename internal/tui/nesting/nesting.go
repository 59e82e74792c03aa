// Package nesting tells from a source's events inside which call a thread is, and so which call made which.
// An event does not name its parent call, but whatever a thread does belongs to the work that it began last.
package nesting

import (
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

// maxThreads bounds the memory if the ends of work are never seen.
const maxThreads = 200_000

// A Tracker keeps a value of the caller's choice for each piece of work under way. The zero value is empty.
type Tracker[T any] struct {
	stacks map[int64][]frame[T] // by thread ID, innermost last
}

type frame[T any] struct {
	call  int64
	value T
}

// Enter notes that the thread of e, a WorkStarted or a FallbackStarted, is inside e's call.
func (t *Tracker[T]) Enter(e *watch.Event, value T) {
	if e.Thread.ID == 0 { // goroutines that the engine did not start cannot be told apart
		return
	}
	if t.stacks == nil || len(t.stacks) >= maxThreads {
		t.stacks = map[int64][]frame[T]{}
	}
	t.stacks[e.Thread.ID] = append(t.stacks[e.Thread.ID], frame[T]{e.Call, value})
}

// Leave notes that the thread of e, a WorkEnded or a FallbackEnded, is done with e's call and all inside that call.
func (t *Tracker[T]) Leave(e *watch.Event) {
	stack := t.stacks[e.Thread.ID]
	switch i := slices.IndexFunc(stack, func(f frame[T]) bool { return f.call == e.Call }); {
	case i == 0:
		delete(t.stacks, e.Thread.ID)
	case i > 0:
		t.stacks[e.Thread.ID] = stack[:i]
	}
}

// Innermost returns the value of the work that a thread began last, if the thread is inside any call.
func (t *Tracker[T]) Innermost(thread watch.ThreadRef) (value T, inside bool) {
	stack := t.stacks[thread.ID]
	if len(stack) == 0 {
		return value, false
	}
	return stack[len(stack)-1].value, true
}

// Forget drops all that is known, for when events were lost.
func (t *Tracker[T]) Forget() { t.stacks = nil }
