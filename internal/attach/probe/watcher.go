package probe

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// The wait before a retry doubles from minBackoff up to maxBackoff.
const (
	minBackoff = 500 * time.Millisecond
	maxBackoff = 15 * time.Second
)

// A Watcher is the watch.Source, and the Sink, of a Probe. It is safe for concurrent use.
type Watcher struct {
	watch.Hub
	target  Target
	changed chan struct{}

	mu       sync.Mutex
	began    time.Time
	snapshot watch.Snapshot
	samples  int
	failure  error
	history  []watch.Snapshot
	events   SampleEvents
	flows    flowMeter
}

// NewWatcher returns a watcher whose snapshot is stale until its probe first reports. The caller must call Run.
func NewWatcher(target Target) *Watcher {
	return &Watcher{
		target:  target,
		changed: make(chan struct{}, 1),
		began:   time.Now(),
		snapshot: watch.Snapshot{
			Name:   target.Name,
			Clock:  watch.LiveClock,
			Stale:  true,
			Notice: "Waiting for its first answer.",
		},
	}
}

// Run follows the probe until ctx is done. While the probe fails, the last snapshot stays, marked stale.
func (w *Watcher) Run(ctx context.Context) {
	backoff := minBackoff
	for {
		err := w.target.Follow(ctx, w)
		if ctx.Err() != nil {
			return
		}
		if !w.Snapshot().Stale { // the probe has reported since its last failure
			backoff = minBackoff
		}
		wait := backoff
		if postponed, ok := errors.AsType[*postponedError](err); ok {
			wait = max(wait, postponed.wait)
		}
		w.markStale(err, wait)
		if Sleep(ctx, wait) != nil {
			return
		}
		backoff = min(2*backoff, maxBackoff)
	}
}

func (w *Watcher) markStale(err error, retryIn time.Duration) {
	if w.target.Sanitise != nil {
		err = w.target.Sanitise(err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.failure = err
	w.snapshot.Stale = true
	w.snapshot.Notice = fmt.Sprintf("Stale: %v. Trying again in %s.", err, watch.Brief(retryIn))
	w.signalChange()
}

func (w *Watcher) signalChange() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// Changed returns a channel that holds a value whenever the snapshot has changed since the last receive.
func (w *Watcher) Changed() <-chan struct{} { return w.changed }

// Now implements Sink.
func (w *Watcher) Now() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return time.Since(w.began)
}

// Report implements Sink.
func (w *Watcher) Report(snapshot watch.Snapshot) {
	w.mu.Lock()
	defer w.mu.Unlock()
	snapshot.Name = w.target.Name
	snapshot.Clock = watch.LiveClock
	snapshot.Stale = false
	if w.samples > 0 && w.failure != nil {
		const recovered = "it answers again; if it was restarted, so were its counts"
		w.Hub.Publish(&watch.Event{At: snapshot.At, Kind: watch.Noted, Text: recovered})
	}
	snapshot.Pools = w.flows.measure(&snapshot)
	if !snapshot.Has().Calls {
		w.events.Publish(&snapshot, w.Hub.Publish)
	}
	w.snapshot = snapshot
	w.failure = nil
	w.samples++
	w.signalChange()
}

// Publish implements Sink. A change, such as a purge, starts the measuring of rates anew.
func (w *Watcher) Publish(event *watch.Event) {
	if event.Kind == watch.Changed {
		w.mu.Lock()
		w.flows = flowMeter{}
		w.mu.Unlock()
	}
	w.Hub.Publish(event)
}

// Backfill implements Sink. The watch's clock then starts at the oldest of the snapshots.
func (w *Watcher) Backfill(history []watch.Snapshot) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.samples > 0 || w.history != nil || len(history) == 0 {
		return
	}
	span := history[0].At
	w.began = time.Now().Add(-span)
	w.history = history
	for i := range history {
		history[i].At = span - history[i].At
		w.events.Publish(&history[i], w.Hub.Publish)
	}
}

// History returns the snapshots that were backfilled, with their instants on the watch's clock.
func (w *Watcher) History() []watch.Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.history
}

// Snapshot implements watch.Source.
func (w *Watcher) Snapshot() watch.Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.snapshot
}

// Samples returns how many snapshots the probe has reported.
func (w *Watcher) Samples() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.samples
}

// Err returns why the snapshot is stale, or nil.
func (w *Watcher) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.failure
}
