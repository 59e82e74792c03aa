package timeline

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

func explain(m mark, meaning string) []canvas.Span {
	return entry(looks[m].glyph, looks[m].style, meaning)
}

func entry(glyph string, style theme.Style, meaning string) []canvas.Span {
	return []canvas.Span{canvas.Styled(style, glyph), canvas.Styled(theme.Dim, " "+meaning)}
}

// Legend returns lines that explain the marks, the most telling first.
func Legend(s *watch.Snapshot, width int) [][]canvas.Span {
	switch {
	case !s.Has().Calls && !s.Has().Stacks:
		return wrap(width, entry("▁▄▇", theme.Useful, "share that is busy"), explain(orphaned, "mostly orphans"), explain(idle, "idle"))
	case !s.Has().Calls:
		return wrap(width, explain(working, "busy"), explain(orphaned, "suspected orphan"), explain(waits, "waits"), explain(idle, "idle"),
			entry("≥", theme.Dim, "at least"), entry("?", theme.Dim, "unknown"))
	}
	return wrap(width,
		explain(working, "working"), explain(orphaned, "ORPHANED"), explain(waits, "caller waits"), explain(fallback, "fallback"),
		explain(failed, "rejected or failed"), explain(answered, "answered"), entry(theme.ChangeMark, theme.Key, "a change"),
		entry("1-9+", theme.Queue, "queue depth"), explain(fallingBack, "runs a fallback"), explain(idle, "idle"),
		entry("┄┤ ▽", theme.Dim, "time limits ahead"))
}

// WaterfallLegend returns one line that explains a Waterfall.
func WaterfallLegend(width int) []canvas.Span {
	return wrap(width,
		explain(queued, "queued"), explain(working, "work"), explain(timedOut, "timeout"), explain(fallingBack, "fallback"),
		explain(fallback, "its answer"), explain(orphaned, "orphan"), explain(failed, "failed"), explain(answered, "answered"))[0]
}

func wrap(width int, entries ...[]canvas.Span) [][]canvas.Span {
	lines := [][]canvas.Span{entries[0]}
	for _, next := range entries[1:] {
		last := &lines[len(lines)-1]
		if canvas.Width(*last...)+2+canvas.Width(next...) > width {
			lines = append(lines, next)
		} else {
			*last = append(append(*last, canvas.Styled(theme.Plain, "  ")), next...)
		}
	}
	return lines
}
