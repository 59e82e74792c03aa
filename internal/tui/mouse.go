package tui

import (
	tea "github.com/charmbracelet/bubbletea"
)

func (m *model) onMouse(mouse tea.MouseMsg) {
	switch {
	case mouse.Action != tea.MouseActionPress:
	case mouse.Button == tea.MouseButtonWheelUp:
		m.onKey(tea.KeyMsg{Type: tea.KeyUp})
	case mouse.Button == tea.MouseButtonWheelDown:
		m.onKey(tea.KeyMsg{Type: tea.KeyDown})
	case mouse.Button == tea.MouseButtonLeft && m.held == nil:
		m.canvas.Click(mouse.X, mouse.Y)
	}
}
