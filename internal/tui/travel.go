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

func (m *model) traveller() (TimeController, error) {
	if traveller, travels := m.playback.(TimeController); travels {
		return traveller, nil
	}
	return nil, m.whyNotTravel()
}

func (m *model) whyNotTravel() error {
	switch m.snapshot.Clock {
	case watch.DumpClock:
		return errors.New("a dump stands still; ( and ) go through a series")
	case watch.LiveClock:
		return errors.New("a live process only goes on; --record keeps its past")
	default:
		return errors.New("real time only goes on; C restarts on the virtual clock")
	}
}

// repace changes the pace of a source that has yet to end.
func (m *model) repace(change func(*Pace)) error {
	traveller, err := m.traveller()
	if err != nil {
		return err
	}
	if m.snapshot.Ending != nil {
		return errors.New("it has ended; ( rewinds")
	}
	pace := traveller.Pace()
	change(&pace)
	traveller.SetPace(pace)
	return nil
}

func (m *model) togglePause() error {
	if _, err := m.traveller(); err == nil || m.snapshot.Clock == watch.DumpClock {
		return m.repace(func(p *Pace) { *p = Pace{Speed: p.Speed, Paused: !p.Paused || p.Seeking || p.UntilTrouble} })
	}
	if m.frozen = !m.frozen; m.frozen {
		m.tell(theme.Queue, "Only the view is paused: the source goes on.")
	}
	return nil
}

func (m *model) step() error {
	if err := m.repace(func(p *Pace) { p.Paused = true }); err != nil {
		return err
	}
	m.playback.(TimeController).StepOnce()
	m.refresh()
	return nil
}

func (m *model) runToTrouble() error {
	return m.repace(func(p *Pace) { p.UntilTrouble, p.Seeking = true, false })
}

func (m *model) changeSpeed(notches int) error {
	return m.repace(func(p *Pace) { p.Speed = speeds[max(0, min(slices.Index(speeds, p.Speed)+notches, len(speeds)-1))] })
}

// stride is how far one key seeks: five seconds' watching, at the speed of the moment.
func (m *model) stride() time.Duration {
	return time.Duration(5 * float64(time.Second) * cmp.Or(m.pace().Speed, 1))
}

// destination is where the last seek leads, so that quick ones add up.
func (m *model) destination() time.Duration {
	if pace := m.pace(); pace.Seeking {
		return pace.Goal
	}
	m.refresh()
	return m.snapshot.At
}

func (m *model) seek(instant time.Duration) error {
	seeker, seeks := m.playback.(Seeker)
	if !seeks {
		return m.whyNotTravel()
	}
	next, err := seeker.Seek(max(instant, 0))
	if err != nil || next == m.playback {
		return err
	}
	m.playback.Close()
	m.follow(next)
	m.timeline.Follow()
	m.play()
	return nil
}

// fork opens the editor in the past: where the user has rewound to, or else at the start.
func (m *model) fork() error {
	if _, err := m.traveller(); err != nil {
		return err
	}
	if _, forks := m.playback.(Forker); !forks {
		return errors.New("this source is read-only")
	}
	if m.snapshot.At >= m.furthest {
		if err := m.seek(0); err != nil {
			return err
		}
	}
	if err := cmp.Or(m.repace(func(p *Pace) { p.Paused = true }), m.editSelected()); err != nil {
		return err
	}
	m.tell(theme.Key, "Change a setting, then esc and space: the same arrivals play out.")
	return nil
}

func (m *model) switchClock() error {
	others := map[watch.Clock]watch.Clock{watch.RealClock: watch.VirtualClock, watch.VirtualClock: watch.RealClock}
	other, known := others[m.snapshot.Clock]
	if !known {
		return errors.New("this source has only its own")
	}
	return m.open(m.entry, other)
}
