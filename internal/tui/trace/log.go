// Package trace draws one request's whole tree as a waterfall: its retries, commands, waits in queues, borrowed slots
// and reads, and what ran on after it left. A [Log] builds the trees from a source's events, recorded or live.
package trace

import (
	"container/list"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/nesting"
)

// These limits keep memory flat under any load. They count spans.
const (
	maxPerRequest = 500
	// maxSettled bounds the requests in which nothing is under way. The oldest of those are forgotten.
	maxSettled = 10_000
	// maxKept bounds all the requests. Beyond it, new spans are only counted.
	maxKept = 100_000
)

// A Request is the tree of one request of a load or, in a source that has no loads, of one outermost call.
type Request struct {
	origin watch.Origin
	began  time.Duration
	// left is when the request had its answer, which outcome, degraded and problem describe.
	left     watch.Maybe[time.Duration]
	outcome  watch.Outcome
	degraded bool
	problem  string

	spans []*span // in the order begun
	// omitted counts the spans that there was no room for, and incomplete is set if events were lost.
	omitted    int
	incomplete bool

	underWay int           // spans
	settled  *list.Element // its place among the settled requests, if nothing is under way
}

type spanKind uint8

const (
	callSpan spanKind = iota
	readSpan
	retrySpan // the instant at which another attempt begins
)

// A span is one line of a waterfall.
type span struct {
	kind    spanKind
	request *Request
	parent  *span // nil for what the request's own thread did
	thread  int64 // that began the span
	// call is the span's history. A read has only At, Target, Started, Ended, Returned, Outcome and Why.
	call    watch.Call
	attempt int
}

// A Log keeps the requests that are under way, and the latest that are not. The zero value is empty.
type Log struct {
	requests map[watch.Origin]*Request
	calls    map[watch.AttemptID]*span
	reads    map[int64]*span // those under way, by thread ID
	inside   nesting.Tracker[*span]

	settled                  list.List // of *Request, oldest first
	settledSpans, totalSpans int
}

// Add records the events since the last call. skipped says that events were lost after those.
func (l *Log) Add(events []watch.Event, skipped bool) {
	if l.requests == nil {
		l.requests = map[watch.Origin]*Request{}
		l.calls = map[watch.AttemptID]*span{}
		l.reads = map[int64]*span{}
	}
	for i := range events {
		l.apply(&events[i])
	}
	if skipped {
		l.giveUpOnOpenRequests()
	}
}

// OfCall returns the request that made a call, or nil if that request is not kept.
func (l *Log) OfCall(id int64) *Request {
	if s := l.calls[watch.AttemptID{Call: id, Attempt: 1}]; s != nil {
		return s.request
	}
	return nil
}

func (l *Log) apply(e *watch.Event) {
	switch {
	case e.Kind == watch.Called:
		if s := l.begin(e, callSpan); s != nil {
			s.call.Apply(e)
			l.calls[e.AttemptID()] = s
		}
	case e.Kind == watch.Retried:
		l.retry(e)
	case e.Kind == watch.Sent:
		if s := l.begin(e, readSpan); s != nil {
			l.reads[e.Thread.ID] = s
		}
	case e.Kind == watch.Received:
		l.endRead(e)
	case e.Kind == watch.RequestEnded:
		if r := l.requests[e.Origin]; r != nil {
			r.began = e.At - e.Took
			r.leave(e)
		}
	case e.Kind == watch.Noted && e.Attempt > 0:
		if s := l.begin(e, retrySpan); s != nil {
			s.attempt = e.Attempt
			l.end(s)
		}
	default:
		l.applyToCall(e)
	}
}

func (r *Request) leave(e *watch.Event) {
	r.left = watch.Known(e.At)
	r.outcome = e.Outcome
	r.degraded = e.Degraded
	r.problem = e.Text
}

