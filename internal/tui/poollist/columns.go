package poollist

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/chart"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/view"
)

const (
	markerWidth = 2
	gap         = 2
	// minGauge is the narrowest gauge, and the narrowest sparkline is as wide as its title.
	minGauge, maxGauge = 6, 20
	maxSparkline       = 40
	sparklineTitle     = "last min"
	// essentialFigures is how many columns of figures are kept on a screen of any width.
	essentialFigures = 3
)

// A column's width follows the pools' limits rather than their figures, so that the list holds still.
type column struct {
	title string
	width int
	// left aligns the title to the left.
	left bool
	draw func(cell canvas.Area, p *watch.Pool)
}

// drawTitle writes over the edge of a pane, above a column that begins at x.
func (c column) drawTitle(edge canvas.Area, x int) {
	if c.title == "" || x+c.width >= edge.Width {
		return
	}
	if !c.left {
		x += c.width - len(c.title)
	}
	edge.Print(x-1, text.Dim(" "+c.title+" "))
}

// layOut shares a width among the names and the columns that the source has figures for.
func layOut(s *view.State, width int) (nameWidth int, columns []column) {
	now := &s.Snapshot
	nameWidth = widest(now, func(p *watch.Pool) string { return p.Name })
	nameWidth = max(min(nameWidth, width/3), len("Pools"))
	occupancy := occupancyColumn(now)
	figures := figureColumns(s)
	var failures []column
	if now.Has().Calls {
		failures = []column{failuresColumn(s)}
	}

	spare := width - markerWidth - nameWidth - gap - minGauge - 1
	for _, c := range slices.Concat([]column{occupancy}, figures, failures) {
		spare -= gap + c.width
	}
	if spare < 0 { // the names give way first
		given := min(-spare, max(nameWidth-len("connections"), 0))
		nameWidth -= given
		spare += given
	}
	for spare < 0 && len(figures) > essentialFigures { // and then the last figures, which would lose their titles
		spare += gap + figures[len(figures)-1].width
		figures = figures[:len(figures)-1]
	}
	gauge := column{title: "busy", width: minGauge, left: true, draw: drawGauge}
	hasPast := now.At > 0 || now.Has().History
	if room := spare - gap - len(sparklineTitle); room >= 0 && hasPast {
		sparkline := sparklineColumn(s, min(len(sparklineTitle)+room*2/3, maxSparkline))
		figures = append(figures, sparkline)
		spare -= gap + sparkline.width
	}
	gauge.width = min(minGauge+max(spare, 0), maxGauge)
	return nameWidth, slices.Concat([]column{gauge, occupancy}, figures, failures)
}

func widest(s *watch.Snapshot, textOf func(*watch.Pool) string) (width int) {
	for i := range s.Pools {
		if !watch.IsTimerPool(s.Pools[i].Name) {
			width = max(width, canvas.Width(text.Plain(textOf(&s.Pools[i]))))
		}
	}
	return width
}

func drawGauge(cell canvas.Area, p *watch.Pool) {
	if p.Active.Known {
		chart.GaugeOf(p).Draw(cell)
	}
}

// occupancyColumn has the busy workers, their limit, and a word for a pool that is full or shut down.
func occupancyColumn(s *watch.Snapshot) column {
	limitOf := func(p *watch.Pool) string {
		if !p.Max.Known {
			return " of " + short(p.Size)
		}
		if p.Max.Value == watch.Unbounded && p.Ceiling.Known && !s.Has().Calls {
			return "/" + text.Limit(p.Ceiling)
		}
		return "/" + text.Limit(p.Max)
	}
	limitWidth := widest(s, limitOf)
	busyWidth := widest(s, func(p *watch.Pool) string {
		if p.Max.Known && p.Max.Value != watch.Unbounded {
			return strconv.Itoa(max(p.Max.Value, p.Active.Value))
		}
		return strconv.Itoa(max(p.PeakSize.Value, p.Size.Value, p.Active.Value))
	})
	wordWidth := max(len(" FULL"), widest(s, func(p *watch.Pool) string { return statusOf(p).Text }))
	return column{width: busyWidth + limitWidth + wordWidth, draw: func(cell canvas.Area, p *watch.Pool) {
		cell.CutLeft(busyWidth).PrintRight(canvas.Styled(theme.Strong, short(p.Active)))
		cell.Print(0, text.Dim(limitOf(p)), statusOf(p))
	}}
}

func statusOf(p *watch.Pool) canvas.Span {
	switch {
	case p.Status == watch.Draining || p.Status == watch.Terminated:
		return canvas.Styled(theme.Queue, " "+string(p.Status))
	case p.Full():
		return canvas.Styled(theme.Problem, " FULL")
	default:
		return canvas.Span{}
	}
}

// short formats a count for a narrow column, with a question mark if the count is unknown.
func short[N int | int64](n watch.Maybe[N]) string {
	if !n.Known {
		return "?"
	}
	return n.String()
}

func countColumn[N int | int64](title string, style theme.Style, of func(*watch.Pool) watch.Maybe[N]) column {
	return column{title: title, width: len(title), draw: func(cell canvas.Area, p *watch.Pool) {
		count := of(p)
		cell.PrintRight(canvas.Styled(text.Count(count, style).Style, short(count)))
	}}
}

