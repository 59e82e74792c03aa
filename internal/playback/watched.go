package playback

import (
	"context"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
)

// Watched is another process as the interface or a printer sees it, with findings in its snapshots.
type Watched struct {
	*probe.Watcher
	target   probe.Target
	recorder *record.Recorder

	playing sync.Mutex
	closed  context.Context
	close   context.CancelFunc
}

// Watch returns a source for a target, which Follow or Play then samples. The recorder may be nil.
// The caller must call Close.
func Watch(target probe.Target, recorder *record.Recorder) *Watched {
	w := &Watched{Watcher: probe.NewWatcher(target), target: target, recorder: recorder}
	w.closed, w.close = context.WithCancel(context.Background())
	if recorder != nil {
		recorder.Begin(w.Watcher, record.Header{Name: target.Name, Watched: true}, limits.UnreadEvents.Max)
	}
	return w
}

// Follow samples the target, and calls onChange after each change, until onChange returns false or ctx is done.
func (w *Watched) Follow(ctx context.Context, onChange func() (more bool)) {
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { w.Run(ctx) })
	defer running.Wait()
	defer stop()
	// The recorder passes over a sample that comes soon after another, and the next sample may be minutes away.
	var sampleHasStood <-chan time.Time
	for more := true; more; {
		select {
		case <-ctx.Done():
			return
		case <-sampleHasStood:
			w.record()
		case <-w.Changed():
			w.record()
			sampleHasStood = time.After(record.MaxSnapshotGap)
			more = onChange()
		}
	}
}

func (w *Watched) record() {
	if w.recorder != nil {
		_ = w.recorder.Poll(w.Now(), true) // the recorder keeps its own error
	}
}

// Play implements tui.Playback.
func (w *Watched) Play() {
	w.playing.Lock()
	defer w.playing.Unlock()
	w.Follow(w.closed, func() bool { return true })
}

// Close implements tui.Playback. It waits for Play to return, so that the target can be watched anew.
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
	findings.Judge(&s)
	w.dropAbsentSettings(s.Findings)
	if w.recorder != nil && w.recorder.Err() != nil {
		probe.AddNotice(&s, w.recorder.Err().Error())
	}
	return s
}

// dropAbsentSettings keeps findings from suggesting a setting that the target lacks, as most pools of a JVM do.
func (w *Watched) dropAbsentSettings(found []watch.Finding) {
	controls, ok := w.target.Probe.(watch.Controls)
	if !ok || len(found) == 0 {
		return
	}
	settings := controls.Settings()
	for i := range found {
		if _, exists := findSetting(settings, found[i].Setting); !exists {
			found[i].Setting = ""
			found[i].Try = ""
		}
	}
}

// Note implements tui.Annotator.
func (w *Watched) Note(at time.Duration, text string) (recording string, err error) {
	if w.recorder == nil {
		return "", nil
	}
	return w.recorder.Note(at, text)
}

// Save implements tui.Saver.
func (w *Watched) Save(path string, overwrite bool) error {
	return saveDraft(path, overwrite, w.Snapshot())
}

// Playback returns w for the interface, which may change the target through controls. With nil controls, the result
// is read-only. Otherwise it is a watch.Controls, and also a tui.AgentHost if the target's probe is.
func (w *Watched) Playback(controls watch.Controls) tui.Playback {
	host, isHost := w.target.Probe.(tui.AgentHost)
	switch {
	case controls == nil:
		return w
	case isHost:
		return struct {
			*Watched
			watch.Controls
			tui.AgentHost
		}{w, controls, host}
	default:
		return struct {
			*Watched
			watch.Controls
		}{w, controls}
	}
}
