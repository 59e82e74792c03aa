package playback

import (
	"cmp"
	"context"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
)

// leadIn is how much is played before the instant sought, to fill the timeline and the charts.
const leadIn = time.Minute

type replay struct {
	*pacer
	*record.Replay
	recording *record.Recording
	ending    *watch.Ending
	closed    context.Context
	close     context.CancelFunc
}

// Replay opens a recording for the interface.
func Replay(recording *record.Recording) tui.Playback {
	r := replayFrom(recording, 0)
	r.hurry(recording.Start, r.Pace())
	return r
}

func replayFrom(recording *record.Recording, instant time.Duration) *replay {
	r := &replay{Replay: recording.ReplayFrom(instant), recording: recording, ending: &watch.Ending{Verdict: "The recording ends here."}}
	if !recording.Watched {
		r.ending = endingOf(recording.Report(), recording.Limit)
	}
	r.pacer = newPacer(r.Replay)
	r.closed, r.close = context.WithCancel(context.Background())
	return r
}

func (r *replay) Play()  { r.play(r.closed, func() bool { return false }) }
func (r *replay) Close() { r.close() }

func (r *replay) Snapshot() watch.Snapshot {
	s := r.Replay.Snapshot()
	if s.Ending = nil; r.Ended() {
		s.Ending = r.ending
	}
	s.Clock, s.Length, s.Notice, s.Findings = watch.ReplayClock, watch.Known(r.recording.Length), cmp.Or(r.recording.Cut, s.Notice), findings.Of(&s)
	return s
}

// Seek implements tui.Traveller.
func (r *replay) Seek(instant time.Duration) (tui.Playback, error) {
	next := r
	if now := r.Now(); instant < now || instant > now+leadIn {
		next = replayFrom(r.recording, min(instant, r.recording.Length)-leadIn)
	}
	next.hurry(instant, r.Pace())
	return next, nil
}
