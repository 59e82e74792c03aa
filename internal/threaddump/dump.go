// Package threaddump turns thread dumps, of any runtime, into snapshots.
package threaddump

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Dump is every thread of a process at one moment.
type Dump struct {
	// Taken and Uptime are zero if the dump does not tell.
	Taken  time.Time
	Uptime time.Duration
	// Zoned is true if Taken is a true instant. Otherwise it is the process's local time, read as UTC.
	Zoned   bool
	Threads []Thread
	// Line is the line of its file at which it begins. CutAt is the line at which it stops short, or 0.
	Line, CutAt int
	// Caveat is a sentence on what this format leaves out, if that could mislead.
	Caveat string
}

// A Thread is one of a Dump.
type Thread struct {
	// ID is 0 if nothing tells it from its like, in the next dump.
	ID   int64
	Name string
	// OSID is the kernel's number for it, or 0.
	OSID  int64
	Group Group

	Wait
	// Stack is shared with the dump's other threads that have the same one.
	Stack *watch.Stack
	// For is how long it has been in that state at the least.
	For time.Duration
	CPU watch.Maybe[time.Duration]
	// Wakes counts its waits, in a dump that has no CPU.
	Wakes int64

	// Holds are locks, named as in the Detail of a thread that is blocked on one.
	Holds []string
	// Timed is true if it will give up on such a lock.
	Timed bool
}

// A Wait is what a thread is doing. Its fields are as in watch.Thread.
type Wait struct {
	State  watch.State
	Reason watch.Reason
	Detail string
	Deaf   bool
}

// A Group is the pool of a thread. The zero value is none.
type Group struct {
	// Key tells it from every other. Its name is Name, or Longer if that is taken.
	Key, Name, Longer string
	Kind              watch.PoolKind
}
