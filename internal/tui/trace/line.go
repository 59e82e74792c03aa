package trace

import (
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A line is a span's place in the tree.
type line struct {
	*span
	branches string
	// unwanted is the instant since when nobody has waited for the span's work, or for any work that it is part of.
	unwanted watch.Maybe[time.Duration]
}

// lines lists the spans depth first.
func (r *Request) lines() (lines []line) {
	children := map[*span][]*span{}
	for _, s := range r.spans {
		children[s.parent] = append(children[s.parent], s)
	}
	var list func(parent line, indent string)
	list = func(parent line, indent string) {
		for i, s := range children[parent.span] {
			branch, trunk := "├ ", "│ "
			if i == len(children[parent.span])-1 {
				branch, trunk = "└ ", "  "
			}
			child := line{span: s, branches: indent + branch, unwanted: parent.unwanted}
			if fallback := parent.span; fallback != nil && fallback.beganInFallback(s) {
				child.unwanted = watch.Maybe[time.Duration]{}
			}
			if own := s.call.Orphaned; own.Known && (!child.unwanted.Known || own.Value < child.unwanted.Value) {
				child.unwanted = own
			}
			lines = append(lines, child)
			list(child, indent+trunk)
		}
	}
	list(line{}, "")
	return lines
}

// beganInFallback reports whether child is part of the span's fallback, rather than of its work.
func (s *span) beganInFallback(child *span) bool {
	return s.call.FallbackStarted.Known && child.thread == s.call.FallbackWorker.ID
}

// end returns when the span's caller, work and fallback were all done, or else now.
func (s *span) end(now time.Duration) time.Duration {
	switch {
	case s.kind == retrySpan:
		return s.call.At
	case s.request.incomplete:
		return max(s.call.At, s.call.Started.Value, s.call.Ended.Value, s.call.Returned.Value)
	default:
		return s.call.At + s.call.Span(now)
	}
}

func dim(text string) canvas.Span { return canvas.Styled(theme.Dim, text) }

func (l line) label() []canvas.Span {
	branches := canvas.Styled(theme.Faint, l.branches)
	switch l.kind {
	case retrySpan:
		return []canvas.Span{branches, canvas.Styled(theme.Queue, fmt.Sprint("retry: attempt ", l.attempt))}
	case readSpan:
		return []canvas.Span{branches, dim("read "), canvas.Styled(theme.Plain, l.call.Target)}
	default:
		what := dim(string(l.call.Step) + " ")
		if l.call.Attempts > 1 {
			what = canvas.Styled(theme.Queue, fmt.Sprint("attempt ", l.call.Attempts, " of "))
		}
		return []canvas.Span{branches, what, canvas.Styled(theme.Plain, l.call.Target)}
	}
}

func (l line) outcome() canvas.Span {
	c := &l.call
	switch {
	case l.kind == retrySpan:
		return canvas.Span{}
	case l.request.incomplete && !c.Returned.Known:
		return dim("unknown")
	case !c.Returned.Known && !c.Started.Known:
		return canvas.Styled(theme.Queue, "queued")
	case !c.Returned.Known:
		return dim("under way")
	case c.Fallback == watch.Success:
		return canvas.Styled(theme.Fallback, "fallback")
	case c.Outcome == watch.ShortCircuited:
		return canvas.Styled(theme.Problem, "breaker open")
	case c.Outcome != watch.Success:
		return canvas.Styled(theme.Problem, string(c.Outcome))
	case c.Work == watch.WorkFailed || c.Work == watch.WorkDropped:
		return canvas.Styled(theme.Problem, string(c.Work))
	case l.unwanted.Known && c.Returned.Value > l.unwanted.Value:
		return canvas.Styled(theme.Orphan, "too late")
	default:
		return dim("ok")
	}
}

// story describes the line in words: its wait in a queue, its worker, its orphaned time, and the reason for its end.
func (l line) story(now time.Duration) string {
	c := &l.call
	if l.kind == retrySpan {
		return fmt.Sprintf("The attempt before failed, so attempt %d began.", l.attempt)
	}
	text := "Read from " + c.Target
	if l.kind == callSpan {
		text = fmt.Sprint("#", c.ID)
		if waited := c.Started.Value - c.At; c.Started.Known && waited >= time.Millisecond {
			text += " waited " + watch.Brief(waited) + ", then"
		}
		switch {
		case !c.Started.Known:
			text += " has not run"
		case c.Step == watch.BorrowStep:
			text += " held " + c.Worker.Name
		default:
			text += " ran on " + c.Worker.Name
		}
	}
	if c.Started.Known {
		workEnd := l.until(c.Ended, now)
		text += " for " + watch.Brief(workEnd-c.Started.Value)
		if wasted := workEnd - max(l.unwanted.Value, c.Started.Value); l.unwanted.Known && wasted > 0 {
			text += ", " + watch.Brief(wasted) + " of that for nobody"
		}
	}
	if c.Why != "" {
		text += ": " + c.Why
	}
	return text
}

// until returns an instant of the span or, if that has yet to come, the span's end so far.
func (s *span) until(instant watch.Maybe[time.Duration], now time.Duration) time.Duration {
	if instant.Known {
		return instant.Value
	}
	return s.end(now)
}
