package tui

import (
	"math"
	"slices"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
)

// A reader is an overlay of text that scrolls. It is written anew for each frame.
type reader struct {
	page  page.Page
	write func(*model, *page.Page)
	// extra are the actions that it has beside scrolling.
	extra []*action
}

func back(keys ...string) *action {
	return on("esc", "go back", func(m *model) { m.overlay = nil }, append(keys, "esc")...).hinted("esc", "back")
}

func (r *reader) actions() []*action {
	scroll := func(lines int) func(*model) { return func(*model) { r.page.Scroll(lines) } }
	return slices.Concat([]*action{
		on("↓ j", "scroll down", scroll(+1), "down", "j").hinted("↑↓", "scroll"), on("↑ k", "scroll up", scroll(-1), "up", "k"),
		on("pgdn", "scroll down", scroll(+10), "pgdown"), on("pgup", "scroll up", scroll(-10)),
		on("G", "go to the end", scroll(math.MaxInt32), "G", "end"), on("g", "go to the start", scroll(-math.MaxInt32), "g", "home"),
	}, r.extra, []*action{back("?", "enter"), quitKey})
}

func (r *reader) draw(m *model, area canvas.Area) {
	r.page.Begin(area.Width)
	r.write(m, &r.page)
	r.page.Draw(area)
}
