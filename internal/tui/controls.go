package tui

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// An undo restores the settings that the user changed at one instant.
type undo struct {
	at time.Duration
	// changes put the old values back.
	changes []watch.Change
	// newValues has the values that the user's change gave the settings.
	newValues map[watch.Path]string
	// usedAt is when the user undid the change. A rewind to before that instant makes the undo available again.
	usedAt watch.Maybe[time.Duration]
}

func (u *undo) availableAt(now time.Duration) bool {
	used := u.usedAt.Known && u.usedAt.Value <= now
	return u.at <= now && !used
}

// controls returns the source's controls, or the reason why it cannot be changed.
func (s *session) controls() (watch.Controls, error) {
	controls, ok := s.playback.(watch.Controls)
	switch {
	case !ok:
		return nil, errors.New("this source is read-only")
	case s.catchUp != nil:
		return nil, errCatchingUp
	case s.Snapshot.Ending != nil:
		return nil, errors.New("the run has ended; r restarts it")
	default:
		return controls, nil
	}
}

// applyChange changes the source. If that succeeds, it shows the result at once, with a notice.
func (m *model) applyChange(notice string, change func(watch.Controls) error) error {
	controls, err := m.controls()
	if err != nil {
		return err
	}
	before := m.Snapshot.At
	if err := change(controls); err != nil {
		return err
	}
	// A change to the past drops the changes that came after it.
	m.undoable = slices.DeleteFunc(m.undoable, func(u undo) bool { return u.at > before })
	for i := range m.undoable {
		if u := &m.undoable[i]; u.availableAt(before) {
			u.usedAt.Known = false
		}
	}
	m.frozen = false
	m.furthest = 0
	m.Incidents.ForgetAfter(before)
	m.refresh()
	m.notify(theme.Good, notice)
	return nil
}

func (m *model) do(notice string, action watch.Action) error {
	return m.applyChange(notice, func(c watch.Controls) error { return c.Do(action) })
}

// set changes settings, and remembers how to undo the change.
func (m *model) set(changes ...watch.Change) error {
	if m.mustAsk() {
		return m.askBeforeSet(changes, func(m *model) error { return m.set(changes...) })
	}
	var before, after []watch.Setting
	err := m.applyChange("Set "+describe(changes), func(c watch.Controls) error {
		before = c.Settings()
		err := c.Set(changes...)
		after = c.Settings()
		return err
	})
	if err != nil {
		return err
	}
	u := undo{at: m.Snapshot.At, newValues: map[watch.Path]string{}}
	for _, change := range changes {
		old := settingAt(before, change.Path)
		u.changes = append(u.changes, watch.Change{Path: change.Path, Value: old.Value, Reset: old.Default})
		u.newValues[change.Path] = settingAt(after, change.Path).Value
	}
	m.undoable = append(m.undoable, u)
	return nil
}

// undo takes back the user's last change, except for any setting that the scenario has changed since.
func (m *model) undo() error {
	controls, err := m.controls()
	if err != nil {
		return err
	}
	last := len(m.undoable) - 1
	for last >= 0 && !m.undoable[last].availableAt(m.Snapshot.At) {
		last--
	}
	if last < 0 {
		return errors.New("no setting has been changed")
	}
	u := m.undoable[last]
	settings := controls.Settings()
	changes := slices.DeleteFunc(slices.Clone(u.changes), func(c watch.Change) bool {
		return settingAt(settings, c.Path).Value != u.newValues[c.Path]
	})
	if len(changes) == 0 {
		m.undoable[last].usedAt = watch.Known(m.Snapshot.At) // so that the next undo goes further back
		return errors.New("the run has changed it since")
	}
	err = m.applyChange("Undone: "+describe(changes), func(c watch.Controls) error { return c.Set(changes...) })
	if err != nil {
		return err
	}
	m.undoable[last].usedAt = watch.Known(m.Snapshot.At)
	return nil
}

// settingAt returns the setting with that path, or an empty default if there is no such setting.
func settingAt(settings []watch.Setting, path watch.Path) watch.Setting {
	if i := slices.IndexFunc(settings, func(s watch.Setting) bool { return s.Path == path }); i >= 0 {
		return settings[i]
	}
	return watch.Setting{Default: true}
}

func describe(changes []watch.Change) string {
	texts := make([]string, len(changes))
	for i, c := range changes {
		texts[i] = c.String()
	}
	return strings.Join(texts, ", ")
}

// messageOf says why a change was refused. It leaves out a diagnostic's position, which is
// the change that the user has just typed.
func messageOf(err error) string {
	if refusal, ok := errors.AsType[watch.Diagnostic](err); ok {
		return watch.Printable(refusal.Message)
	}
	return err.Error()
}
