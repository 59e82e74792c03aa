package tui_test

import (
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/scenarios"
)

const frameTime = 100 * time.Millisecond

// A screen is the interface as Bubble Tea drives it. It lives in a synctest bubble, so
// the wall clock that paces its runs takes no real time, and is the same every time.
type screen struct {
	*testing.T
	model         tea.Model
	width, height int
}

func parse(t testing.TB, nameOrYAML string) *scenarios.Scenario {
	t.Helper()
	data, err := scenarios.Builtin(nameOrYAML)
	if err != nil {
		data = []byte(nameOrYAML)
	}
	s, err := scenarios.Parse("test", data)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// entries takes the names of built-in scenarios, or YAML. They run on the virtual clock.
func entries(t testing.TB, namesOrYAML ...string) (all []tui.Entry) {
	t.Helper()
	launcher := &playback.Launcher{Footprint: func() watch.Footprint { return watch.Footprint{} }}
	for _, each := range namesOrYAML {
		s := parse(t, each)
		open := func(watch.Clock) (tui.Playback, error) { return launcher.Open(s, scenarios.Options{Virtual: true}) }
		entry := tui.Entry{Name: s.Name(), About: s.About(), Story: s.Story(), Duration: s.Duration(), Open: open}
		all = append(all, entry)
	}
	return all
}

// only returns a list of one entry, which always opens the same playback.
func only(p tui.Playback) []tui.Entry {
	return []tui.Entry{{Open: func(watch.Clock) (tui.Playback, error) { return p, nil }}}
}

// onScreen runs a test on a screen of 120x36.
func onScreen(t *testing.T, all []tui.Entry, options tui.Options, test func(*screen)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		model, end, err := tui.NewModel(all, options)
		if err != nil {
			t.Fatal(err)
		}
		s := &screen{T: t, model: model}
		defer s.wait(frameTime) // for Init's tick
		defer end()
		s.run(model.Init())
		test(s.resize(120, 36))
	})
}

// skipIfShort is for a test of thousands of calls or frames, which takes many seconds under the race detector.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it has too many calls or frames for -short")
	}
}

func on(t *testing.T, nameOrYAML string, test func(*screen)) {
	t.Helper()
	if nameOrYAML == chain || nameOrYAML == crowd {
		skipIfShort(t)
	}
	onScreen(t, entries(t, nameOrYAML), tui.Options{}, test)
}

// unstyle removes the palettes' own escape sequences, and leaves any other for a test to find.
var unstyle = func() *strings.Replacer {
	var pairs []string
	for _, light := range []bool{false, true} {
		for _, look := range theme.NewPalette(light, os.Environ()) {
			if look.Begin != "" {
				pairs = append(pairs, look.Begin, "", look.End, "")
			}
		}
	}
	return strings.NewReplacer(pairs...)
}()

func (s *screen) frame() string { return unstyle.Replace(s.model.View()) }

func (s *screen) run(command tea.Cmd) {
	if command != nil {
		go func() {
			batch, _ := command().(tea.BatchMsg)
			for _, each := range batch {
				s.run(each)
			}
		}()
	}
}

func (s *screen) send(msg tea.Msg) *screen {
	_, command := s.model.Update(msg)
	s.run(command)
	synctest.Wait()
	s.model.View()
	return s
}

func (s *screen) resize(width, height int) *screen {
	s.width, s.height = width, height
	return s.send(tea.WindowSizeMsg{Width: width, Height: height})
}

func (s *screen) wait(d time.Duration) *screen {
	for ; d > 0; d -= frameTime {
		time.Sleep(frameTime)
		synctest.Wait()
		s.model.Update(tui.Tick)
		s.model.View()
	}
	return s
}

// settle lets the work in the background end, and shows its results, while time stands still.
func (s *screen) settle() {
	for range 2 { // the first frame may begin more work
		synctest.Wait()
		s.model.Update(tui.Tick)
	}
}

var namedKeys = func() map[string]tea.KeyType {
	names := map[string]tea.KeyType{"space": tea.KeySpace}
	for key := tea.KeyF20; key <= tea.KeyBackspace; key++ {
		if name := key.String(); len(name) > 1 && key != tea.KeyRunes {
			names[name] = key
		}
	}
	return names
}()

// keys presses the keys that have these names, and types any other word.
func (s *screen) keys(words string) *screen {
	for word := range strings.FieldsSeq(words) {
		pressed := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(word)}
		if named, found := namedKeys[word]; found {
			pressed = (tea.KeyMsg{Type: named})
			if named == tea.KeySpace {
				pressed.Runes = []rune{' '}
			}
		}
		s.send(pressed)
	}
	return s
}

// click clicks on the first place where the screen has that text.
func (s *screen) click(text string) *screen {
	s.Helper()
	for y, line := range strings.Split(s.shows(text).frame(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			return s.send(tea.MouseMsg{X: ansi.StringWidth(before), Y: y, Button: tea.MouseButtonLeft})
		}
	}
	return s
}

func (s *screen) check(wanted bool, texts []string) *screen {
	s.Helper()
	for _, text := range texts {
		if frame := s.frame(); strings.Contains(frame, text) != wanted {
			s.Fatalf("that the screen has %q should be %v:\n%s", text, wanted, frame)
		}
	}
	return s
}

func (s *screen) shows(texts ...string) *screen { s.Helper(); return s.check(true, texts) }
func (s *screen) lacks(texts ...string) *screen { s.Helper(); return s.check(false, texts) }

func (s *screen) fits() {
	s.Helper()
	frame := s.frame()
	lines := strings.Split(frame, "\n")
	for _, line := range lines {
		if len(lines) > max(s.height, 1) || ansi.StringWidth(line) > s.width || strings.ContainsAny(line, "\x1b\a\r") {
			s.Fatalf("the frame is larger than %dx%d, or has an escape:\n%s", s.width, s.height, frame)
		}
	}
}
