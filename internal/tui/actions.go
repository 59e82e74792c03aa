package tui

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

var errNoPool = errors.New("select a row of a pool first")

// fire uses the load of the selected thread's request, or else the first.
func (m *model) fire(count int) error {
	if len(m.snapshot.Loads) == 0 {
		return errors.New("there is no load")
	}
	load := m.snapshot.Loads[0].Name
	if c := m.selectedCall(); c != nil && c.Origin.Load != "" {
		load = c.Origin.Load
	}
	return m.do(fmt.Sprintf("Fired %d of %s", count, load), watch.Action{Verb: watch.Fire, Target: load, Count: count})
}

// backend returns the path of the one that the selected thread called last, or else of
// the first that is not the user's own.
func (m *model) backend() (watch.Path, error) {
	modelled := slices.DeleteFunc(slices.Clone(m.snapshot.Backends), func(b watch.Backend) bool { return b.Latency == "" })
	if len(modelled) == 0 {
		return "", errors.New("there is no built-in one")
	}
	i := slices.IndexFunc(modelled, func(b watch.Backend) bool { return b.Name == m.timeline.LastBackend(m.selectedCall()) })
	return watch.BackendSection.Entry(modelled[max(i, 0)].Name), nil
}

func (m *model) slowBackend() error {
	controls, readOnly := m.controls()
	path, missing := m.backend()
	if err := cmp.Or(readOnly, missing); err != nil {
		return err
	}
	now, _ := time.ParseDuration(settingAt(controls.Settings(), path.Key("latency")).Value) // a spread counts as quick
	latency := max(5*time.Second, 2*min(now, time.Hour))
	for _, c := range m.snapshot.Commands {
		if c.Timeout.Value < time.Hour {
			latency = max(latency, 3*c.Timeout.Value)
		}
	}
	return m.set(watch.Change{Path: path.Key("latency"), Value: latency.String()})
}

func (m *model) hangBackend() error {
	path, err := m.backend()
	if err != nil {
		return err
	}
	return m.set(watch.Change{Path: path.Key("hangs"), Value: "100%"})
}

// healBackend goes back to the latency that it began with or, if it has that and
// nothing else is wrong, makes it quick.
func (m *model) healBackend() error {
	controls, readOnly := m.controls()
	path, missing := m.backend()
	if err := cmp.Or(readOnly, missing); err != nil {
		return err
	}
	const quick = "100ms"
	now := controls.Settings()
	changes := slices.DeleteFunc([]watch.Change{
		{Path: path.Key("latency"), Value: settingAt(m.original, path.Key("latency")).Value},
		{Path: path.Key("hangs"), Value: "0%"}, {Path: path.Key("errors"), Value: "0%"},
	}, func(c watch.Change) bool {
		value := settingAt(now, c.Path).Value
		return value == c.Value || value == quick
	})
	switch {
	case len(changes) > 0:
		return m.set(changes...)
	case settingAt(now, path.Key("latency")).Value != quick:
		return m.set(watch.Change{Path: path.Key("latency"), Value: quick})
	default:
		return errors.New("it is well")
	}
}

func (m *model) interrupt() error { return m.interruptThread(m.selectedThread()) }

func (m *model) interruptThread(t *watch.Thread) error {
	if t == nil || t.State == watch.Idle {
		return errors.New("select a busy one first")
	}
	told := "Interrupted " + t.Name
	if t.Deaf {
		told += ", which is deaf to it, and still " + string(t.State)
	}
	return m.do(told, watch.Action{Verb: watch.Interrupt, Target: t.Name})
}

func (m *model) cancel() error {
	var call int64
	calls, listed := m.view().(*callsTab)
	switch p, t := m.processes.current(), m.timeline.Thread(); {
	case listed:
		call = calls.selected
	case m.processes.focused && p != nil:
		call, m.processes.picked = p.Call, true
	case t != nil:
		call = t.Call
	}
	if call == 0 {
		return errors.New("select a call, a process or a busy worker first")
	}
	return m.steer(fmt.Sprint("Cancelled #", call), func(c watch.Controls) error { return c.Cancel(call) })
}

// forceBreaker goes from as it is to open, to closed, and to auto.
func (m *model) forceBreaker() error {
	commands, pool := m.snapshot.Commands, m.selectedPool()
	if len(commands) == 0 {
		return errors.New("there is no command")
	}
	c := commands[max(0, slices.IndexFunc(commands, func(c watch.Command) bool { return pool != nil && c.Pool == pool.Name }))]
	next := map[watch.BreakerState]string{watch.BreakerForcedOpen: "closed", watch.BreakerForcedClosed: "auto"}[c.Breaker]
	return m.set(watch.Change{Path: watch.CommandSection.Entry(c.Name).Key("breaker.mode"), Value: cmp.Or(next, "open")})
}

// ownPool is the selected pool, if it is one that a scenario names.
func (m *model) ownPool() (name string, _ error) {
	if _, err := m.controls(); err != nil {
		return "", err
	}
	if p := m.selectedPool(); p != nil && !strings.Contains(p.Name, ".") {
		return p.Name, nil
	}
	return "", errNoPool
}

func (m *model) purge() error {
	pool, err := m.ownPool()
	if err != nil {
		return err
	}
	return m.do("Purged the cancelled tasks from the queue of "+pool, watch.Action{Verb: watch.Purge, Target: pool})
}

func (m *model) askShutdown() error {
	pool, err := m.ownPool()
	if err != nil {
		return err
	}
	m.overlay = newChoice("Shut "+pool+" down? y: finish its work  i: interrupt it  n: no ", "yi", func(m *model, letter string) error {
		verb := map[string]watch.Verb{"y": watch.Shutdown, "i": watch.ShutdownNow}[letter]
		return m.do("Shut "+pool+" down", watch.Action{Verb: verb, Target: pool})
	})
	return nil
}

func (m *model) askPool() error {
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
	exporter, saves := m.playback.(Exporter)
	if !saves {
		return errors.New("this source is not a run of one")
	}
	save := func(path string, overwrite bool) error {
		err := exporter.Save(path, overwrite)
		if err == nil {
			m.tell(theme.Good, "Saved "+path+"; pooltop run opens it.")
		}
		return err
	}
	question, name := "Save as: ", filepath.Base(m.entry.Name)+"-edited.yaml"
	if m.outside() {
		question, name = "Draft a scenario as: ", "drafted.yaml"
	}
	p := newPrompt(question, name, func(m *model, path string) error {
		err := save(path, false)
		if errors.Is(err, fs.ErrExist) {
			m.overlay, err = newChoice(path+" exists. Overwrite it? y or n ", "y", func(*model, string) error { return save(path, true) }), nil
		}
		return err
	})
	m.overlay, p.field.offered = p, true
	return nil
}
