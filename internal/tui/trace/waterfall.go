package trace

import (
	"fmt"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/mark"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A Waterfall shows a request's spans one under another, on one time axis, and tells the story of the selected span.
// It shows the request as it grows, and keeps it after the Log has forgotten it.
type Waterfall struct {
	request  *Request
	selected *span
	top      int
}

// NewWaterfall returns the waterfall of a request, with the call of that ID selected.
func NewWaterfall(r *Request, call int64) *Waterfall {
	i := slices.IndexFunc(r.spans, func(s *span) bool { return s.call.ID == call })
	return &Waterfall{request: r, selected: r.spans[max(i, 0)]}
}

// Title names the request.
func (w *Waterfall) Title() string {
	origin := w.request.origin
	if origin.Load == "" {
		return fmt.Sprint("Call #", origin.Request)
	}
	return fmt.Sprintf("Request %d of %s", origin.Request, origin.Load)
}

// Move moves the selection down by a number of rows, or up if the number is negative.
func (w *Waterfall) Move(rows int) {
	lines := w.request.lines()
	w.selected = lines[max(0, min(w.indexIn(lines)+rows, len(lines)-1))].span
}

func (w *Waterfall) indexIn(lines []line) int {
	return slices.IndexFunc(lines, func(l line) bool { return l.span == w.selected })
}

// Legend returns one line that explains as many of a waterfall's marks as fit in width cells.
func Legend(width int) []canvas.Span {
	return mark.Legend(width,
		mark.Queued.Means("queued"),
		mark.Working.Means("runs"),
		mark.Waiting.Means("reads"),
		mark.Orphaned.Means("for nobody"),
		mark.Failed.Means("failed"),
		mark.Fallback.Means("fallback"),
		mark.Entry{Glyph: dim("│"), Meaning: "the request left"},
		mark.LongWait.Means("long read"),
	)[0]
}

// Draw fills an area with the request's verdict, the axis, the spans, and the story of the selected span.
func (w *Waterfall) Draw(area canvas.Area, now time.Duration) {
	const minHeightForStory, storyRows = 10, 2
	r := w.request
	lines := r.lines()
	selected := w.indexIn(lines)
	end := r.end(now)
	area.CutTop(1).Print(1, r.verdict(lines, now)...)
	if area.Height >= minHeightForStory {
		area.CutTop(1).Print(1, dim(r.problem))
		story := area.CutBottom(storyRows)
		story.Inset(1).Paragraph(canvas.Styled(theme.Plain, lines[selected].story(now)))
	}

	labelWidth := 0
	for _, l := range lines {
		labelWidth = max(labelWidth, canvas.Width(l.label()...))
	}
	columns := columns{label: min(max(labelWidth, len("request"))+len(">  "), area.Width*2/5)}
	axis := columns.draw(area.CutTop(1), []canvas.Span{dim("STEP")}, dim("OUTCOME"), dim("TOOK"))
	scale := scale{start: r.began, length: max(end-r.began, time.Millisecond), width: axis.Width - 1}
	scale.drawAxis(axis)
	r.drawOwnLine(area.CutTop(1), columns, scale, now)

	w.top = canvas.ScrollTo(selected, w.top, area.Height, len(lines))
	for y, l := range lines[w.top:min(w.top+area.Height, len(lines))] {
		row := area.Row(y)
		row.OnClick(func(_, _ int) { w.selected = l.span })
		label := l.label()
		if l.span == w.selected {
			row.Set(0, ">", theme.Key)
			label[len(label)-1].Style = theme.Selected
		}
		lane := columns.draw(row, label, l.outcome(), l.took(now))
		if r.left.Known {
			lane.Set(scale.x(r.left.Value), "│", theme.Dim)
		}
		l.drawLane(lane, scale, now)
	}
}

// end returns when the last of the request's work ended, or else now.
func (r *Request) end(now time.Duration) time.Duration {
	end := r.left.Value
	if !r.left.Known && !r.incomplete {
		end = now
	}
	for _, s := range r.spans {
		end = max(end, s.end(now))
	}
	return end
}

// verdict says how the request ended, and for how long work ran on after that.
func (r *Request) verdict(lines []line, now time.Duration) (verdict []canvas.Span) {
	say := func(style theme.Style, text string) { verdict = append(verdict, canvas.Styled(style, text)) }
	took := watch.Brief(r.left.Value - r.began)
	switch {
	case !r.left.Known && r.incomplete:
		say(theme.Strong, "Its end was not seen.")
	case !r.left.Known:
		say(theme.Strong, "Waiting for "+watch.Brief(now-r.began)+" so far.")
	case r.outcome != watch.Success:
		say(theme.Problem, "Failed after "+took+".")
	case r.degraded:
		say(theme.Fallback, "A fallback answered after "+took+".")
	default:
		say(theme.Good, "Answered after "+took+".")
	}
	if after := r.end(now) - r.left.Value; r.left.Known && after >= time.Millisecond {
		style := theme.Plain
		if slices.ContainsFunc(lines, func(l line) bool { return l.unwanted.Known }) {
			style = theme.Alert
		}
		if r.settled == nil {
			say(style, " Its work still runs, "+watch.Brief(after)+" after it left.")
		} else {
			say(style, " Its work ran on for "+watch.Brief(after)+" after it left.")
		}
	}
	if r.incomplete {
		say(theme.Dim, " Some of its events were skipped.")
	}
	if r.omitted > 0 {
		say(theme.Dim, fmt.Sprintf(" Later steps left out: %d.", r.omitted))
	}
	return verdict
}

// drawOwnLine draws the wait of the request itself.
func (r *Request) drawOwnLine(row canvas.Area, columns columns, scale scale, now time.Duration) {
	end := r.end(now)
	if r.left.Known {
		end = r.left.Value
	}
	label := []canvas.Span{canvas.Styled(theme.Strong, "request")}
	lane := columns.draw(row, label, canvas.Span{}, canvas.Styled(theme.Strong, watch.Brief(end-r.began)))
	scale.fill(lane, r.began, end, mark.CallerWaits)
	switch {
	case !r.left.Known:
	case r.outcome != watch.Success:
		mark.Failed.Draw(lane, scale.x(end))
	case r.degraded:
		mark.Fallback.Draw(lane, scale.x(end))
	default:
		mark.Answered.Draw(lane, scale.x(end))
	}
}

func (l line) took(now time.Duration) canvas.Span {
	if l.kind == retrySpan {
		return canvas.Span{}
	}
	return dim(watch.Brief(l.end(now) - l.call.At))
}

// drawLane draws the span's marks in rising order, so that a later mark covers an earlier one.
func (l line) drawLane(lane canvas.Area, scale scale, now time.Duration) {
	c := &l.call
	if l.kind == retrySpan {
		lane.Set(scale.x(c.At), "↻", theme.Queue)
		return
	}
	if started := l.until(c.Started, now); started > c.At {
		scale.fill(lane, c.At, started, mark.Queued)
	}
	if c.Started.Known {
		from, to := c.Started.Value, l.until(c.Ended, now)
		if l.kind == readSpan {
			scale.fill(lane, from, to, mark.Waiting)
			scale.fill(lane, from+mark.LongWaitAfter, to, mark.LongWait)
		} else {
			scale.fill(lane, from, to, mark.Working)
		}
		if l.unwanted.Known && to > l.unwanted.Value {
			scale.fill(lane, max(from, l.unwanted.Value), to, mark.Orphaned)
		}
	}
	if c.FallbackStarted.Known {
		scale.fill(lane, c.FallbackStarted.Value, l.until(c.FallbackEnded, now), mark.FallingBack)
	}
	switch {
	case c.Fallback == watch.Success && c.Returned.Known:
		mark.Fallback.Draw(lane, scale.x(c.Returned.Value))
	case c.Outcome != watch.Success && c.Returned.Known:
		mark.Failed.Draw(lane, scale.x(c.Returned.Value))
	case c.Work == watch.WorkFailed:
		mark.Failed.Draw(lane, scale.x(c.Ended.Value))
	}
}

// columns lays out the text to the left of the lanes.
type columns struct{ label int }

// draw writes a row's text, and returns the row's lane.
func (c columns) draw(row canvas.Area, label []canvas.Span, outcome, took canvas.Span) canvas.Area {
	row.CutLeft(c.label).Inset(1).Print(0, label...)
	row.CutLeft(len("breaker open")).Print(0, outcome)
	row.CutLeft(len(" 1m10s")).PrintRight(took)
	row.CutLeft(2)
	return row
}
