package tui

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A field is a line of text being edited.
type field struct {
	input textinput.Model
	// suggested is true while the text is only a suggestion, which typing replaces.
	suggested bool
}

func newField(text string) field {
	const longest = 1000
	f := field{input: textinput.New()}
	f.input.CharLimit = longest
	f.input.KeyMap.Paste.SetEnabled(false) // the terminal's own paste works, with no helper program
	f.input.Cursor.SetMode(cursor.CursorStatic)
	f.input.Focus()
	f.input.SetValue(text)
	return f
}

func (f *field) text() string { return f.input.Value() }

func (f *field) typeKey(pressed tea.KeyMsg) {
	if f.suggested && pressed.Type == tea.KeyRunes {
		f.input.Reset()
	}
	f.suggested = false
	f.input, _ = f.input.Update(pressed)
}

// draw writes the text from column x on, scrolled so that the cursor is in sight, and returns where the text ends.
func (f *field) draw(line canvas.Area, x int) int {
	runes := []rune(f.text() + " ") // the cursor can stand after the text
	at := f.input.Position()
	from := 0
	for from < at && x+canvas.Width(plain(string(runes[from:at+1]))) > line.Width {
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
