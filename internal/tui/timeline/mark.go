package timeline

import (
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/mark"
)

// markOf returns the mark for a thread's present state.
func markOf(t *watch.Thread) mark.Mark {
	switch {
	case t.Orphaned.Known || t.Leaked:
		return mark.Orphaned
	case t.State == watch.Idle || t.State == Ended:
		return mark.Idle
	case t.State == watch.Waiting || t.State == watch.Blocked || t.State == watch.Reading:
		return mark.Waiting
	case t.State == watch.InFallback:
		return mark.FallingBack
	default:
		return mark.Working
	}
}

// shade returns Working or Waiting as a thread's nth piece of work has it: two shades alternate, to set neighbours
// apart. Any other mark has one shade.
func shade(m mark.Mark, n int) mark.Mark {
	switch {
	case n%2 == 1 && m == mark.Working:
		return mark.WorkingAlt
	case n%2 == 1 && m == mark.Waiting:
		return mark.WaitingAlt
	default:
		return m
	}
}
