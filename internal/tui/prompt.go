package tui

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A field is a line of text being edited.
type field struct {
	input textinput.Model
	// offered is true while the text is only a suggestion, which typing replaces.
	offered bool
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

func (f *field) typed(pressed tea.KeyMsg) {
	if f.offered && pressed.Type == tea.KeyRunes {
		f.input.Reset()
	}
	f.offered = false
	f.input, _ = f.input.Update(pressed)
}

// draw keeps the cursor in sight, and returns where the text ends.
func (f *field) draw(line canvas.Area, x int) int {
	runes, at := []rune(f.text()+" "), f.input.Position()
	from := 0
	for from < at && x+canvas.Width(plain(string(runes[from:at+1]))) > line.Width {
		from++
	}
	style := theme.Strong
	if f.offered {
		style = theme.Selected
	}
	return line.Print(x, canvas.Styled(style, string(runes[from:at])), canvas.Styled(theme.Selected, string(runes[at])), canvas.Styled(style, string(runes[at+1:])))
}

// A prompt asks for one line in the key bar's place, and leaves the tab on screen.
type prompt struct {
	question string
	field    field
	answer   func(m *model, text string) error
	// changed, if not nil, is told of each edit, and of an empty text if it is left.
	changed func(text string)
	// choices, if not empty, are the keys that answer at once.
	choices string
	problem string
}

func newPrompt(question, text string, answer func(*model, string) error) *prompt {
	return &prompt{question: question, field: newField(text), answer: answer, changed: func(string) {}}
}

// newChoice asks for one of some letters. Any other key leaves it.
func newChoice(question, letters string, answer func(*model, string) error) *prompt {
	p := newPrompt(question, "", answer)
	p.choices = letters
	return p
}

func (p *prompt) actions() []*action {
	leave := on("esc", "go back", func(m *model) {
		m.overlay = nil
		p.changed("")
	})
	if p.choices != "" {
		return []*action{leave}
	}
	return []*action{leave, on("enter", "answer", func(m *model) { p.submit(m, p.field.text()) })}
}

// submit stays, with the problem, if the answer is refused.
func (p *prompt) submit(m *model, text string) {
	m.overlay = nil
	if err := p.answer(m, text); err != nil && p.choices == "" {
		m.overlay, p.problem = p, err.Error()
	} else {
		m.report("do that", err)
	}
}

func (p *prompt) typed(m *model, pressed tea.KeyMsg) {
	switch letter := pressed.String(); {
	case p.choices == "":
		p.field.typed(pressed)
		p.problem = ""
		p.changed(p.field.text())
	case len(letter) == 1 && strings.Contains(p.choices, letter):
		p.submit(m, letter)
	default:
		m.overlay = nil
	}
}

func (p *prompt) draw(_ *model, line canvas.Area) {
	if p.problem != "" {
		line.Print(p.field.draw(line.Sub(0, 0, line.Width/3, 1), 0)+1, canvas.Styled(theme.Problem, p.problem))
		return
	}
	p.field.draw(line, line.Print(0, canvas.Styled(theme.Key, p.question)))
}
