package tui

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/field"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

var (
	errNoPool           = errors.New("select a row of a pool first")
	errProcessOwnsPools = errors.New("only the process itself may begin and end its pools")
)

// fire sends requests of the selected call's load, or else of the first load.
func (m *model) fire(count int) error {
	if len(m.Snapshot.Loads) == 0 {
		return errors.New("there is no load")
	}
	load := m.Snapshot.Loads[0].Name
	if c := m.selection().Call; c != nil && c.Origin.Load != "" {
		load = c.Origin.Load
	}
	action := watch.Action{Verb: watch.Fire, Target: load, Count: count}
	return m.do(fmt.Sprintf("Fired %d of %s", count, load), action)
}

func (m *model) interrupt() error { return m.interruptThread(m.selection().Thread) }

func (m *model) interruptThread(t *watch.Thread) error {
	if t == nil || t.State == watch.Idle {
		return errors.New("select a busy worker first")
	}
	notice := "Interrupted " + t.Name
	if t.Deaf {
		notice += ", which is deaf to it, and still " + string(t.State)
	}
	return m.do(notice, watch.Action{Verb: watch.Interrupt, Target: t.Name})
}

// cancel cancels the work of the selected call, process or worker.
func (m *model) cancel() error {
	call := m.selection().Cancel
	if call == 0 {
		return errors.New("select a call, a process or a busy worker first")
	}
	m.view().Move(&m.State, 0) // so that the selection stays on the work, and a second key cancels nothing else
	return m.applyChange(fmt.Sprint("Cancelled #", call), func(c watch.Controls) error { return c.Cancel(call) })
}

// forceBreaker moves a breaker's mode on: from auto to open, to closed, and back to auto.
// The breaker is that of the selected pool's command, or else of the first command.
func (m *model) forceBreaker() error {
	commands := slices.DeleteFunc(slices.Clone(m.Snapshot.Commands), func(c watch.Command) bool {
		return !c.HasBreaker()
	})
	if len(commands) == 0 {
		return errors.New("no command has a breaker")
	}
	pool := m.selection().Pool
	i := slices.IndexFunc(commands, func(c watch.Command) bool { return pool != nil && c.Pool == pool.Name })
	command := commands[max(i, 0)]
	var mode string
	switch command.Breaker {
	case watch.BreakerForcedOpen:
		mode = "closed"
	case watch.BreakerForcedClosed:
		mode = "auto"
	default:
		mode = "open"
	}
	return m.set(watch.Change{Path: watch.CommandSection.Entry(command.Name).Key("breaker.mode"), Value: mode})
}

// selectedPoolName names the selected pool, if it can be changed and does not stand for a loader or a command.
func (m *model) selectedPoolName() (name string, _ error) {
	if _, err := m.controls(); err != nil {
		return "", err
	}
	if p := m.poolToChange(); p != nil && !strings.Contains(p.Name, ".") {
		return p.Name, nil
	}
	return "", errNoPool
}

func (m *model) purge() error {
	pool, err := m.selectedPoolName()
	if err != nil {
		return err
	}
	purge := func(m *model) error {
		return m.do("Purged the cancelled tasks from the queue of "+pool, watch.Action{Verb: watch.Purge, Target: pool})
	}
	if m.mustAsk() {
		m.askBeforePurge(pool, purge)
		return nil
	}
	return purge(m)
}

func (m *model) askShutdown() error {
	if m.external() && changeable(m) {
		return errProcessOwnsPools
	}
	pool, err := m.selectedPoolName()
	if err != nil {
		return err
	}
	question := "Shut " + pool + " down? y: finish its work  i: interrupt it  n: no "
	m.overlay = newChoice(question, "yi", func(m *model, letter string) error {
		verb := map[string]watch.Verb{"y": watch.Shutdown, "i": watch.ShutdownNow}[letter]
		return m.do("Shut "+pool+" down", watch.Action{Verb: verb, Target: pool})
	})
	return nil
}

func (m *model) askPool() error {
	if m.external() && changeable(m) {
		return errProcessOwnsPools
	}
	if _, err := m.controls(); err != nil {
		return err
	}
	m.overlay = newPrompt("New pool, as NAME or NAME KIND: ", "", func(m *model, text string) error {
		name, kind, _ := strings.Cut(strings.TrimSpace(text), " ")
		add := watch.Action{Verb: watch.AddPool, Target: name, Kind: cmp.Or(watch.PoolKind(kind), watch.JDKKind)}
		if err := m.do("Added the pool "+name, add); err != nil {
			return errors.New(messageOf(err))
		}
		_, err := m.edit(watch.PoolSection.Entry(name).Key(""))
		return err
	})
	return nil
}

func (m *model) askSave() error {
	saver, saves := m.playback.(Saver)
	if !saves {
		return errors.New("this source is not a run of a scenario")
	}
	save := func(path string, overwrite bool) error {
		err := saver.Save(path, overwrite)
		if err == nil {
			m.notify(theme.Good, "Saved "+path+"; pooltop run opens it.")
		}
		return err
	}
	question := "Save as: "
	name := filepath.Base(m.entry.Name) + "-edited.yaml"
	if m.external() {
		question = "Draft a scenario as: "
		name = "drafted.yaml"
	}
	p := newPrompt(question, name, func(m *model, path string) error {
		err := save(path, false)
		if errors.Is(err, fs.ErrExist) {
			overwrite := func(*model, string) error { return save(path, true) }
			m.overlay = newChoice(path+" exists. Overwrite it? y or n ", "y", overwrite)
			return nil
		}
		return err
	})
	p.field = field.Suggest(name)
	m.overlay = p
	return nil
}
