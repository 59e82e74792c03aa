package editor_test

import (
	"errors"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/editor"
)

var settings = []watch.Setting{
	{Path: "duration", Value: "1m"},
	{Path: "pools.a.core", Value: "1"},
	{Path: "pools.a.when_full", Value: "abort", Type: "abort|discard"},
	{Path: "pools.b.core", Value: "2"},
}

func typeIn(e *editor.Editor, text string) {
	e.Type(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text)})
}

func drawn(e *editor.Editor) string { return strings.Join(canvastest.Lines(60, 20, e.Draw), "\n") }

func TestNextEntryGoesRoundTheEntries(t *testing.T) {
	e := editor.New(settings, "pools.a")
	for _, want := range []watch.Path{"pools.b.core", "duration", "pools.a.core"} {
		if e.NextEntry(+1); e.Current().Path != want {
			t.Errorf("got %s, want %s", e.Current().Path, want)
		}
	}
}

func TestARefusedValueStaysToBeMended(t *testing.T) {
	e := editor.New(settings, "pools.b")
	typeIn(e, "0")
	e.Apply(func(c watch.Change) error { return errors.New("not " + c.String()) })
	if screen := drawn(e); e.Mode() != editor.Changing || !strings.Contains(screen, "Refused: not pools.b.core=0") {
		t.Errorf("the mode is %v:\n%s", e.Mode(), screen)
	}
}

func TestAValueThatIsNotNewIsNotSet(t *testing.T) {
	e := editor.New(settings, "pools.b")
	typeIn(e, "2")
	e.Apply(func(c watch.Change) error { return errors.New("set " + c.String()) })
	if e.Mode() != editor.Browsing {
		t.Error(drawn(e))
	}
}

func TestTheChoicesAreOfferedInTurn(t *testing.T) {
	e := editor.New(settings, "pools.a.when_full")
	e.BeginChange("abort")
	for _, want := range []string{"discard", "abort"} {
		e.OfferNextChoice()
		if got, _ := e.Typed(); got.Value != want {
			t.Errorf("got %q, want %q", got.Value, want)
		}
	}
}

func TestAChangeNeverMovesToAnotherSetting(t *testing.T) {
	e := editor.New(settings, "pools.b")
	typeIn(e, "5")
	e.Show(settings[1:])
	if got, _ := e.Typed(); e.Mode() != editor.Changing || got.String() != "pools.b.core=5" {
		t.Errorf("after another setting has gone, the change is %s", got)
	}
	e.Show(settings[:2])
	if got, _ := e.Typed(); e.Mode() != editor.Browsing {
		t.Errorf("after its own setting has gone, the change is %s", got)
	}
}

func TestASearchWithNoMatchLeavesNothingToChange(t *testing.T) {
	e := editor.New(settings, "")
	e.BeginSearch()
	typeIn(e, "zzz")
	e.Move(1)
	e.NextEntry(-1)
	e.BeginChange("1")
	if screen := drawn(e); e.Mode() != editor.Searching || !strings.Contains(screen, "No setting matches.") {
		t.Errorf("the mode is %v:\n%s", e.Mode(), screen)
	}
}