// figureColumns leaves out a figure that is unknown for every pool. A source with stacks always has the column of
// stuck workers, so that the user sees when that is unknown.
func figureColumns(s *view.State) (columns []column) {
	now := &s.Snapshot
	anyPool := func(has func(watch.Pool) bool) bool { return slices.ContainsFunc(now.Pools, has) }
	if now.Has().Stacks {
		stuck := func(p *watch.Pool) watch.Maybe[int] { return p.Stuck }
		columns = append(columns, countColumn("STUCK", theme.Problem, stuck))
	}
	if anyPool(func(p watch.Pool) bool { return p.Orphans.Known }) {
		title := "orphans"
		if anyPool(func(p watch.Pool) bool { return p.Suspected }) {
			title = "suspected"
		}
		orphans := func(p *watch.Pool) watch.Maybe[int] { return p.Orphans }
		columns = append(columns, countColumn(title, theme.Alert, orphans))
	}
	if anyPool(func(p watch.Pool) bool { return p.Queued.Known }) {
		columns = append(columns, queueColumn(s))
	}
	if anyPool(func(p watch.Pool) bool { return p.CancelledInQueue.Known }) {
		columns = append(columns, cancelledColumn)
	}
	if !now.Has().Calls && anyPool(func(p watch.Pool) bool { return p.Completed.Known && p.Queued.Known }) {
		columns = append(columns, completionsColumn)
	}
	if anyPool(func(p watch.Pool) bool { return p.Scheduled.Known }) {
		columns = append(columns, scheduledColumn)
	}
	if !now.Has().Calls && anyPool(func(p watch.Pool) bool { return p.Rejected.Known }) {
		rejected := func(p *watch.Pool) watch.Maybe[int64] { return p.Rejected }
		columns = append(columns, countColumn("rejected", theme.Problem, rejected))
	}
	return columns
}

// scheduledColumn is blank for a pool that is not a scheduler.
var scheduledColumn = column{title: "scheduled", width: len("scheduled"), draw: func(cell canvas.Area, p *watch.Pool) {
	if p.Scheduled.Known {
		cell.PrintRight(text.Count(p.Scheduled, theme.Plain))
	}
}}

// cancelledColumn has the cancelled tasks of a queue, with a plus sign if the queue is too long to count them all.
var cancelledColumn = column{title: "cancelled", width: len("cancelled"), draw: func(cell canvas.Area, p *watch.Pool) {
	count := short(p.CancelledInQueue)
	if p.CancelledInQueue.Known && p.Queued.Value > watch.MostInspected {
		count += "+"
	}
	cell.PrintRight(canvas.Styled(text.Count(p.CancelledInQueue, theme.Queue).Style, count))
}}

var completionsColumn = column{title: "done/s", width: len("done/s"), draw: func(cell canvas.Area, p *watch.Pool) {
	if rate := p.Flow.CompletionRate(); rate.Known {
		cell.PrintRight(text.Plain(chart.Number(rate.Value)))
	} else {
		cell.PrintRight(text.Dim("?"))
	}
}}

var trendMarks = map[int]string{-1: "↓", 0: " ", +1: "↑"}

func queueColumn(s *view.State) column {
	// The limit is left out if it is too far off to matter.
	limitOf := func(p *watch.Pool) string {
		const longestLimit = 9999
		if !p.QueueLimit.Known || p.QueueLimit.Value > longestLimit {
			return ""
		}
		return "/" + p.QueueLimit.String()
	}
	width := widest(&s.Snapshot, func(p *watch.Pool) string {
		deepest := max(p.PeakQueued.Value, p.Queued.Value)
		if limitOf(p) != "" {
			deepest = max(deepest, p.QueueLimit.Value)
		}
		return fmt.Sprint(deepest, limitOf(p), " ")
	})
	return column{title: "queue", width: max(width, len("queue")), draw: func(cell canvas.Area, p *watch.Pool) {
		if p.QueueLimit == watch.Known(0) && p.Queued.Value == 0 {
			cell.PrintRight(canvas.Styled(theme.Faint, "- "))
			return
		}
		style := text.Count(p.Queued, theme.Queue).Style
		trend := trendMarks[0] // an empty queue is going nowhere
		if p.Queued.Value > 0 {
			trend = trendMarks[s.Timeline.Series.Pool(p.Name).QueueTrend()]
		}
		cell.PrintRight(canvas.Styled(style, short(p.Queued)), text.Dim(limitOf(p)), canvas.Styled(style, trend))
	}}
}

// sparklineColumn has the busy workers of the last minute. The times with orphans have the orphans' colour.
func sparklineColumn(s *view.State, width int) column {
	return column{title: sparklineTitle, width: width, left: true, draw: func(cell canvas.Area, p *watch.Pool) {
		if !p.Active.Known {
			return
		}
		history := s.Timeline.Series.Pool(p.Name)
		orphans := history.LastMinute(series.Orphans, cell.Width)
		styleOf := func(i int) theme.Style {
			if orphans[i].Value > 0 {
				return theme.Orphan
			}
			return theme.Useful
		}
		cell.Fill("·", theme.Faint) // for the time before the history began
		chart.Sparkline{
			Values:   history.LastMinute(series.Busy, cell.Width),
			MinScale: float64(chart.GaugeOf(p).Limit),
			StyleOf:  styleOf,
		}.Draw(cell)
	}}
}

func failuresColumn(s *view.State) column {
	const title = "fail/s"
	return column{title: title, width: len(title), draw: func(cell canvas.Area, p *watch.Pool) {
		switch rate := s.Timeline.Series.Pool(p.Name).Now(series.Failures); {
		case !rate.Known:
			cell.PrintRight(text.Dim("?"))
		case rate.Value == 0:
			cell.PrintRight(text.Dim("0"))
		default:
			cell.PrintRight(canvas.Styled(theme.Problem, chart.Number(rate.Value)))
		}
	}}
}
