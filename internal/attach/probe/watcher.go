package probe

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// The wait before another try doubles from the first of these up to the second.
const (
	leastBackoff = 500 * time.Millisecond
	mostBackoff  = 15 * time.Second
)

// A Watcher is the watch.Source, and the Sink, of a Probe. It is safe for concurrent use.
type Watcher struct {
	watch.Hub
	target Target
	news   chan struct{}

	mu        sync.Mutex
	began     time.Time
	state     watch.Snapshot
	samples   int
	failure   error
	past      []watch.Snapshot
	sightings SampleEvents
}

// NewWatcher returns one that is stale until it is run.
func NewWatcher(target Target) *Watcher {
	return &Watcher{
		target: target, news: make(chan struct{}, 1), began: time.Now(),
		state: watch.Snapshot{Name: target.Name, Clock: watch.LiveClock, Stale: true, Notice: "Waiting for its first answer."},
	}
}

// Run follows the probe until ctx is done. While that fails, the last state stays, marked stale.
func (w *Watcher) Run(ctx context.Context) {
	for backoff := leastBackoff; ; backoff = min(2*backoff, mostBackoff) {
		err := w.target.Follow(ctx, w)
		if ctx.Err() != nil {
			return
		}
		var wait time.Duration
		if postponed, is := errors.AsType[*postponedError](err); is {
			wait = postponed.wait
		}
		if w.target.Sanitise != nil {
			err = w.target.Sanitise(err)
		}
		w.update(func() {
			if !w.state.Stale {
				backoff = leastBackoff
			}
			wait = max(wait, backoff)
			w.failure, w.state.Stale = err, true
			w.state.Notice = fmt.Sprintf("Stale: %v. Trying again in %s.", err, watch.Brief(wait))
		})
		if Sleep(ctx, wait) != nil {
			return
		}
	}
}

func (w *Watcher) update(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	select {
	case w.news <- struct{}{}:
	default:
	}
}

// Changed has a value whenever the state has changed since the last was taken.
func (w *Watcher) Changed() <-chan struct{} { return w.news }

// Now implements Sink.
func (w *Watcher) Now() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return time.Since(w.began)
}

// Report implements Sink.
func (w *Watcher) Report(s watch.Snapshot) {
	w.update(func() {
		s.Name, s.Clock, s.Stale = w.target.Name, watch.LiveClock, false
		if w.samples > 0 && w.failure != nil {
			w.Publish(&watch.Event{At: s.At, Kind: watch.Noted, Text: "it answers again; if it was restarted, so were its counts"})
		}
		w.state, w.failure = s, nil
		w.samples++
		if !s.Has().Calls {
			w.sightings.Publish(&s, w.Publish)
		}
	})
}

// Backfill implements Sink. The watch then begins with the first of those states.
func (w *Watcher) Backfill(past []watch.Snapshot) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.samples > 0 || w.past != nil || len(past) == 0 {
		return
	}
	span := past[0].At
	w.began, w.past = time.Now().Add(-span), past
	for i := range past {
		past[i].At = span - past[i].At
		w.sightings.Publish(&past[i], w.Publish)
	}
}

// History returns the states that were recalled.
func (w *Watcher) History() []watch.Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.past
}

// Snapshot implements watch.Source.
func (w *Watcher) Snapshot() watch.Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.state
}

// Samples returns how many states the probe has delivered.
func (w *Watcher) Samples() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.samples
}

// Err returns why the state is stale, or nil.
func (w *Watcher) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.failure
}
