package header

import (
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/chart"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// UsersWidth is the least width in which DrawUsers has room for its sparklines.
const UsersWidth = 3*figureWidth + 3*minSparkline

const (
	// figureWidth is the room for a figure, its name and the gaps around them.
	figureWidth                = len("  users 999/s ") - 1
	minSparkline, maxSparkline = 5, 16
)

// DrawUsers says, at the right of a line, what the users get: how many requests end each second, the share of those
// that succeed without a fallback, and their p99. Once the source has ended, it counts all their requests.
func DrawUsers(line canvas.Area, s *watch.Snapshot, history *series.Pool) {
	if s.Ending != nil {
		line.PrintRight(totals(s.Loads)...)
		return
	}
	sparkline := min((line.Width-3*figureWidth)/3, maxSparkline)
	if sparkline < minSparkline {
		sparkline = 0
	}
	line = line.CutRight(3 * (figureWidth + sparkline))
	draw := func(name string, value canvas.Span, figure series.Figure, bars chart.Sparkline) {
		line.CutLeft(figureWidth).PrintRight(text.Dim(name+" "), value, text.Plain(" "))
		if sparkline > 0 {
			bars.Values = history.LastMinute(figure, sparkline)
			place := line.CutLeft(sparkline)
			place.Fill("·", theme.Faint) // for the times without a request
			bars.Draw(place)
		}
	}

	perSecond := func(rate float64) string { return chart.Number(rate) + "/s" }
	draw("users", value(history.Now(series.Calls), theme.Strong, perSecond), series.Calls,
		chart.Sparkline{MinScale: 1, Style: theme.Useful})

	share := history.Now(series.ShareOK)
	shares := history.LastMinute(series.ShareOK, max(sparkline, 1))
	styleOf := func(i int) theme.Style { return styleOfShare(shares[i].Value) }
	draw("ok", value(share, styleOfShare(share.Value), percent), series.ShareOK,
		chart.Sparkline{MinScale: 1, StyleOf: styleOf})

	draw("p99", value(history.Now(series.P99), theme.Strong, chart.Seconds), series.P99,
		chart.Sparkline{MinScale: time.Millisecond.Seconds(), Style: theme.Fallback})
}

// value is a dash if no request has ended lately.
func value(figure watch.Maybe[float64], style theme.Style, format func(float64) string) canvas.Span {
	if !figure.Known {
		return text.Dim("-")
	}
	return canvas.Styled(style, format(figure.Value))
}

// percent rounds down, so that 100% means every request.
func percent(share float64) string {
	const roundingError = 1e-9
	return fmt.Sprintf("%d%%", int(100*share+roundingError))
}

func styleOfShare(share float64) theme.Style {
	if share < 1 {
		return theme.Problem
	}
	return theme.Good
}

func totals(loads []watch.Load) []canvas.Span {
	var all watch.Load
	for _, l := range loads {
		all.Requests += l.Requests
		all.OK += l.OK
		all.Degraded += l.Degraded
		all.Failed += l.Failed
	}
	spans := []canvas.Span{text.Dim("requests "), text.Count(watch.Known(all.Requests), theme.Strong)}
	add := func(name string, count int64, style theme.Style) {
		spans = append(spans, text.Dim("  "+name+" "), text.Count(watch.Known(count), style))
	}
	add("ok", all.OK-all.Degraded, theme.Good)
	if all.Degraded > 0 {
		add("fallbacks", all.Degraded, theme.Fallback)
	}
	add("failed", all.Failed, theme.Problem)
	if unfinished := all.Requests - all.OK - all.Failed; unfinished > 0 {
		add("unfinished", unfinished, theme.Problem)
	}
	return spans
}
