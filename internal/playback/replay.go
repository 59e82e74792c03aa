package playback

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
)

// leadIn is how much is played before the instant sought, to fill the timeline and the charts.
const leadIn = time.Minute

// replay is the playback of a recording. It is a tui.TimeController.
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
	r.fastForward(recording.Start, r.Pace())
	return r
}

func replayFrom(recording *record.Recording, instant time.Duration) *replay {
	r := &replay{Replay: recording.ReplayFrom(instant), recording: recording}
	if recording.Watched {
		r.ending = &watch.Ending{Verdict: "The recording ends here."}
	} else {
		r.ending = endingOf(recording.Report(), recording.Limit, false)
	}
	r.pacer = newPacer(r.Replay)
	r.closed, r.close = context.WithCancel(context.Background())
	return r
}

func (r *replay) Play() { r.play(r.closed, func() bool { return false }) }

func (r *replay) Close() { r.close() }

func (r *replay) Snapshot() watch.Snapshot {
	s, age := r.State()
	s.Ending = nil
	if r.Ended() {
		s.Ending = r.ending
	}
	if !s.Has().Calls && r.recording.HasEverySample() {
		judgeOldSample(&s, age)
	} else {
		findings.Judge(&s)
	}
	if !r.recording.Watched {
		s.Findings = withAdviceOf(r.recording.Report().Findings, s.Findings)
	}
	s.Clock = watch.ReplayClock
	s.Length = watch.Known(r.recording.Length)
	s.Notice = cmp.Or(r.recording.Truncated, s.Notice)
	return s
}

// judgeOldSample sets the findings of a sample that is shown some time after it was taken. Nobody knows what its
// threads did in that time, so it does not count as time in one place.
func judgeOldSample(s *watch.Snapshot, age time.Duration) {
	s.At -= age
	findings.Judge(s)
	s.At += age
	s.Pools = slices.Clone(s.Pools)
	for i := range s.Pools {
		workers := slices.Clone(s.Pools[i].Workers)
		for j := range workers {
			workers[j].Since += age
		}
		s.Pools[i].Workers = workers
	}
}

// Chapters implements tui.Chaptered.
func (r *replay) Chapters() []time.Duration { return r.recording.Chapters() }

// Note implements tui.Annotator.
func (r *replay) Note(at time.Duration, text string) (recording string, err error) {
	return r.recording.Note(at, text)
}

// Seek implements tui.TimeController.
func (r *replay) Seek(instant time.Duration) (tui.Playback, error) {
	next := r
	if now := r.Now(); instant < now || instant > now+leadIn {
		next = replayFrom(r.recording, min(instant, r.recording.Length)-leadIn)
	}
	next.fastForward(instant, r.Pace())
	return next, nil
}
