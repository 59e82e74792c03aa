package tui

import (
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/menu"
)

// A commandPalette finds any action or setting of the source by its name.
type commandPalette struct{ chooser }

func (m *model) showPalette() {
	actions := slices.DeleteFunc(allActions(), func(a *action) bool { return a == paletteKey || !a.suits(m) })
	var settings []watch.Setting
	if controls, err := m.controls(); err == nil {
		settings = controls.Settings()
	}
	var items []menu.Item
	for _, a := range actions {
		items = append(items, menu.Item{Name: a.Help().Desc, Tag: a.Help().Key})
	}
	for _, s := range settings {
		items = append(items, menu.Item{Name: string(s.Path), Tag: s.Value, About: s.Help})
	}
	run := func(m *model, i int) error {
		m.overlay = nil
		if i < len(actions) {
			m.run(actions[i])
			return nil
		}
		return m.editOne(settings[i-len(actions)].Path, "")
	}
	m.overlay = commandPalette{chooser{menu.New("Actions and settings", items, 0), run}}
}

// draw puts the palette over the top of the view.
func (p commandPalette) draw(m *model, area canvas.Area) {
	const maxWidth, maxHeight, minMargin = 110, 18, 20
	m.drawBehind(area)
	box := area.CutTop(maxHeight)
	if margin := (box.Width - maxWidth) / 2; margin >= minMargin {
		box = box.Inset(margin)
	}
	box.Erase()
	p.Draw(box)
}
