package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/attach/web"
)

const (
	snapshotEvery    = 200 * time.Millisecond
	settingsEvery    = time.Second
	retryEventsEvery = 2 * time.Second
)

// restFactor spaces out the snapshots of a large service: the wait is this many times as long as one took.
const restFactor = 4

// A follower is one call of Follow.
type follower struct {
	*Service
	sink probe.Sink
	// offset is the time.Duration that puts the service's instants on the watch's clock.
	offset atomic.Int64
	// eventsNotice and settingsNotice each hold a string: why that route is missing, or nothing.
	eventsNotice, settingsNotice atomic.Value

	// snapshotMu is held while a snapshot is read, so that an older snapshot never replaces a newer.
	snapshotMu sync.Mutex
	lastAt     time.Duration // on the service's clock
}

// Follow implements probe.Probe. It fails only when the snapshots do: without the events or the
// settings it goes on, and a notice says why they are missing.
func (s *Service) Follow(ctx context.Context, sink probe.Sink) error {
	first, err := s.readSnapshot(ctx)
	if err != nil {
		return err
	}
	f := &follower{Service: s, sink: sink, lastAt: first.At}
	f.offset.Store(int64(sink.Now() - first.At))
	f.eventsNotice.Store("")
	f.settingsNotice.Store("")

	ctx, stop := context.WithCancel(ctx)
	var streaming sync.WaitGroup
	defer streaming.Wait()
	defer stop()
	// The first snapshot waits for the stream, so that no event after that snapshot is missed.
	tried := make(chan struct{})
	streaming.Go(func() { f.streamEvents(ctx, sync.OnceFunc(func() { close(tried) })) })
	<-tried
	return f.poll(ctx)
}

func (s *Service) readSnapshot(ctx context.Context) (watch.Snapshot, error) {
	var snapshot watch.Snapshot
	err := s.client.JSON(ctx, s.base.JoinPath("v1/snapshot"), &snapshot)
	if err == nil && snapshot.At <= 0 && snapshot.Pools == nil {
		err = errors.New("its answer is not a snapshot")
	}
	return snapshot, err
}

// streamEvents publishes the events until ctx is done. It calls tried whenever the stream opens or fails.
func (f *follower) streamEvents(ctx context.Context, tried func()) {
	for {
		wasOpen := false
		err := f.client.Events(ctx, f.base.JoinPath("v1/events"), func() {
			wasOpen = true
			f.eventsNotice.Store("")
			tried()
		}, f.publish)
		if wasOpen {
			f.sink.Publish(&watch.Event{At: f.sink.Now(), Kind: watch.Skipped, Text: "the connection was lost"})
		}
		f.eventsNotice.Store("Only snapshots are shown, with no calls or timeline, because " + f.explain(err))
		tried()
		if probe.Sleep(ctx, retryEventsEvery) != nil {
			return
		}
	}
}

// explain ends a sentence with the cause of a route's failure, and the service's own reason if it gave one.
func (f *follower) explain(err error) string {
	refusal, refused := errors.AsType[*web.StatusError](err)
	switch {
	case !refused:
		err = fmt.Errorf("its events failed: %w", f.client.Sanitise(err))
	case refusal.Reason != "":
		err = fmt.Errorf("%w: %s", err, refusal.Reason)
	}
	return f.client.Sanitise(err).Error() + "."
}

func (f *follower) publish(data string) error {
	var event watch.Event
	// An event that cannot be decoded is of a kind that a later version has added.
	if json.Unmarshal([]byte(data), &event) == nil {
		event.At += time.Duration(f.offset.Load())
		f.sink.Publish(&event)
	}
	return nil
}

func (f *follower) poll(ctx context.Context) error {
	refresh := func() error { return f.reportSnapshot(ctx) }
	f.refresh.Store(&refresh)
	defer f.refresh.Store(nil)
	var settingsAt time.Time
	return probe.Poll(ctx, func() (time.Duration, error) {
		if time.Since(settingsAt) >= settingsEvery {
			if err := f.readSettings(ctx); err != nil {
				return 0, err
			}
			settingsAt = time.Now()
		}
		began := time.Now()
		err := refresh()
		return max(snapshotEvery, restFactor*time.Since(began)), err
	})
}

func (f *follower) readSettings(ctx context.Context) error {
	var settings []watch.Setting
	notice := ""
	err := f.client.JSON(ctx, f.base.JoinPath("v1/settings"), &settings)
	if _, refused := errors.AsType[*web.StatusError](err); refused {
		notice = "No settings are shown, because " + f.explain(err)
	} else if err != nil {
		return err
	}
	f.settings.Store(&settings)
	f.settingsNotice.Store(notice)
	return nil
}

func (f *follower) reportSnapshot(ctx context.Context) error {
	f.snapshotMu.Lock()
	defer f.snapshotMu.Unlock()
	snapshot, err := f.readSnapshot(ctx)
	if err != nil {
		return err
	}
	if snapshot.At < f.lastAt { // the service was restarted, and the watch's time must go on
		f.offset.Store(int64(f.sink.Now() - snapshot.At))
	}
	f.lastAt = snapshot.At
	snapshot = shiftSnapshot(snapshot, time.Duration(f.offset.Load()))
	probe.AddNotice(&snapshot, f.eventsNotice.Load().(string))
	probe.AddNotice(&snapshot, f.settingsNotice.Load().(string))
	f.sink.Report(snapshot)
	return nil
}
