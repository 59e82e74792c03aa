package timeline

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/mark"
)

// hostOf returns the host that runs a pool's processes, or nothing if they run in this program.
func (t *Timeline) hostOf(pool *watch.Pool) string {
	if pool == nil || pool.Kind != watch.ProcessKind {
		return ""
	}
	for _, p := range t.snapshot.ProcessPools {
		if p.Name == pool.Name {
			return p.Host
		}
	}
	return ""
}

// drawRemotePair draws a worker whose processes run on a host, on two lines. The worker only keeps the place and
// waits for news, so its lane is a caller's. The work is in the host's lane below.
func (t *Timeline) drawRemotePair(lines canvas.Area, columns columns, r row, selected bool) {
	history := t.historyOf(r.thread.ID)
	running := t.snapshot.Ending == nil
	here := rowLabel(r, history.lastWork(), t.snapshot)
	here.selected = selected
	here.bracket = "┌"
	area := columns.draw(lines.Row(0), here)
	t.lane.reset()
	for _, c := range t.lane.visible(history.work) {
		t.lane.span(c.Started.Value, c.Ended, mark.CallerWaits)
		if c.Work == watch.WorkOK {
			t.lane.point(c.Ended.Value, mark.Answered)
		} else if c.Work != watch.WorkUnfinished {
			t.lane.point(c.Ended.Value, mark.Failed)
		}
	}
	t.lane.draw(area, running)

	there := label{bracket: "└", name: dim("on the host"), summary: []canvas.Span{dim(t.hostOf(r.pool))}}
	area = columns.draw(lines.Row(1), there)
	t.lane.reset()
	t.lane.markWorker(r.thread, history, true)
	t.lane.captionWork(history.work, t.processes)
	t.lane.draw(area, running)
}
