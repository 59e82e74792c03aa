package tui

import (
	"context"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

const (
	// takeEvery is the least time between two snapshots on the tape of a source that is being watched.
	takeEvery = time.Second
	// maxTapeWeight bounds that tape's threads, pools and events, and so keeps it to some tens of megabytes.
	maxTapeWeight = 50_000
)

// A Tape is a source's past, as a list of takes in the order of time.
type Tape []Take

// A Take is a snapshot, and the events that led to it.
type Take struct {
	Snapshot watch.Snapshot
	Events   []watch.Event
}

// Footage returns the tape's footage. The tape must not be empty, and must not change afterwards.
func (t Tape) Footage() Footage {
	return Footage{Open: func() (Reel, error) { return &tapeReel{tape: t}, nil }}
}

type tapeReel struct {
	watch.Hub
	tape   Tape
	played int
}

func (r *tapeReel) Advance(_ context.Context, instant time.Duration) (more bool) {
	for r.played == 0 || r.played < len(r.tape) && r.tape[r.played].Snapshot.At <= instant {
		for _, e := range r.tape[r.played].Events {
			r.Publish(&e)
		}
		r.played++
	}
	return r.played < len(r.tape)
}

func (r *tapeReel) Snapshot() watch.Snapshot { return r.tape[max(r.played-1, 0)].Snapshot }

func (*tapeReel) Close() {}

// A tapeRecorder keeps the latest past of a source that has no footage of its own. The zero value is empty.
type tapeRecorder struct {
	tape   Tape
	weight int
	// latest has the newest snapshot, and the events that are not on the tape yet.
	latest Take
}

// add takes what a frame has read, and forgets the oldest takes if the tape has grown too heavy.
func (t *tapeRecorder) add(s *watch.Snapshot, events []watch.Event) {
	t.latest.Snapshot = *s
	t.latest.Events = append(t.latest.Events, events...)
	tooSoon := len(t.tape) > 0 && s.At < t.tape[len(t.tape)-1].Snapshot.At+takeEvery
	if tooSoon || len(t.tape) == 0 && len(s.Pools) == 0 { // a process has no pools before its first answer
		return
	}
	t.tape = append(t.tape, t.latest)
	t.weight += t.latest.weight()
	t.latest.Events = nil
	for t.weight > maxTapeWeight && len(t.tape) > 1 {
		t.weight -= t.tape[0].weight()
		t.tape[0] = Take{}
		t.tape = t.tape[1:]
	}
}

// soFar returns a tape that ends with the newest snapshot, and that later takes leave alone.
func (t *tapeRecorder) soFar() Tape { return append(slices.Clone(t.tape), t.latest) }

func (t *Take) weight() int { return SnapshotWeight(&t.Snapshot) + len(t.Events) }

// SnapshotWeight is a rough measure of a snapshot's memory, in which a thread or a pool counts 1.
func SnapshotWeight(s *watch.Snapshot) int {
	const ofAnySnapshot = 10
	weight := ofAnySnapshot + len(s.Callers)
	for i := range s.Pools {
		weight += 1 + len(s.Pools[i].Workers)
	}
	return weight
}
