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

// A label is the text to the left of a lane.
type label struct {
	selected                              bool
	bracket                               string
	name, state, age, call, tenant, doing canvas.Span
	// summary takes the place of all that follows the name.
	summary []canvas.Span
}

// titles returns the columns' titles, with the numbers of rows that are scrolled out of sight.
func titles(above, below int) label {
	thread := "THREAD"
	if above > 0 {
		thread += fmt.Sprint(" ↑", above)
	}
	if below > 0 {
		thread += fmt.Sprint(" ↓", below)
	}
	return label{
		name:   dim(thread),
		state:  dim("STATE"),
		age:    dim("FOR"),
		call:   dim("CALL"),
		tenant: dim("TENANT"),
		doing:  dim("DOING"),
	}
}

func dim(text string) canvas.Span { return canvas.Styled(theme.Dim, text) }

// rowLabel describes a row. last is the latest call of the row's thread, or nil.
func rowLabel(r row, last *watch.Call, s *watch.Snapshot) label {
	switch {
	case r.thread != nil:
		return threadLabel(r, last, s.At)
	case r.folded > 0:
		return label{name: dim(fmt.Sprintf("+%d idle", r.folded))}
	case r.pool == nil:
		return label{name: canvas.Styled(theme.Strong, "callers")}
	}
	return label{name: canvas.Styled(theme.Strong, r.pool.Name)}
}

var stateStyles = map[watch.State]theme.Style{
	watch.Idle:       theme.Dim,
	Ended:            theme.Dim,
	watch.Waiting:    theme.Queue,
	watch.Blocked:    theme.Queue,
	watch.InFallback: theme.Fallback,
}

func threadLabel(r row, last *watch.Call, now time.Duration) label {
	t := r.thread
	l := label{
		name:   canvas.Styled(theme.Plain, t.Name),
		state:  canvas.Styled(cmp.Or(stateStyles[t.State], theme.Useful), string(t.State)),
		tenant: tenantOf(t, last),
		doing:  dim(doingOf(t)),
	}
	if t.Unlisted > 0 {
		l.name.Text += fmt.Sprint(" ×", 1+t.Unlisted)
	}
	since := t.Since
	switch {
	case t.Orphaned.Known:
		l.state = canvas.Styled(theme.Alert, "ORPHANED")
		since = t.Orphaned.Value
	case t.Leaked:
		l.state = canvas.Styled(theme.Alert, "LEAKED")
		l.doing = dim("by " + t.Detail)
	case t.State != watch.Idle && r.pool != nil && r.pool.Kind == watch.BorrowKind:
		l.doing = dim("for " + t.Detail)
	}
	if t.State != Ended {
		l.age = canvas.Styled(l.state.Style, tenths(max(now-since, 0)))
	}
	if t.Call != 0 {
		l.call = callNumber(t.Call)
	} else if r.pool == nil && last != nil && !last.Over() {
		l.call = callNumber(last.ID)
	}
	return l
}

// tenantOf returns a worker's tenant, marked with ! if it differs from the caller's tenant.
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

// callerLabel describes the caller of c, which is a worker's latest call, or nil if none has been seen.
func callerLabel(c *watch.Call, worker *watch.Thread, now time.Duration) label {
	l := label{bracket: "┌", name: dim("no caller yet")}
	if c == nil {
		if worker.Call != 0 { // the call began before the watch did
			l.name = dim("caller unknown")
		}
		return l
	}
	l.name = dim(cmp.Or(c.Caller, "caller"))
	l.call = callNumber(c.ID)
	l.tenant = dim(c.CallersTenant)
	waited := c.Returned.Value - c.At
	switch {
	case !c.Returned.Known:
		l.state = dim("waiting")
		waited = now - c.At
	case c.Outcome == watch.Unfinished:
		l.state = dim("unknown")
	case c.WasRetried:
		l.state = canvas.Styled(theme.Queue, "retried")
		l.doing = dim("after a " + string(c.Outcome))
	case c.Fallback == watch.Success:
		l.state = canvas.Styled(theme.Fallback, "fallback")
		l.doing = dim("after a " + string(c.Outcome))
	case c.Outcome != watch.Success:
		l.state = canvas.Styled(theme.Problem, "failed")
		l.doing = dim("after a " + string(c.Outcome))
	case c.Returned.Value < c.Ended.Value || !c.Ended.Known:
		l.state = dim("went on")
		l.doing = dim("fire and forget")
	default:
		l.state = dim("answered")
	}
	l.age = canvas.Styled(l.state.Style, tenths(max(waited, 0)))
	return l
}

func callNumber(id int64) canvas.Span { return dim("#" + strconv.FormatInt(id, 10)) }

// tenths formats a duration to a tenth of a second, or more briefly from a minute on.
func tenths(d time.Duration) string {
	if d < time.Minute {
		return strconv.FormatFloat(d.Seconds(), 'f', 1, 64) + "s"
	}
	return watch.Brief(d)
}
