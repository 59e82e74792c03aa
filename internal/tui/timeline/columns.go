package timeline

import (
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// markerWidth is the room for the selection's mark, the bracket that joins a caller to its worker, and a space.
const markerWidth = 3

// columns holds the widths of a label's parts, each with the gap after it.
type columns struct{ name, state, age, call, tenant, doing int }

// columnsFor sizes the columns for the present rows. A column never narrows again, or the lanes would jump about.
func (t *Timeline) columnsFor(width int) columns {
	if !t.snapshot.Has().Calls {
		return t.sampledColumns(width)
	}
	widest := &t.widest
	widest.name = max(widest.name, len("HystrixTimer-1 "))
	widest.call = max(widest.call, len("#999 "))
	for _, r := range t.rows {
		if r.thread == nil {
			continue
		}
		widest.name = max(widest.name, len(r.thread.Name)+len(" "))
		widest.call = max(widest.call, digits(r.thread.Call)+len("# "))
		if r.thread.Tenant != "" {
			widest.tenant = max(widest.tenant, len("TENANT "), len(r.thread.Tenant)+len("! "))
		}
	}
	c := columns{
		name:   min(widest.name, width/4),
		state:  len("ORPHANED "),
		age:    len("10.0s "),
		call:   widest.call,
		tenant: min(widest.tenant, width/8),
	}
	const wideScreen, maxDoing = 120, 24
	if width >= wideScreen {
		c.name++
		c.call++
		c.doing = min(width/6, maxDoing)
	}
	return c
}

func digits(n int64) (count int) {
	for ; n > 0; n /= 10 {
		count++
	}
	return count
}

func (c columns) total() int {
	return markerWidth + c.name + c.state + c.age + c.call + c.tenant + c.doing
}

// draw writes a label, and returns the rest of the line.
func (c columns) draw(line canvas.Area, l label) canvas.Area {
	cut := func(width int) canvas.Area { return line.CutLeft(width).Sub(0, 0, max(width-1, 0), 1) }
	marker := cut(markerWidth)
	name := cut(c.name)
	marker.Print(1, canvas.Styled(theme.Faint, l.bracket))
	if l.selected {
		marker.Set(0, ">", theme.Key)
		name.Fill(" ", theme.Selected)
		l.name.Style = theme.Selected
	}
	name.PrintTail(l.name)
	if l.summary != nil {
		cut(c.total()-markerWidth-c.name).Print(0, l.summary...)
		return line
	}
	cut(c.state).Print(0, l.state)
	cut(c.age).PrintRight(l.age)
	cut(c.call).Print(0, l.call)
	cut(c.tenant).Print(0, l.tenant)
	cut(c.doing).Print(0, l.doing)
	return line
}
