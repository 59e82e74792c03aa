package tui

import (
	"errors"

	tea "github.com/charmbracelet/bubbletea"
)

func (m *model) suspend() error {
	if !hasJobControl() { // Bubble Tea would let go of the terminal, and wait for ever
		return errors.New("no shell is there to bring it back")
	}
	m.commands = append(m.commands, tea.Suspend)
	return nil
}

// resume turns the mouse on again after a suspension, which Bubble Tea does not do.
func (m *model) resume() {
	if !m.options.NoMouse {
		m.commands = append(m.commands, tea.EnableMouseCellMotion)
	}
}
