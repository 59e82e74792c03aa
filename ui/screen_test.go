package ui

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/scenarios"
)

var update = flag.Bool("update", false, "rewrite the golden screens")

// A stepped playback moves only when a test moves it.
type stepped struct{ *scenarios.Run }

func (stepped) Play()    {}
func (s stepped) Close() { s.Stop() }

func (s stepped) Snapshot() watch.Snapshot {
	snapshot := s.Run.Snapshot()
	snapshot.Findings = findings.Of(&snapshot)
	return snapshot
}

// A screen is the interface as Bubble Tea drives it, on the virtual clock.
type screen struct {
	testing.TB
	*model
}

// open takes the names of built-in scenarios, or YAML.
func open(t testing.TB, width, height int, namesOrYAML ...string) screen {
	t.Helper()
	var entries []Entry
	for _, each := range namesOrYAML {
		data, err := scenarios.Source(each)
		if err != nil {
			data = []byte(each)
		}
		s, err := scenarios.Parse("test", data)
		if err != nil {
			t.Fatal(err)
		}
		entries = append(entries, Entry{Name: s.Name(), About: s.About(), Story: s.Story(), Open: func() (Playback, error) {
			run, err := s.Start(scenarios.Options{Virtual: true})
			return stepped{run}, err
		}})
	}
	m, err := newModel(entries)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { m.close() })
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return screen{t, m}
}

func (s screen) playTo(instant time.Duration) screen {
	run := s.playback.(stepped)
	for s.snapshot.At < instant && s.snapshot.Ending == nil {
		for limit, more := s.snapshot.At+refreshEvery, true; more; {
			more = run.Step(s.Context(), limit)
		}
		s.Update(tickMsg{})
		s.View()
	}
	return s
}

