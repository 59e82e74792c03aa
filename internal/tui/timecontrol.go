package tui

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

var speeds = []float64{0.1, 0.25, 0.5, 1, 2, 5, 10, 25, 100, 1000}

func (m *model) timeController() (TimeController, error) {
	if controller, ok := m.playback.(TimeController); ok {
		return controller, nil
	}
	return nil, m.whyNoTimeControl()
}

func (m *model) whyNoTimeControl() error {
	switch m.Snapshot.Clock {
	case watch.DumpClock:
		return errors.New("a dump stands still; ( and ) go through a series")
	case watch.LiveClock:
		return errors.New("a live process only goes on; --record keeps its past")
	default:
		return errors.New("real time only goes on; C restarts on the virtual clock")
	}
}

// changePace changes the pace of a source that has yet to end.
func (m *model) changePace(change func(*Pace)) error {
	controller, err := m.timeController()
	if err != nil {
		return err
	}
	if m.Snapshot.Ending != nil {
		return errors.New("the run has ended; ( rewinds")
	}
	pace := controller.Pace()
	change(&pace)
	controller.SetPace(pace)
	return nil
}

// togglePause pauses or resumes the source or, if the source's time cannot be stopped, only the view.
func (m *model) togglePause() error {
	if m.catchUp != nil { // the run must still arrive, so the key says what the run does then
		return m.changePace(func(p *Pace) { p.Paused = !p.Paused })
	}
	_, controlsTime := m.playback.(TimeController)
	if controlsTime || m.Snapshot.Clock == watch.DumpClock { // for a dump, changePace says why it cannot be paused
		return m.changePace(func(p *Pace) { *p = Pace{Speed: p.Speed, Paused: !p.Stopped()} })
	}
	m.frozen = !m.frozen
	if m.frozen {
		m.notify(theme.Queue, "Only the view is paused: the source goes on.")
	}
	return nil
}

func (m *model) step() error {
	if err := m.changePace(func(p *Pace) { p.Paused = true }); err != nil {
		return err
	}
	m.playback.(TimeController).StepOnce()
	m.refresh()
	return nil
}

func (m *model) runToTrouble() error {
	return m.changePace(func(p *Pace) {
		p.UntilTrouble = true
		p.Seeking = false
	})
}

// changeSpeed moves up or down the list of speeds. It works after the end too, since the speed sets the seekStep.
func (m *model) changeSpeed(steps int) error {
	controller, err := m.timeController()
	if err != nil {
		return err
	}
	pace := controller.Pace()
	i := slices.Index(speeds, pace.Speed) + steps
	pace.Speed = speeds[max(0, min(i, len(speeds)-1))]
	controller.SetPace(pace)
	return nil
}

// seekStep is how far one key seeks: what would pass in five seconds at the present speed.
func (m *model) seekStep() time.Duration {
	return time.Duration(5 * float64(time.Second) * cmp.Or(m.pace().Speed, 1))
}

// destination returns the goal of the seek under way, or else now, so that seeks in quick succession add up.
func (m *model) destination() time.Duration {
	if pace := m.pace(); pace.Seeking {
		return pace.Goal
	}
	m.refresh()
	return m.Snapshot.At
}

func (m *model) seek(instant time.Duration) error {
	seeker, seeks := m.playback.(Seeker)
	if !seeks {
		return m.whyNoTimeControl()
	}
	next, err := seeker.Seek(max(instant, 0))
	if err != nil {
		return err
	}
	if next == m.playback {
		if m.catchUp != nil {
			m.refreshCatchUp()
		}
		return nil
	}
	m.playback.Close()
	m.rewindTo(next)
	m.Timeline.Follow()
	m.play()
	return nil
}

// fork opens the editor in the past: where the user has rewound to, or else at the start.
func (m *model) fork() error {
	if _, err := m.timeController(); err != nil {
		return err
	}
	if _, forks := m.playback.(Forker); !forks {
		return errors.New("this source is read-only")
	}
	if m.Snapshot.At >= m.furthest {
		if err := m.seek(0); err != nil {
			return err
		}
	}
	if err := m.changePace(func(p *Pace) { p.Paused = true }); err != nil {
		return err
	}
	if err := m.editSelected(); err != nil {
		return err
	}
	m.notify(theme.Key, "Change a setting, then esc and space: the same arrivals play out.")
	return nil
}

func (m *model) switchClock() error {
	others := map[watch.Clock]watch.Clock{watch.RealClock: watch.VirtualClock, watch.VirtualClock: watch.RealClock}
	other, known := others[m.Snapshot.Clock]
	if !known {
		return errors.New("this source has only its own clock")
	}
	return m.open(m.entry, other)
}
