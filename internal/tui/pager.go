package tui

import (
	"math"
	"slices"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
)

// A pager is an overlay of text that scrolls. It is written anew for each frame.
type pager struct {
	page  page.Page
	write func(*model, *page.Page)
	// extra are the actions that it has beside scrolling.
	extra []*action
}

func (p *pager) actions() []*action {
	scroll := func(lines int) func(*model) { return func(*model) { p.page.Scroll(lines) } }
	return slices.Concat([]*action{
		bind("↓ j", "scroll down", scroll(+1), "down", "j").withHint("↑↓", "scroll"),
		bind("↑ k", "scroll up", scroll(-1), "up", "k"),
		bind("pgdn", "scroll down", scroll(+10), "pgdown"),
		bind("pgup", "scroll up", scroll(-10)),
		bind("G", "go to the end", scroll(math.MaxInt32), "G", "end"),
		bind("g", "go to the start", scroll(-math.MaxInt32), "g", "home"),
	}, p.extra, []*action{back("?", "enter"), quitKey})
}

func (p *pager) draw(m *model, area canvas.Area) {
	p.page.Begin(area.Width)
	p.write(m, &p.page)
	p.page.Draw(area)
}
