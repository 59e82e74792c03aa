// Package field is a line of text that the user edits, for prompts, searches and settings.
package field

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A Field is a line of text being edited.
type Field struct {
	input textinput.Model
	// suggested is true while the text is only a suggestion, which typing replaces.
	suggested bool
}

// New returns a field that holds text, with the cursor at its end.
func New(text string) Field {
	const mostAdded = 1000 // characters
	f := Field{input: textinput.New()}
	f.input.CharLimit = len(text) + mostAdded
	f.input.KeyMap.Paste.SetEnabled(false) // the terminal's own paste works, with no helper program
	f.input.Cursor.SetMode(cursor.CursorStatic)
	f.input.Focus()
	f.input.SetValue(text)
	return f
}

// Suggest returns a field whose text is replaced by the first thing that the user types.
func Suggest(text string) Field {
	f := New(text)
	f.suggested = true
	return f
}

// Text returns what the field holds.
func (f *Field) Text() string { return f.input.Value() }

// Type edits the text, or moves the cursor.
func (f *Field) Type(pressed tea.KeyMsg) {
	if f.suggested && pressed.Type == tea.KeyRunes {
		f.input.Reset()
	}
	f.suggested = false
	f.input, _ = f.input.Update(pressed)
}

// Draw writes the text from column x on, scrolled so that the cursor is in sight, and returns where the text ends.
func (f *Field) Draw(line canvas.Area, x int) int {
	runes := []rune(f.Text() + " ") // the cursor can stand after the text
	at := f.input.Position()
	from := 0
	for from < at && x+canvas.Width(canvas.Styled(theme.Plain, string(runes[from:at+1]))) > line.Width {
		from++
	}
	style := theme.Strong
	if f.suggested {
		style = theme.Selected
	}
	return line.Print(x,
		canvas.Styled(style, string(runes[from:at])),
		canvas.Styled(theme.Selected, string(runes[at])),
		canvas.Styled(style, string(runes[at+1:])),
	)
}
