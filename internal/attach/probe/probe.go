// Package probe keeps watch on something outside this process, through its failures.
package probe

import (
	"context"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Probe knows how to look at one target.
type Probe interface {
	// Follow gives a sink each new state, until it fails or ctx is done. After a failure
	// it is called again.
	Follow(ctx context.Context, sink Sink) error
}

// A Target is something to watch.
type Target struct {
	Probe
	Name string
	// Sanitise, if not nil, makes the probe's errors fit to be shown.
	Sanitise func(error) error
}

// A Sink takes what a Probe sees. It is safe for concurrent use.
type Sink interface {
	// Now is the time since the watch began.
	Now() time.Duration
	// Report takes the state at its At.
	Report(watch.Snapshot)
	// Backfill takes earlier states, oldest first, whose At is their distance before now.
	// It ignores them once it has seen any state.
	Backfill([]watch.Snapshot)
	Publish(*watch.Event)
}

// AddNotice adds a line to a snapshot's Notice. An empty line adds nothing.
func AddNotice(s *watch.Snapshot, line string) {
	s.Notice = strings.TrimSpace(s.Notice + "\n" + line)
}

// Poll looks again and again, until it fails or ctx is done. look returns the wait before the next.
func Poll(ctx context.Context, look func() (wait time.Duration, err error)) error {
	for {
		wait, err := look()
		if err != nil {
			return err
		}
		if err := Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// Sleep returns an error if ctx is done first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
