package playback

import (
	"context"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// lineupPlayback is a lineup in the interface, on the real clock. Each run has a goroutine that steps it.
type lineupPlayback struct {
	*lineupRun
	launcher *Launcher

	driving sync.Mutex // held while the runs are being stepped
	closed  context.Context
	close   context.CancelFunc
	// leftEarly is true if the playback was closed before every run had ended.
	leftEarly bool
}

// OpenLineup starts every run of a lineup. On the virtual clock its playback is a tui.TimeController.
// The runs are neither recorded nor given to OnRun.
func (l *Launcher) OpenLineup(lineup *scenarios.Lineup, options scenarios.Options) (tui.Playback, error) {
	runs, err := startLineup(lineup, options)
	if err != nil {
		return nil, err
	}
	p := &lineupPlayback{lineupRun: runs, launcher: l}
	p.closed, p.close = context.WithCancel(context.Background())
	l.currentLineup.Store(p)
	if options.Virtual {
		return &simulatedLineup{p, newPacer(runs)}, nil
	}
	return p, nil
}

func (p *lineupPlayback) Play() {
	p.driving.Lock()
	defer p.driving.Unlock()
	var running sync.WaitGroup
	for _, m := range p.members {
		running.Go(func() { _ = Observe(m).FinishInRealTime(p.closed) }) // only an observer can fail
	}
	running.Wait()
}

func (p *lineupPlayback) Close() {
	p.close()
	p.driving.Lock()
	defer p.driving.Unlock()
	p.leftEarly = p.leftEarly || !p.Ended()
	p.stop()
}

// outcomes returns those of all the runs, if all have ended by themselves.
func (p *lineupPlayback) outcomes() (all []Outcome) {
	if p.leftEarly || !p.Ended() {
		return nil
	}
	for _, m := range p.members {
		all = append(all, m.outcome())
	}
	return all
}

func (p *lineupPlayback) Snapshot() watch.Snapshot {
	s := p.lineupRun.Snapshot()
	s.Footprint = p.launcher.Footprint()
	if p.launcher.Recordings != nil {
		s.Notice = "These runs are not recorded: a recording holds one run."
	}
	return s
}

// Seek implements tui.Seeker, as a single run in real time does.
func (p *lineupPlayback) Seek(instant time.Duration) (tui.Playback, error) {
	switch {
	case !p.Ended():
		return nil, errRealTime
	case instant >= p.Now():
		return p, nil
	}
	return p.rewind(instant, 1)
}

// rewind starts the runs again on the virtual clock, to pause at the instant.
func (p *lineupPlayback) rewind(instant time.Duration, speed float64) (tui.Playback, error) {
	options := p.options
	options.Virtual = true
	again, err := p.launcher.OpenLineup(p.Lineup, options)
	if err != nil {
		return nil, err
	}
	again.(*simulatedLineup).fastForward(instant, tui.Pace{Speed: speed, Paused: true})
	return again, nil
}

// simulatedLineup is a lineup in the interface, on the virtual clock.
type simulatedLineup struct {
	*lineupPlayback
	*pacer
}

func (s *simulatedLineup) Play() {
	s.driving.Lock()
	defer s.driving.Unlock()
	s.play(s.closed, func() bool { return false })
}

// Seek implements tui.TimeController.
func (s *simulatedLineup) Seek(instant time.Duration) (tui.Playback, error) {
	if instant < s.Now() {
		return s.rewind(instant, s.Pace().Speed)
	}
	if !s.Ended() {
		s.fastForward(instant, s.Pace())
	}
	return s, nil
}
