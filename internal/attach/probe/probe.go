// Package probe keeps watch on another process, through that process's failures.
//
// Each live source implements [Probe]. A [Watcher] runs the probe, retries it, and is the watch.Source
// that package playback shows. A [Schedule] spaces out the thread dumps of a probe that takes them.
package probe

import (
	"context"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Probe samples one target.
type Probe interface {
	// Follow reports each new snapshot to sink, until the target fails or ctx is done.
	// After a failure, Follow is called again.
	Follow(ctx context.Context, sink Sink) error
}

// A Target is a probe, with what a Watcher needs to show it.
type Target struct {
	Probe
	Name string
	// Sanitise, if not nil, makes the probe's errors fit to be shown.
	Sanitise func(error) error
}

// A Sink receives the snapshots and events of a Probe. It is safe for concurrent use.
type Sink interface {
	// Now is the time since the watch began.
	Now() time.Duration
	// Report delivers a snapshot. Its At is the time since the watch began.
	Report(watch.Snapshot)
	// Backfill delivers snapshots from before the watch, oldest first. The At of each is how long ago
	// it was taken. Backfill does nothing once any snapshot has been delivered.
	Backfill([]watch.Snapshot)
	// Publish delivers an event, whose At is as for Report.
	Publish(*watch.Event)
}

// AddNotice adds a line to a snapshot's Notice. An empty line adds nothing.
func AddNotice(s *watch.Snapshot, line string) {
	s.Notice = strings.TrimSpace(s.Notice + "\n" + line)
}

// WithNotice returns a sink that adds a line to the Notice of each snapshot that it is given.
func WithNotice(sink Sink, line string) Sink { return noticeSink{sink, line} }

type noticeSink struct {
	Sink
	line string
}

func (s noticeSink) Report(snapshot watch.Snapshot) {
	AddNotice(&snapshot, s.line)
	s.Sink.Report(snapshot)
}

// Poll calls sample until sample fails or ctx is done. sample returns the wait before its next call.
func Poll(ctx context.Context, sample func() (wait time.Duration, err error)) error {
	for {
		wait, err := sample()
		if err != nil {
			return err
		}
		if err := Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// Sleep waits for d, and returns an error if ctx is done first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
