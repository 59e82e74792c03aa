package tui

import (
	"os"

	"github.com/pooltop/pooltop/internal/tui/filter"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

func (m *model) askFilter() {
	p := newPrompt("/", m.filter.Text, func(*model, string) error { return nil })
	p.changed = func(text string) {
		m.filter.Text = text
		m.applyFilter()
	}
	m.overlay = p
}

func (m *model) showAll() {
	m.filter = filter.Filter{}
	m.timeline.Follow()
	m.applyFilter()
}

func (m *model) switchTheme() {
	m.options.Light = !m.options.Light
	m.palette = theme.NewPalette(m.options.Light, os.Environ())
}

func (m *model) zoom(levels int) {
	if charts, shown := m.view().(*poolsTab); shown {
		charts.zoom = max(0, min(charts.zoom+levels, maxChartZoom))
		charts.zoomed = true
	} else {
		m.timeline.Zoom(levels)
	}
}

func (m *model) toggleOrphansOnly() {
	m.filter.OrphansOnly = !m.filter.OrphansOnly
	m.applyFilter()
}

func (m *model) nextOrder() {
	m.filter.Order = m.filter.Order.Next()
	m.applyFilter()
}

func (m *model) reverseOrder() {
	m.filter.Reversed = !m.filter.Reversed
	m.applyFilter()
}
