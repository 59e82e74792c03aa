package timeline

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const markerWidth = 3 // the selection's mark, the tie to a caller, and a space

// A label is the text to the left of a lane.
type label struct {
	selected                           bool
	tie                                string
	name, state, age, call, tenant, on canvas.Span
}

// columns holds the widths of a label's parts, each with the gap after it.
type columns struct{ name, state, age, call, tenant, on int }

func (t *Timeline) columnsFor(width int) columns {
	if !t.snapshot.Has().Calls {
		return t.sampledColumns(width)
	}
	c := columns{name: len("HystrixTimer-1 "), state: len("ORPHANED "), age: len("10.0s "), call: len("#999 ")}
	for _, r := range t.rows {
		if r.thread != nil {
			c.name = max(c.name, len(r.thread.Name)+1)
			c.call = max(c.call, digits(r.thread.Call)+2)
			if r.thread.Tenant != "" {
				t.widest.tenant = max(t.widest.tenant, len("TENANT "), len(r.thread.Tenant)+len("! "))
			}
		}
	}
	// Once wide, a column stays wide, or the lanes would jump about.
	t.widest.name, t.widest.call = max(t.widest.name, c.name), max(t.widest.call, c.call)
	c.name, c.call, c.tenant = min(t.widest.name, width/4), t.widest.call, min(t.widest.tenant, width/8)
	if width >= 120 {
		c.name, c.call, c.on = c.name+1, c.call+1, min(width/6, 24)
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
	return markerWidth + c.name + c.state + c.age + c.call + c.tenant + c.on
}

// titles also says how many rows are out of sight.
func titles(above, below int) label {
	thread := "THREAD"
	if above > 0 {
		thread += fmt.Sprint(" ↑", above)
	}
	if below > 0 {
		thread += fmt.Sprint(" ↓", below)
	}
	title := func(text string) canvas.Span { return canvas.Styled(theme.Dim, text) }
	return label{name: title(thread), state: title("STATE"), age: title("FOR"), call: title("CALL"), tenant: title("TENANT"), on: title("DOING")}
}

// draw writes a label, and returns the rest of the line.
func (c columns) draw(line canvas.Area, l label) canvas.Area {
	cut := func(width int) canvas.Area { return line.CutLeft(width).Sub(0, 0, max(width-1, 0), 1) }
	marker, name := cut(markerWidth), cut(c.name)
	marker.Print(1, canvas.Styled(theme.Faint, l.tie))
	if l.selected {
		marker.Set(0, ">", theme.Key)
		name.Fill(" ", theme.Selected)
		l.name.Style = theme.Selected
	}
	name.PrintTail(l.name)
	cut(c.state).Print(0, l.state)
	cut(c.age).PrintRight(l.age)
	cut(c.call).Print(0, l.call)
	cut(c.tenant).Print(0, l.tenant)
	cut(c.on).Print(0, l.on)
	return line
}

func rowLabel(r row, last *watch.Call, s *watch.Snapshot) label {
	switch {
	case r.thread != nil:
		return threadLabel(r, last, s.At)
	case r.folded > 0:
		return label{name: canvas.Styled(theme.Dim, fmt.Sprintf("+%d idle", r.folded))}
	case r.pool == nil:
		return label{name: canvas.Styled(theme.Strong, "callers")}
	}
	l := label{name: canvas.Styled(theme.Strong, r.pool.Name), state: canvas.Styled(theme.Dim, "no queue")}
	if r.pool.QueueLimit.Value > 0 {
		l.state.Text, l.age = "queue", canvas.Styled(theme.Dim, r.pool.Queued.String())
	}
	if r.pool.Queued.Value > 0 {
		l.state.Style, l.age.Style = theme.Queue, theme.Queue
	}
	return l
}

var stateStyles = map[watch.State]theme.Style{
	watch.Idle: theme.Dim, Ended: theme.Dim, watch.Waiting: theme.Queue, watch.Blocked: theme.Queue, watch.InFallback: theme.Fallback,
}

func threadLabel(r row, last *watch.Call, now time.Duration) label {
	t := r.thread
	style := cmp.Or(stateStyles[t.State], theme.Useful)
	state, since, doing := string(t.State), t.Since, doingOf(t)
	switch {
	case t.Orphaned.Known:
		style, state, since = theme.Alert, "ORPHANED", t.Orphaned.Value
	case t.Leaked:
		style, state, doing = theme.Alert, "LEAKED", "by "+t.Detail
	case t.State != watch.Idle && r.pool != nil && r.pool.Kind == watch.BorrowKind:
		doing = "for " + t.Detail
	}
	l := label{
		name: canvas.Styled(theme.Plain, t.Name), state: canvas.Styled(style, state),
		age: canvas.Styled(style, tenths(max(now-since, 0))), on: canvas.Styled(theme.Dim, doing),
	}
	if t.State == Ended {
		l.age.Text = ""
	}
	l.tenant = tenantOf(t, last)
	if t.Call != 0 {
		l.call = callNumber(t.Call)
	} else if r.pool == nil && last != nil && !last.Over() {
		l.call = callNumber(last.ID)
	}
	return l
}

// tenantOf marks with ! a worker that does not have the tenant of its caller.
func tenantOf(t *watch.Thread, last *watch.Call) canvas.Span {
	if last != nil && last.ID == t.Call && last.CallersTenant != t.Tenant {
		return canvas.Styled(theme.Problem, cmp.Or(t.Tenant, "none")+"!")
	}
	return canvas.Styled(theme.Plain, t.Tenant)
}

func doingOf(t *watch.Thread) string {
	switch {
	case t.State == watch.Reading:
		return "reading " + t.Detail
	case t.State == watch.Waiting:
		return "for " + t.Detail
	case t.State == watch.Blocked:
		return "on " + t.Detail
	case t.Orphaned.Known:
		return cmp.Or(t.Detail, string(t.State))
	default:
		return t.Detail
	}
}

// callerLabel describes the caller of a worker's latest call, which may be nil.
func callerLabel(c *watch.Call, worker *watch.Thread, now time.Duration) label {
	l := label{tie: "┌", name: canvas.Styled(theme.Dim, "no caller yet")}
	if c == nil {
		if worker.Call != 0 { // which began before the watch did
			l.name.Text = "caller unknown"
		}
		return l
	}
	l.name.Text, l.call, l.tenant = cmp.Or(c.Caller, "caller"), callNumber(c.ID), canvas.Styled(theme.Dim, c.CallersTenant)
	style, state, waited := theme.Dim, "answered", c.Returned.Value-c.At
	switch {
	case !c.Returned.Known:
		state, waited = "waiting", now-c.At
	case c.Outcome == watch.Unfinished:
		state = "unknown"
	case c.Fallback == watch.Success:
		style, state, l.on = theme.Fallback, "fallback", canvas.Styled(theme.Dim, "after a "+string(c.Outcome))
	case c.Outcome != watch.Success:
		style, state, l.on = theme.Problem, "failed", canvas.Styled(theme.Dim, "after a "+string(c.Outcome))
	case c.Returned.Value < c.Ended.Value || !c.Ended.Known:
		state, l.on = "went on", canvas.Styled(theme.Dim, "fire and forget")
	}
	l.state, l.age = canvas.Styled(style, state), canvas.Styled(style, tenths(max(waited, 0)))
	return l
}

func callNumber(id int64) canvas.Span { return canvas.Styled(theme.Dim, "#"+strconv.FormatInt(id, 10)) }
