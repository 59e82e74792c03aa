package tui

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// simulatedBackends leaves out any real server, given by its URL, which has no latency to set.
func (m *model) simulatedBackends() []watch.Backend {
	isReal := func(b watch.Backend) bool { return b.Latency == "" }
	return slices.DeleteFunc(slices.Clone(m.Snapshot.Backends), isReal)
}

// backend returns the path of the backend that the selected thread called last, or else of the first backend.
func (m *model) backend() (watch.Path, error) {
	simulated := m.simulatedBackends()
	if len(simulated) == 0 {
		return "", errors.New("there is no simulated backend")
	}
	lastCalled := m.Timeline.LastBackend(m.selection().Call)
	i := slices.IndexFunc(simulated, func(b watch.Backend) bool { return b.Name == lastCalled })
	return watch.BackendSection.Entry(simulated[max(i, 0)].Name), nil
}

// slowBackend at least doubles the backend's latency, and takes it well past every command's timeout.
func (m *model) slowBackend() error {
	controls, readOnly := m.controls()
	path, missing := m.backend()
	if err := cmp.Or(readOnly, missing); err != nil {
		return err
	}
	setting := settingAt(controls.Settings(), path.Key("latency"))
	current, _ := time.ParseDuration(setting.Value) // a spread of latencies counts as 0
	latency := max(5*time.Second, 2*min(current, time.Hour))
	for _, c := range m.Snapshot.Commands {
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

// healBackend restores the backend's original latency, and ends its hangs and errors.
// If none of that changes anything, it makes the backend quick.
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
		return errors.New("the backend is healthy")
	}
}
