package export_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/export"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

func sourceOf(t testing.TB, nameOrYAML string) film.Source {
	t.Helper()
	data, err := scenarios.Builtin(nameOrYAML)
	if err != nil {
		data = []byte(nameOrYAML)
	}
	s, err := scenarios.Parse("test", data)
	if err != nil {
		t.Fatal(err)
	}
	return film.Source{
		Footage:  playback.ScenarioFootage(s, scenarios.Options{}),
		Name:     s.Name(),
		About:    s.About(),
		Story:    s.Story(),
		Expected: s.Duration(),
		Command:  "pooltop run " + s.Name(),
	}
}

// exported returns the path of an export, and its contents.
func exported(t testing.TB, source film.Source, extension string, options export.Options) (path, contents string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "out"+extension)
	if _, err := export.Write(t.Context(), path, source, options); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, string(data)
}

func at(instant time.Duration) export.Options {
	return export.Options{From: instant, To: watch.Known(instant)}
}

func mustHave(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.2000s", part, text)
		}
	}
}

// hostile is markup in each of the forms. harmless is how it must show.
const (
	markup   = "</script><img src=x onerror=alert(1)>``` [a](b) **c** _d_ &lt; ]]> http://e.test f@g.test "
	hostile  = markup + "\x1b]0;h\a\x1b[2J\n# i\u202e"
	harmless = markup + `\x1b]0;h\a\x1b[2J\n# i\u202e`
)

// hostileScenario has an orphan, and hostile text wherever a scenario may have it.
func hostileScenario(t *testing.T) film.Source {
	t.Helper()
	quoted, _ := json.Marshal(hostile)
	source := sourceOf(t, fmt.Sprintf(`
version: 1
about: %[1]s
story: %[1]s
backends: {data: {latency: 2s}}
pools: {p: {kind: hystrix, core: 1}}
commands: {c: {pool: p, timeout: 1s}}
loads: {main: {at: [0s], do: [{command: c, do: [{http: data}], fallback: []}]}}
changes: [{at: 500ms, say: %[1]s}]
`, quoted))
	source.Name, source.Command, source.Edited = hostile, hostile, hostile
	return source
}

// hostileProcess has hostile text wherever a watched process may have it.
func hostileProcess(*testing.T) film.Source {
	var tape tui.Tape
	for second := range time.Duration(3) {
		worker := watch.Thread{ThreadRef: watch.ThreadRef{ID: 1, Name: hostile}, State: watch.Reading, Stack: 1}
		tape = append(tape, tui.Take{Snapshot: watch.Snapshot{
			Name:         hostile,
			Clock:        watch.LiveClock,
			At:           second * time.Second,
			Capabilities: &watch.Capabilities{Stacks: true},
			Pools:        []watch.Pool{{Name: hostile, Max: watch.Known(1), Workers: []watch.Thread{worker}}},
			Stacks:       []watch.Stack{{Frames: []watch.Frame{{Function: hostile, Location: hostile}}}},
			Notice:       hostile,
			Findings: []watch.Finding{{
				ID: hostile, Subject: watch.Subject{Name: hostile}, Members: []string{hostile},
				Why: hostile, Cause: hostile, Fix: "1. " + hostile, Certainty: hostile, Confirm: hostile,
				Fixes: []watch.TriedFix{{Changes: []watch.Change{{Path: hostile, Value: hostile}}, Effect: hostile}},
			}},
		}})
	}
	return film.Source{Footage: tape.Footage(), Name: hostile, Command: hostile}
}

var hostileSources = map[string]func(*testing.T) film.Source{"scenario": hostileScenario, "process": hostileProcess}
