package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/internal/tui/canvas"
)

// A zone is a part of the last frame that takes clicks.
type zone struct {
	area  canvas.Area
	click func(x, y int)
}

func (m *model) onClick(area canvas.Area, click func(x, y int)) {
	m.zones = append(m.zones, zone{area, click})
}

func (m *model) onMouse(mouse tea.MouseMsg) {
	switch {
	case mouse.Action != tea.MouseActionPress:
	case mouse.Button == tea.MouseButtonWheelUp:
		m.onKey(tea.KeyMsg{Type: tea.KeyUp})
	case mouse.Button == tea.MouseButtonWheelDown:
		m.onKey(tea.KeyMsg{Type: tea.KeyDown})
	case mouse.Button == tea.MouseButtonLeft:
		for _, z := range m.zones {
			if x, y, inside := z.area.Locate(mouse.X, mouse.Y); inside {
				z.click(x, y)
				return
			}
		}
	}
}
