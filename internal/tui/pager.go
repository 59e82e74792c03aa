package tui

import (
	"math"
	"slices"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/view"
)

// A pager is an overlay of text that scrolls. It is written anew for each frame.
type pager struct {
	title string
	page  page.Page
	write func(*view.State, *page.Page)
	// extra are the actions that it has beside scrolling.
	extra []*action
}

func (p *pager) draw(m *model, area canvas.Area) {
	pane := area.Pane(p.title, true)
	p.page.Begin(pane.Width)
	p.write(&m.State, &p.page)
	p.page.Draw(pane.Area)
}

func (p *pager) actions() []*action {
	scroll := func(lines int) func(*model) { return func(*model) { p.page.Scroll(lines) } }
	return slices.Concat(scrollKeys("scroll", scroll), p.extra, []*action{back("?", "enter"), quitKey})
}

// scrollKeys binds the keys that move through an overlay's rows. word names them in the key bar.
func scrollKeys(word string, move func(rows int) func(*model)) []*action {
	return []*action{
		bind("↓ j", "go down", move(+1), "down", "j").withHint("↑↓", word),
		bind("↑ k", "go up", move(-1), "up", "k"),
		bind("pgdn", "go down a page", move(+10), "pgdown"),
		bind("pgup", "go up a page", move(-10)),
		bind("G", "go to the end", move(math.MaxInt32), "G", "end"),
		bind("g", "go to the start", move(-math.MaxInt32), "g", "home"),
	}
}