func (l *Log) applyToCall(e *watch.Event) {
	s := l.calls[e.AttemptID()]
	switch e.Kind {
	case watch.WorkStarted, watch.FallbackStarted:
		if s != nil {
			l.inside.Enter(e, s)
		}
	case watch.WorkEnded, watch.FallbackEnded:
		l.inside.Leave(e)
	default:
	}
	if s == nil || s.request.incomplete {
		return
	}
	wasOver := s.call.Over()
	s.call.Apply(e)
	if e.Kind == watch.Returned && s.parent == nil && s.request.origin.Load == "" {
		s.request.leave(e)
	}
	if s.call.Over() && !wasOver {
		l.end(s)
	}
}

// retry gives a call's next attempt a span beside that of the attempt before.
func (l *Log) retry(e *watch.Event) {
	last := l.calls[watch.AttemptID{Call: e.Call, Attempt: e.Attempt - 1}]
	if last == nil || last.request.incomplete {
		return
	}
	call := last.call
	call.Apply(e)
	last.call = *call.Previous
	if next := l.add(e, callSpan, last.request, last.parent); next != nil {
		next.call = call.LastAttempt()
		next.thread = last.thread
		l.calls[e.AttemptID()] = next
	}
	if last.call.Over() {
		l.end(last)
	}
}

func (l *Log) endRead(e *watch.Event) {
	s := l.reads[e.Thread.ID]
	if s == nil {
		return
	}
	delete(l.reads, e.Thread.ID)
	s.call.Ended = watch.Known(e.At)
	s.call.Returned = watch.Known(e.At)
	s.call.Outcome = e.Outcome
	s.call.Why = e.Text
	l.end(s)
}

// begin adds a span to the request of e, under the call that the thread of e is in. It returns nil if there is no room.
func (l *Log) begin(e *watch.Event, kind spanKind) *span {
	parent, _ := l.inside.Innermost(e.Thread)
	r := l.requestOf(e, parent)
	if r == nil || r.incomplete {
		return nil
	}
	return l.add(e, kind, r, parent)
}

// add adds a span that begins with e to a request. It returns nil if there is no room.
func (l *Log) add(e *watch.Event, kind spanKind, r *Request, parent *span) *span {
	if len(r.spans) >= maxPerRequest || l.totalSpans >= maxKept {
		r.omitted++
		return nil
	}
	if r.settled != nil {
		l.settled.Remove(r.settled)
		l.settledSpans -= len(r.spans)
		r.settled = nil
	}
	s := &span{kind: kind, request: r, parent: parent, thread: e.Thread.ID}
	s.call = watch.Call{At: e.At, Target: e.Target, Started: watch.Known(e.At), Outcome: watch.Unfinished}
	r.spans = append(r.spans, s)
	r.underWay++
	l.totalSpans++
	return s
}

// requestOf finds or begins the request of an event. It returns nil if there is no room, or no request to belong to.
func (l *Log) requestOf(e *watch.Event, parent *span) *Request {
	if parent != nil {
		return parent.request
	}
	origin := e.Origin
	if origin.Load == "" {
		origin.Request = e.Call
	}
	r := l.requests[origin]
	if r == nil && origin != (watch.Origin{}) && l.totalSpans < maxKept {
		r = &Request{origin: origin, began: e.At}
		l.requests[origin] = r
	}
	return r
}

func (l *Log) end(s *span) {
	s.request.underWay--
	if s.request.underWay == 0 {
		l.settle(s.request)
	}
}

// settle makes a request the latest in which nothing is under way, and forgets the oldest such requests.
func (l *Log) settle(r *Request) {
	r.settled = l.settled.PushBack(r)
	l.settledSpans += len(r.spans)
	for l.settledSpans > maxSettled {
		oldest := l.settled.Remove(l.settled.Front()).(*Request)
		l.settledSpans -= len(oldest.spans)
		l.totalSpans -= len(oldest.spans)
		delete(l.requests, oldest.origin)
		for _, s := range oldest.spans {
			delete(l.calls, watch.AttemptID{Call: s.call.ID, Attempt: max(s.call.Attempts, 1)})
		}
	}
}

// giveUpOnOpenRequests marks the requests under way as incomplete, since their ends might never be seen.
func (l *Log) giveUpOnOpenRequests() {
	l.inside.Forget()
	clear(l.reads)
	for _, r := range l.requests {
		if r.settled == nil {
			r.incomplete = true
			l.settle(r)
		}
	}
}
