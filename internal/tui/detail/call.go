package detail

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/filter"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// WriteCall describes a call in words: its caller's wait, its work, and any fallback and orphaned time.
func WriteCall(p *page.Page, c *watch.Call, now time.Duration) {
	between := func(from time.Duration, to watch.Maybe[time.Duration]) string {
		if !to.Known {
			return watch.Brief(now-from) + " so far"
		}
		return watch.Brief(to.Value - from)
	}
	p.Title(fmt.Sprintf("#%d, %s %s at %s", c.ID, c.Step, c.Target, text.Stamp(c.At)))
	caller := fmt.Sprintf("%s waited %s", cmp.Or(c.Caller, "It"), between(c.At, c.Returned))
	switch {
	case c.Outcome == watch.Success && filter.CallState(c) != string(watch.Success):
		caller += ", and went on without the result"
	case c.Returned.Known:
		caller += ": " + string(c.Outcome)
	}
	if c.Attempts > 1 {
		caller += fmt.Sprintf(", at attempt %d%s", c.Attempts, earlierAttempts(c))
	}
	p.Item("Caller", theme.Plain, caller)
	p.Item("Why", theme.Strong, c.Why)
	work := []string{cmp.Or(string(c.Work), "never admitted")}
	if c.Started.Known {
		work = append(work, "queued "+between(c.AttemptBegan(), c.Started))
		work = append(work, "ran "+between(c.Started.Value, c.Ended)+" on "+c.Worker.Name)
	} else if c.Work == watch.WorkUnfinished {
		work = append(work, "queued "+between(c.AttemptBegan(), c.Ended))
	}
	p.Item("Work", theme.Plain, strings.Join(work, ", "))
	if c.FallbackStarted.Known {
		took := between(c.FallbackStarted.Value, c.FallbackEnded)
		outcome := cmp.Or(c.Fallback, watch.Unfinished)
		p.Item("Fallback", theme.Fallback, fmt.Sprintf("ran %s on %s: %s", took, c.FallbackWorker.Name, outcome))
	}
	if c.Orphaned.Known {
		p.Item("Orphaned", theme.Orphan, between(c.Orphaned.Value, c.Ended))
	}
}

// earlierAttempts says in brackets how the latest few attempts before a call's last one ended, oldest first.
func earlierAttempts(c *watch.Call) string {
	const most = 5
	var ends []string
	for a := c.Previous; a != nil && len(ends) < most; a = a.Previous {
		end := string(a.Outcome)
		if a.Work == watch.WorkUnfinished {
			end += " and still at work"
		}
		ends = slices.Insert(ends, 0, end)
	}
	if ends == nil {
		return ""
	}
	return " (before: " + strings.Join(ends, ", ") + ")"
}

// WriteFrames lists a stack's frames, and marks the frame that is the application's own.
func WriteFrames(p *page.Page, stack *watch.Stack) {
	for _, frame := range stack.Frames {
		if frame == stack.Place {
			p.Line(canvas.Styled(theme.Key, "> "+frame.Function), text.Plain("  "+frame.Location))
		} else {
			p.Line(text.Plain("  "+frame.Function), text.Dim("  "+frame.Location))
		}
	}
}
