package tui

import (
	"os"

	"github.com/pooltop/pooltop/internal/tui/filter"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/view"
)

func (m *model) askFilter() {
	p := newPrompt("/", m.Filter.Text, func(*model, string) error { return nil })
	p.changed = func(text string) {
		m.Filter.Text = text
		m.applyFilter()
	}
	m.overlay = p
}

func (m *model) showAll() {
	m.Filter = filter.Filter{}
	m.Timeline.Follow()
	m.Timeline.Release()
	m.applyFilter()
}

func (m *model) switchTheme() {
	m.options.Light = !m.options.Light
	m.colours = theme.NewPalette(m.options.Light, os.Environ())
}

func (m *model) zoom(levels int) {
	if zoomer, ok := m.view().(view.Zoomer); ok {
		zoomer.Zoom(levels)
	} else {
		m.Timeline.Zoom(levels)
	}
}

func (m *model) toggleOrphansOnly() {
	m.Filter.OrphansOnly = !m.Filter.OrphansOnly
	m.applyFilter()
}

func (m *model) nextOrder() {
	m.Filter.Order = m.Filter.Order.Next()
	m.applyFilter()
}

func (m *model) reverseOrder() {
	m.Filter.Reversed = !m.Filter.Reversed
	m.applyFilter()
}
