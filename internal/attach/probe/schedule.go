package probe

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// MaxSilence is how long a target may send nothing before it counts as hung.
const MaxSilence = 5 * time.Second

// ErrSilent is the error for a target that has sent nothing for MaxSilence.
var ErrSilent = fmt.Errorf("no answer in %v", MaxSilence)

// restFactor keeps the pauses under 1% of the time, since a dump pauses its process for no
// longer than the dump takes to get.
const restFactor = 100

// A Schedule spaces out the thread dumps of one process. A probe keeps one Schedule for all its
// calls of Follow, so that no retry cuts a rest short. It is safe for concurrent use.
type Schedule struct {
	every time.Duration

	mu   sync.Mutex
	rest time.Duration // after the last dump
	due  time.Time
}

// NewSchedule returns a schedule whose dumps are at least every apart. The first is due at once.
func NewSchedule(every time.Duration) *Schedule { return &Schedule{every: every} }

// Every returns the least time between samples that the user has asked for.
func (s *Schedule) Every() time.Duration { return s.every }

// Remaining returns the time until the next dump is due, or 0 if it is due.
func (s *Schedule) Remaining() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return max(time.Until(s.due), 0)
}

// Take calls dump and then begins the rest. A dump that fails has paused the process too.
func (s *Schedule) Take(dump func() (watch.Snapshot, error)) (watch.Snapshot, error) {
	began := time.Now()
	snapshot, err := dump()
	// A paused process is silent, so any time beyond MaxSilence went on the transfer, or on
	// pooltop itself being stopped.
	pause := min(time.Since(began), MaxSilence)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.rest = max(s.every, restFactor*pause)
	s.due = time.Now().Add(s.rest)
	return snapshot, err
}

// Notice says when the next dump is due. It is empty if the rest is too short to be mistaken
// for a hang, or is the one that the user asked for.
func (s *Schedule) Notice() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.rest <= max(s.every, MaxSilence) {
		return ""
	}
	return fmt.Sprintf("Each dump pauses the process, so the next is due at %s, %s after the last.",
		s.due.Format(time.TimeOnly), watch.Brief(s.rest))
}

// Postpone returns err in a form that makes a Watcher wait for the next dump before it retries.
func (s *Schedule) Postpone(err error) error { return &postponedError{err, s.Remaining()} }

type postponedError struct {
	error
	wait time.Duration
}

func (e *postponedError) Unwrap() error { return e.error }

// A Dumper is a process of which thread dumps are all that can be seen.
type Dumper interface {
	// Ping returns an error unless the process answers. It must not pause the process.
	Ping(ctx context.Context) error
	// Dump returns the process's threads. now gives the snapshot's At.
	Dump(ctx context.Context, now func() time.Duration) (watch.Snapshot, error)
}

// Follow reports each dump to sink as it falls due, until a failure or until ctx is done. It pings
// throughout a rest, so that a hang shows at once. It also pings before each dump, so that
// a hang is not taken for a slow dump and answered with a long rest.
func (s *Schedule) Follow(ctx context.Context, sink Sink, process Dumper) error {
	return Poll(ctx, func() (time.Duration, error) {
		if err := process.Ping(ctx); err != nil {
			return 0, s.Postpone(err)
		}
		if s.Remaining() == 0 {
			snapshot, err := s.Take(func() (watch.Snapshot, error) { return process.Dump(ctx, sink.Now) })
			if err != nil {
				return 0, s.Postpone(err)
			}
			AddNotice(&snapshot, s.Notice())
			sink.Report(snapshot)
		}
		return min(s.every, s.Remaining()), nil
	})
}
