package timeline

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// markOf returns the mark for a thread's present state.
func markOf(t *watch.Thread) mark {
	switch {
	case t.Orphaned.Known || t.Leaked:
		return orphaned
	case t.State == watch.Idle:
		return idle
	case t.State == watch.Waiting || t.State == watch.Blocked:
		return waits
	case t.State == watch.InFallback:
		return fallingBack
	default:
		return working
	}
}

// A mark is what a cell of a lane shows. When a cell covers several marks the
// highest wins, so zooming out never hides a failure.
type mark uint8

const (
	nothing mark = iota
	idle
	ahead // the time between now and a deadline
	deadline
	timeoutAhead // when a command will time out
	waits
	queued
	answered
	working
	workingAlt
	fallingBack
	orphaned
	fallingBackOverOrphan // in a waterfall, where a call's fallback runs beside its orphaned work
	timedOut
	fallback
	failed
	changed
)

var glyphs = [...]struct {
	glyph string
	style theme.Style
}{
	nothing:               {" ", theme.Plain},
	idle:                  {"·", theme.Faint},
	ahead:                 {"┄", theme.Faint},
	deadline:              {"┤", theme.Dim},
	timeoutAhead:          {"▽", theme.Dim},
	waits:                 {"─", theme.Dim},
	queued:                {"┄", theme.Queue},
	fallingBackOverOrphan: {"▃", theme.Fallback},
	timedOut:              {"▽", theme.Fallback},
	answered:              {"●", theme.Good},
	working:               {"▇", theme.Useful},
	workingAlt:            {"▇", theme.UsefulAlt},
	fallingBack:           {"▃", theme.Fallback},
	orphaned:              {"▒", theme.Orphan},
	fallback:              {"▼", theme.Fallback},
	changed:               {theme.ChangeMark, theme.Key},
	failed:                {"x", theme.Problem},
}

func (m mark) draw(area canvas.Area, x int) { area.Set(x, glyphs[m].glyph, glyphs[m].style) }

// workingShade returns the mark for a thread's nth piece of work. Two shades alternate, to set neighbours apart.
func workingShade(n int) mark { return working + mark(n%2) }
