package tui

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A question is the overlay that explains what pooltop is about to do to another process, and waits for y or n.
type question struct {
	title string
	lines []string
	// yes is the key bar's word for y.
	yes   string
	agree func(*model) error
}

func (q *question) actions() []*action {
	agree := bindChecked("y", q.yes, func(m *model) error {
		m.overlay = nil
		return q.agree(m)
	})
	return []*action{agree.withHint("y", q.yes), back("n").withHint("n", "no"), quitKey}
}

func (q *question) draw(m *model, area canvas.Area) { drawDialogue(m, area, q.title, q.lines) }

// drawDialogue puts paragraphs below the view, in a pane that is as tall as they need.
func drawDialogue(m *model, area canvas.Area, title string, paragraphs []string) {
	const edges, margins = 2, 4
	var words page.Page
	words.Begin(area.Width - margins)
	for _, paragraph := range paragraphs {
		words.Text(canvas.Span{}, text.Plain(paragraph))
	}
	place := area.CutBottom(words.Len() + edges)
	m.drawBehind(area)
	pane := place.Pane(title, true)
	words.Draw(pane.Area)
}

// mustAsk is true until the user has agreed to a first change of a JVM, which was not built to be changed.
func (m *model) mustAsk() bool { return implements[AgentHost](m) && !m.mayChange }

// askBeforeSet asks whether to change some settings, and calls set after a yes.
func (m *model) askBeforeSet(changes []watch.Change, set func(*model) error) error {
	controls, err := m.controls()
	if err != nil {
		return err
	}
	settings := controls.Settings()
	var lines []string
	for _, c := range changes {
		lines = append(lines, fmt.Sprintf("%s: %s → %s", c.Path, settingAt(settings, c.Path).Value, c.Value))
	}
	lines = append(lines, "A new worker comes from the application's own thread factory. A change outlasts pooltop, "+
		"and u undoes it. Later changes will not ask.")
	m.askFirst(lines, set)
	return nil
}

// askBeforePurge asks whether to purge a pool's queue, and calls purge after a yes.
func (m *model) askBeforePurge(pool string, purge func(*model) error) {
	m.askFirst([]string{
		"Remove the cancelled tasks from the queue of " + pool + ".",
		"The other tasks keep their order. Later changes will not ask.",
	}, purge)
}

func (m *model) askFirst(lines []string, change func(*model) error) {
	m.overlay = &question{
		title: "Change the running process " + m.entry.Name + "?",
		lines: lines,
		yes:   "change it",
		agree: func(m *model) error {
			m.mayChange = true
			if err := change(m); err != nil {
				m.notify(theme.Problem, "Nothing was changed: "+messageOf(err)+".")
			}
			return nil
		},
	}
}
