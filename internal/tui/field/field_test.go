package field_test

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/field"
)

func TestTypingReplacesOnlyAnUntouchedSuggestion(t *testing.T) {
	digit := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("5")}
	left := tea.KeyMsg{Type: tea.KeyLeft}
	for want, test := range map[string]struct {
		field field.Field
		keys  []tea.KeyMsg
	}{
		"1s5": {field.New("1s"), []tea.KeyMsg{digit}},
		"55":  {field.Suggest("1s"), []tea.KeyMsg{digit, digit}},
		"15s": {field.Suggest("1s"), []tea.KeyMsg{left, digit}},
	} {
		for _, pressed := range test.keys {
			test.field.Type(pressed)
		}
		if got := test.field.Text(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALongTextScrollsToItsCursor(t *testing.T) {
	for _, test := range []struct {
		text  string
		width int
		want  string
	}{
		{"", 6, ""},
		{"abc", 6, " abc"},
		{"abcdefgh", 6, " efgh"},
		{"注文注文書", 6, " 文書"},
		{"abc", 1, "…"},
	} {
		f := field.New(test.text)
		if got := canvastest.Lines(test.width, 1, func(a canvas.Area) { f.Draw(a, 1) })[0]; got != test.want {
			t.Errorf("%q in %d cells: got %q, want %q", test.text, test.width, got, test.want)
		}
	}
}

func TestAFieldKeepsAllOfTheTextThatItStartsWith(t *testing.T) {
	long := strings.Repeat("tenant,", 500)
	if f := field.New(long); f.Text() != long {
		t.Errorf("it holds %d of %d characters", len(f.Text()), len(long))
	}
}
