package timeline

import (
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/mark"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// Legend returns lines of at most width cells that explain the marks of s's timeline, the most important first.
func Legend(s *watch.Snapshot, width int) [][]canvas.Span {
	switch has := s.Has(); {
	case has.Calls:
		return mark.Legend(width, callEntries(s)...)
	case has.Stacks:
		orphan := "suspected orphan"
		if has.Settings { // only the agent gives both stacks and settings
			orphan = "orphan"
		}
		return mark.Legend(width,
			mark.Working.Means("busy"),
			mark.Waiting.Means("waits"),
			mark.Lingering.Means(watch.Brief(lingersAfter)+" in one place"),
			mark.Stuck.Means(watch.Brief(stuckAfter)),
			mark.Orphaned.Means(orphan),
			mark.Idle.Means("idle"),
			mark.Entry{Glyph: dim("≥"), Meaning: "at least"},
			mark.Entry{Glyph: dim("?"), Meaning: "unknown"},
		)
	default:
		return mark.Legend(width,
			mark.Entry{Glyph: canvas.Styled(theme.Useful, "▂▄▇"), Meaning: "share that is busy"},
			mark.Orphaned.Means("mostly orphans"),
			mark.Idle.Means("idle"),
		)
	}
}

func callEntries(s *watch.Snapshot) []mark.Entry {
	entries := []mark.Entry{mark.Working.Means("works"), mark.Waiting.Means("waits"), mark.LongWait.Means("waits long")}
	if slices.ContainsFunc(s.Pools, func(p watch.Pool) bool { return p.WrongTenant.Value+p.NoTenant.Value > 0 }) {
		entries = append(entries, mark.WrongTenant.Means("not the caller's tenant"))
	}
	if len(s.Loaders) > 0 {
		entries = append(entries, mark.Unseen.Means("not seen"))
	}
	return append(entries,
		mark.Orphaned.Means("ORPHANED"),
		mark.Failed.Means("failed"),
		mark.Fallback.Means("fallback"),
		mark.CallerWaits.Means("caller waits"),
		mark.Answered.Means("answered"),
		mark.Changed.Means("a change"),
		mark.FallingBack.Means("runs a fallback"),
		mark.Idle.Means("idle"),
		mark.Entry{Glyph: dim("┄┤ ▽"), Meaning: "time limits ahead"},
	)
}

// WaterfallLegend returns one line that explains as many of a Waterfall's marks as fit in width cells.
func WaterfallLegend(width int) []canvas.Span {
	return mark.Legend(width,
		mark.Queued.Means("queued"),
		mark.Working.Means("work"),
		mark.TimedOut.Means("timeout"),
		mark.FallingBack.Means("fallback"),
		mark.Fallback.Means("its answer"),
		mark.Orphaned.Means("orphan"),
		mark.Failed.Means("failed"),
		mark.Answered.Means("answered"),
	)[0]
}
