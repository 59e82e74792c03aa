package tui

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// An undo is what puts back the settings that were changed at an instant.
type undo struct {
	at      time.Duration
	changes []watch.Change
	// made has the values that they were given, by path.
	made map[watch.Path]string
	// used is when it was, which a rewind takes back.
	used watch.Maybe[time.Duration]
}

func (u *undo) open(now time.Duration) bool {
	return u.at <= now && (!u.used.Known || u.used.Value > now)
}

func (s *session) controls() (watch.Controls, error) {
	controls, steerable := s.playback.(watch.Controls)
	switch {
	case !steerable:
		return nil, errors.New("this source is read-only")
	case s.snapshot.Ending != nil:
		return nil, errors.New("the run has ended; r restarts it")
	default:
		return controls, nil
	}
}

// steer changes the source, and shows the result at once.
func (m *model) steer(told string, change func(watch.Controls) error) error {
	controls, err := m.controls()
	if err != nil {
		return err
	}
	before := m.snapshot.At
	if err := change(controls); err != nil {
		return err
	}
	// A change to the past drops those that came after it.
	m.undoable = slices.DeleteFunc(m.undoable, func(u undo) bool { return u.at > before })
	for i := range m.undoable {
		if u := &m.undoable[i]; u.open(before) {
			u.used.Known = false
		}
	}
	m.frozen, m.furthest = false, 0
	m.refresh()
	m.tell(theme.Good, told)
	return nil
}

func (m *model) do(told string, action watch.Action) error {
	return m.steer(told, func(c watch.Controls) error { return c.Do(action) })
}

// set changes settings so that it can be undone.
func (m *model) set(changes ...watch.Change) error {
	u := undo{made: map[watch.Path]string{}}
	err := m.steer("Set "+describe(changes), func(c watch.Controls) error {
		before, err := c.Settings(), c.Set(changes...)
		after := c.Settings()
		for _, change := range changes {
			old := settingAt(before, change.Path)
			u.changes = append(u.changes, watch.Change{Path: change.Path, Value: old.Value, Reset: old.Default})
			u.made[change.Path] = settingAt(after, change.Path).Value
		}
		return err
	})
	if u.at = m.snapshot.At; err == nil {
		m.undoable = append(m.undoable, u)
	}
	return err
}

func (m *model) undo() error {
	controls, err := m.controls()
	if err != nil {
		return err
	}
	last := len(m.undoable) - 1
	for last >= 0 && !m.undoable[last].open(m.snapshot.At) {
		last--
	}
	if last < 0 {
		return errors.New("none has been changed")
	}
	u, now := m.undoable[last], controls.Settings()
	changes := slices.DeleteFunc(slices.Clone(u.changes), func(c watch.Change) bool { return settingAt(now, c.Path).Value != u.made[c.Path] })
	if len(changes) == 0 {
		err = errors.New("the run has changed it since")
	} else if err = m.steer("Undone: "+describe(changes), func(c watch.Controls) error { return c.Set(changes...) }); err != nil {
		return err
	}
	m.undoable[last].used = watch.Known(m.snapshot.At)
	return err
}

func settingAt(settings []watch.Setting, path watch.Path) watch.Setting {
	if i := slices.IndexFunc(settings, func(s watch.Setting) bool { return s.Path == path }); i >= 0 {
		return settings[i]
	}
	return watch.Setting{Default: true}
}

func describe(changes []watch.Change) string {
	told := make([]string, len(changes))
	for i, c := range changes {
		told[i] = c.String()
	}
	return strings.Join(told, ", ")
}

// messageOf says why a change was refused. It leaves out a diagnostic's position, which is
// the change that the user has just typed.
func messageOf(err error) string {
	if refusal, ok := errors.AsType[watch.Diagnostic](err); ok {
		return watch.Printable(refusal.Message)
	}
	return err.Error()
}
