package tui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/field"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A prompt asks for one line in the key bar's place, and leaves the tab on screen.
type prompt struct {
	question string
	field    field.Field
	answer   func(m *model, text string) error
	// changed is called after each edit, and with an empty text if the user cancels.
	changed func(text string)
	// choices, if not empty, are the keys that answer at once.
	choices string
	problem string
}

func newPrompt(question, text string, answer func(*model, string) error) *prompt {
	return &prompt{question: question, field: field.New(text), answer: answer, changed: func(string) {}}
}

// newChoice asks for one of some letters. Any other key leaves it.
func newChoice(question, letters string, answer func(*model, string) error) *prompt {
	p := newPrompt(question, "", answer)
	p.choices = letters
	return p
}

func (p *prompt) actions() []*action {
	leave := bind("esc", "go back", func(m *model) {
		m.overlay = nil
		p.changed("")
	})
	if p.choices != "" {
		return []*action{leave}
	}
	return []*action{leave, bind("enter", "answer", func(m *model) { p.submit(m, p.field.Text()) })}
}

// submit closes the prompt and answers. If a typed answer is refused, the prompt stays open and shows why.
func (p *prompt) submit(m *model, text string) {
	m.overlay = nil
	err := p.answer(m, text)
	if err != nil && p.choices == "" {
		m.overlay = p
		p.problem = err.Error()
		return
	}
	m.notifyFailure("do that", err)
}

func (p *prompt) typeKey(m *model, pressed tea.KeyMsg) {
	switch letter := pressed.String(); {
	case p.choices == "":
		p.field.Type(pressed)
		p.problem = ""
		p.changed(p.field.Text())
	case len(letter) == 1 && strings.Contains(p.choices, letter):
		p.submit(m, letter)
	default:
		m.overlay = nil
	}
}

func (p *prompt) draw(_ *model, line canvas.Area) {
	if p.problem != "" {
		end := p.field.Draw(line.Sub(0, 0, line.Width/3, 1), 0)
		line.Print(end+1, canvas.Styled(theme.Problem, p.problem))
		return
	}
	p.field.Draw(line, line.Print(0, canvas.Styled(theme.Key, p.question)))
}
