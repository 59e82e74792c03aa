package playback

import (
	"context"
	"sync"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
)

// Watched is another process as the interface or a printer sees it: with findings.
type Watched struct {
	*probe.Watcher
	target   probe.Target
	recorder *record.Recorder

	playing sync.Mutex
	closed  context.Context
	close   context.CancelFunc
}

// Watch begins to record a target, if there is a recorder. Close ends the recording.
func Watch(target probe.Target, recorder *record.Recorder) *Watched {
	w := &Watched{Watcher: probe.NewWatcher(target), target: target, recorder: recorder}
	w.closed, w.close = context.WithCancel(context.Background())
	if recorder != nil {
		recorder.Begin(w.Watcher, record.Header{Name: target.Name, Watched: true}, limits.UnreadEvents.Max)
	}
	return w
}

// Follow calls onNews after each change, until that returns false or ctx is done.
func (w *Watched) Follow(ctx context.Context, onNews func() (more bool)) {
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { w.Run(ctx) })
	defer running.Wait()
	defer stop()
	for more := true; more; more = onNews() {
		select {
		case <-ctx.Done():
			return
		case <-w.Changed():
		}
		if w.recorder != nil {
			_ = w.recorder.Catch(w.Now(), true) // it keeps its own error
		}
	}
}

// Play implements tui.Playback.
func (w *Watched) Play() {
	w.playing.Lock()
	defer w.playing.Unlock()
	w.Follow(w.closed, func() bool { return true })
}

// Close implements tui.Playback. It waits, so that the target can be watched anew.
func (w *Watched) Close() {
	w.close()
	w.playing.Lock()
	defer w.playing.Unlock()
	if w.recorder != nil {
		_ = w.recorder.End(nil, nil) // the recorder keeps its own error
	}
}

// Snapshot implements watch.Source.
func (w *Watched) Snapshot() watch.Snapshot {
	s := w.Watcher.Snapshot()
	s.Findings = findings.Of(&s)
	if w.recorder != nil && w.recorder.Err() != nil {
		probe.AddNotice(&s, w.recorder.Err().Error())
	}
	return s
}

// Save implements tui.Exporter.
func (w *Watched) Save(path string, overwrite bool) error {
	return saveDraft(path, overwrite, w.Snapshot())
}

// Playback returns it with its target's controls, if that has any.
func (w *Watched) Playback() tui.Playback {
	if controls, steerable := w.target.Probe.(watch.Controls); steerable {
		return struct {
			*Watched
			watch.Controls
		}{w, controls}
	}
	return w
}
