package tui

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/detail"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/trace"
	"github.com/pooltop/pooltop/internal/tui/view"
)

// tracing is the overlay that shows one request's tree as a waterfall.
type tracing struct{ *trace.Waterfall }

// showCall opens the trace of the request that made a call. If that request is no longer kept, it opens the call.
func (m *model) showCall(call *watch.Call) {
	if request := m.traces.OfCall(call.ID); request != nil {
		m.overlay = tracing{trace.NewWaterfall(request, call.ID)}
		return
	}
	write := func(s *view.State, p *page.Page) { detail.WriteCall(p, call, s.Snapshot.At) }
	m.overlay = &pager{title: "Call", write: write}
}

func (t tracing) actions() []*action {
	move := func(rows int) func(*model) { return func(*model) { t.Move(rows) } }
	return append(scrollKeys("select", move), pauseKey, stepKey, back("enter"), quitKey)
}

func (t tracing) draw(m *model, area canvas.Area) {
	pane := area.Pane(t.Title(), true)
	pane.Footer(trace.Legend(pane.Width - 2)...)
	t.Draw(pane.Area, m.Snapshot.At)
}
