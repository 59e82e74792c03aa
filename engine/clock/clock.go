// Package clock has the two clocks that an engine can run on. A program makes a [Clock], and hands it to engine.New.
//
// On the real clock a worker is a goroutine, and a second takes a second. On the virtual clock a worker is a
// coroutine, one runs at a time, and time jumps from event to event, so that a test is fast and repeats exactly.
package clock

import (
	"time"

	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// Forever is the duration of a wait that has no limit.
const Forever time.Duration = scheduler.Forever

var (
	// ErrHalted ends every wait of an engine that has been closed.
	ErrHalted = scheduler.ErrHalted
	// ErrStuck ends a wait, made from outside the virtual clock's threads, that no event is left to end.
	ErrStuck = scheduler.ErrStuck
)

// A Clock is an engine's time. Its one method, Now, returns the time since the clock was made. A clock belongs to one
// engine, and only this package can make one.
type Clock interface{ scheduler.Clock }

// NewReal returns the clock for a service. Any goroutine may use its engine.
func NewReal() Clock { return scheduler.NewReal() }

// NewVirtual returns a clock on which waiting takes no real time, and a program runs the same way every time. Its
// engine is not safe for concurrent use.
//
// Tasks must wait only through the engine: a channel, time.Sleep or context.WithTimeout waits on the wall clock, and
// stalls every worker. A wait made from outside the engine's threads, as in a test, moves the clock on until that
// wait is over.
func NewVirtual() Clock { return scheduler.NewVirtual() }
