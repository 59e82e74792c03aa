package timeline

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

func markEntry(m mark, meaning string) []canvas.Span {
	return entry(glyphs[m].glyph, glyphs[m].style, meaning)
}

func entry(glyph string, style theme.Style, meaning string) []canvas.Span {
	return []canvas.Span{canvas.Styled(style, glyph), canvas.Styled(theme.Dim, " "+meaning)}
}

// Legend returns lines of at most width cells that explain the marks of s's timeline, the most important first.
func Legend(s *watch.Snapshot, width int) [][]canvas.Span {
	switch has := s.Has(); {
	case has.Calls:
		return wrap(width,
			markEntry(working, "working"),
			markEntry(orphaned, "ORPHANED"),
			markEntry(waits, "caller waits"),
			markEntry(fallback, "fallback"),
			markEntry(failed, "rejected or failed"),
			markEntry(answered, "answered"),
			markEntry(changed, "a change"),
			entry("1-9+", theme.Queue, "queue depth"),
			markEntry(fallingBack, "runs a fallback"),
			markEntry(idle, "idle"),
			entry("┄┤ ▽", theme.Dim, "time limits ahead"),
		)
	case has.Stacks:
		return wrap(width,
			markEntry(working, "busy"),
			markEntry(orphaned, "suspected orphan"),
			markEntry(waits, "waits"),
			markEntry(idle, "idle"),
			entry("≥", theme.Dim, "at least"),
			entry("?", theme.Dim, "unknown"),
		)
	default:
		return wrap(width,
			entry("▁▄▇", theme.Useful, "share that is busy"),
			markEntry(orphaned, "mostly orphans"),
			markEntry(idle, "idle"),
		)
	}
}

// WaterfallLegend returns one line that explains as many of a Waterfall's marks as fit in width cells.
func WaterfallLegend(width int) []canvas.Span {
	lines := wrap(width,
		markEntry(queued, "queued"),
		markEntry(working, "work"),
		markEntry(timedOut, "timeout"),
		markEntry(fallingBack, "fallback"),
		markEntry(fallback, "its answer"),
		markEntry(orphaned, "orphan"),
		markEntry(failed, "failed"),
		markEntry(answered, "answered"),
	)
	return lines[0]
}

// wrap puts whole entries in lines, two cells apart.
func wrap(width int, entries ...[]canvas.Span) [][]canvas.Span {
	lines := [][]canvas.Span{entries[0]}
	for _, next := range entries[1:] {
		last := &lines[len(lines)-1]
		if canvas.Width(*last...)+2+canvas.Width(next...) > width {
			lines = append(lines, next)
		} else {
			*last = append(*last, canvas.Styled(theme.Plain, "  "))
			*last = append(*last, next...)
		}
	}
	return lines
}