var namedKeys = map[string]tea.KeyType{"enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab, "pgdown": tea.KeyPgDown}

func (s screen) keys(keys string) screen {
	for name := range strings.FieldsSeq(keys) {
		pressed := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
		if named, found := namedKeys[name]; found {
			pressed = tea.KeyMsg{Type: named}
		}
		s.Update(pressed)
	}
	return s
}

func (s screen) shows(texts ...string) screen {
	s.Helper()
	for _, text := range texts {
		if frame := s.View(); !strings.Contains(frame, text) {
			s.Errorf("the screen lacks %q:\n%s", text, frame)
		}
	}
	return s
}

func (s screen) fits() {
	s.Helper()
	lines := strings.Split(s.View(), "\n")
	for _, line := range lines {
		if len(lines) > max(s.height, 1) || ansi.StringWidth(line) > s.width {
			s.Fatalf("the frame is larger than %dx%d:\n%s", s.width, s.height, s.View())
		}
	}
}

func TestGoldenScreens(t *testing.T) {
	for _, test := range []struct {
		scenario      string
		width, height int
		at            time.Duration
		keys          string
	}{
		{"hystrix-timeout", 80, 24, 4 * time.Second, ""},
		{"orphan-pileup", 80, 24, 8 * time.Second, ""},
		{"orphan-pileup", 120, 36, 8 * time.Second, ""},
		{"orphan-pileup", 50, 8, 8 * time.Second, ""},
		{"slow-http", 120, 36, 7 * time.Second, ""},
		{"queue-exhaustion", 80, 24, 5500 * time.Millisecond, ""},
		{"tenant-context", 120, 36, 4500 * time.Millisecond, ""},
		{"borrow-vs-queue", 80, 24, 3900 * time.Millisecond, ""},
		{"spring-async", 80, 24, 6 * time.Second, ""},
		{"queue-loader", 80, 24, 5 * time.Second, ""},
		{"process-pool", 120, 36, 6500 * time.Millisecond, ""},
		{"process-remote", 80, 24, 5 * time.Second, ""},
		{"nested-deadlock", 80, 24, 6 * time.Second, "?"},
	} {
		name := fmt.Sprintf("%s-%dx%d.txt", test.scenario, test.width, test.height)
		t.Run(name, func(t *testing.T) {
			file := filepath.Join("testdata", name)
			got := open(t, test.width, test.height, test.scenario).playTo(test.at).keys(test.keys).View() + "\n"
			if *update {
				if err := os.WriteFile(file, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if want, err := os.ReadFile(file); got != string(want) {
				t.Errorf("got:\n%s\nwant (%v):\n%s", got, err, want)
			}
		})
	}
}

func TestEveryViewFitsEverySize(t *testing.T) {
	for _, name := range scenarios.Names() {
		s := open(t, 80, 24, name).playTo(4 * time.Second)
		for _, keys := range []string{"", "G + +", "tab c", "pgdown - - - - - - - -", "?", "esc p"} {
			s.keys(keys)
			for _, width := range []int{0, 1, 20, 59, 60, 80, 120, 200} {
				for _, height := range []int{0, 1, 4, 5, 12, 16, 24, 60} {
					s.Update(tea.WindowSizeMsg{Width: width, Height: height})
					s.fits()
				}
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	s := open(t, 100, 30, `
name: "\e]0;title\a"
story: "\e[2J"
pools: {"注文\e[31m": {core: 2}}
loads: {"a\nb": {rate: 5/s, do: [{submit: "注文\e[31m", wait: 1s, do: [sleep: 1s, fail: "\e[5m"]}]}}`).playTo(3 * time.Second)
	s.shows(`注文\x1b[31m`)
	for _, keys := range []string{"", "]", "?", "esc p"} {
		if s.keys(keys).fits(); strings.ContainsAny(s.View(), "\x1b\a") {
			t.Errorf("after %q an escape got through: %q", keys, s.View())
		}
	}
}

func TestKeysResizeTheSelectedPoolAtOnce(t *testing.T) {
	open(t, 120, 36, "orphan-pileup").playTo(8*time.Second).shows("8/8 FULL").
		keys("]").shows("Set pools.queryData.core=9", "8/9").
		keys("} [").shows("8/18").
		keys("{ { {").shows("Cannot resize: queryData cannot be smaller than 1.")
	open(t, 120, 36, "slow-http").playTo(7 * time.Second).
		keys("]").shows("Set pools.tomcat.max=11").
		keys("tab ]").shows("Set pools.connections.max=5")
	open(t, 120, 36, "max-never-reached").playTo(time.Second).keys("]").shows("Set pools.async.core=3", "3/20")
}

func TestRestartAndThePickerReplaceTheRun(t *testing.T) {
	s := open(t, 80, 24, "hystrix-timeout", "retry-storm").playTo(4 * time.Second).shows("VIRTUAL 4.0s")
	first := s.playback.(stepped)
	s.keys("r").shows("hystrix-timeout", "VIRTUAL 0.0s")
	if !first.Ended() {
		t.Error("the first run goes on")
	}
	s.keys("p j").shows("The backend can serve").keys("enter").shows("pooltop  retry-storm")
}

func TestAnEntryThatCannotOpenLeavesTheRunAlone(t *testing.T) {
	s := open(t, 80, 24, "hystrix-timeout").playTo(time.Second)
	s.entries = append(s.entries, Entry{Name: "broken", Open: func() (Playback, error) { return nil, errors.New("no port left") }})
	s.keys("p j enter").shows("no port left").keys("esc").playTo(2 * time.Second).shows("VIRTUAL 2.0s")
}

func TestThePoolInTroubleKeepsItsLine(t *testing.T) {
	open(t, 80, 24, `
pools: {a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, g: {}, paymentAuthorizationServiceExecutor: {queue: 0}}
loads: {main: {rate: 5/s, do: [{submit: paymentAuthorizationServiceExecutor, do: [sleep: 5s]}]}}`).
		playTo(3*time.Second).shows("POOL +2 more", "Executor ▇▇▇▇▇▇▇▇ 1/1 FULL", "REJECTED")
}

func TestHelpScrollsToTheStory(t *testing.T) {
	open(t, 60, 12, "retry-storm").keys("? j j j").shows("The backend can serve").keys("k").shows("An orphan is")
}

func TestAKeyCancelsTheSelectedProcessAndNoOther(t *testing.T) {
	s := open(t, 120, 36, "process-pool").playTo(2 * time.Second)
	s.keys("j j c").shows("Cancelled #3").playTo(2200*time.Millisecond).shows("> ", "cancelled")
	s.keys("c").shows("Cannot cancel: call #3 is not under way.")
	s.keys("]").shows("Set pools.open.max=4")
	s.keys("tab j c").shows("Cancelled #1")
	s.keys("tab tab g c").shows("Cancelled #2")
}

func TestALoaderShowsItsProgressAndTakesMoreConsumers(t *testing.T) {
	open(t, 80, 24, "queue-loader").playTo(5*time.Second).shows("/12000", "1000/s", "left 8s", "put blocked, try").
		keys("] ] ]").shows("Set loaders.products.consumers=6").playTo(8300*time.Millisecond).shows("2000/s", "consumers 6/6")
}
