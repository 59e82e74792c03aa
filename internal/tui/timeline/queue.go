package timeline

import (
	"slices"
	"sort"
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/chart"
	"github.com/pooltop/pooltop/internal/tui/mark"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// deepest returns the greatest depth of a queue in each cell.
func (l *lane) deepest(depths []series.Depth) []int {
	deepest := make([]int, l.width)
	first := sort.Search(len(depths), func(i int) bool { return depths[i].From > l.start() })
	for i := max(first-1, 0); i < len(depths); i++ {
		d := depths[i]
		last := l.x(l.now)
		if i+1 < len(depths) {
			last = max(l.x(depths[i+1].From)-1, l.x(d.From))
		}
		for x := max(l.x(d.From), 0); x <= min(last, l.width-1); x++ {
			deepest[x] = max(deepest[x], d.Queued)
		}
	}
	return deepest
}

// queueSummary gives a queue's depth, and the peak that is the full height of its sparkline.
func queueSummary(p *watch.Pool, peak int) []canvas.Span {
	if p.QueueLimit.Value == 0 && peak == 0 {
		return []canvas.Span{dim("no queue")}
	}
	depth := dim("queue " + p.Queued.String())
	if p.Queued.Value > 0 {
		depth.Style = theme.Queue
	}
	if peak == 0 {
		return []canvas.Span{depth}
	}
	return []canvas.Span{depth, dim(", peak " + strconv.Itoa(peak))}
}

// drawHeadingRow draws a pool's name, its queue's depth as a sparkline, its rejections, and the changes.
func (t *Timeline) drawHeadingRow(line canvas.Area, columns columns, r row, selected bool) {
	name := r.key().pool
	depths := t.lane.deepest(t.Series.Pool(name).Depths)
	peak := slices.Max(depths)
	label := rowLabel(r, nil, t.snapshot)
	label.selected = selected
	if r.pool != nil {
		label.summary = queueSummary(r.pool, peak)
	}
	area := columns.draw(line, label)
	for x, depth := range depths {
		if depth > 0 {
			area.Set(x, chart.Bar(float64(depth)/float64(peak)), theme.Queue)
		}
	}
	t.lane.reset()
	for _, at := range t.pool(name).rejections {
		t.lane.point(at, mark.Failed)
	}
	for _, at := range t.Series.Changes {
		t.lane.point(at, mark.Changed)
	}
	t.lane.draw(area, t.snapshot.Ending == nil)
}
