package record

import (
	"context"
	"encoding/json"
	"sort"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Replay is a source that goes through a recording as it is stepped. It is safe for
// concurrent use.
type Replay struct {
	watch.Hub

	mu     sync.Mutex
	cursor *cursor
	next   *line // nil at the end
	now    time.Duration
	state  watch.Snapshot
	// latest is the last snapshot passed, if nobody has asked for it yet.
	latest json.RawMessage
}

// ReplayFrom returns a replay that starts at the last snapshot marked before an instant.
func (r *Recording) ReplayFrom(instant time.Duration) *Replay {
	from := r.marks[max(0, sort.Search(len(r.marks), func(i int) bool { return r.marks[i].at > instant })-1)]
	p := &Replay{cursor: r.cursorAt(from.offset, r.end), now: from.at, state: watch.Snapshot{Name: r.Name}}
	if p.advance(); p.next != nil && p.next.Snapshot != nil {
		p.latest = p.next.Snapshot
		p.advance()
	}
	return p
}

func (p *Replay) advance() {
	if p.next = new(line); p.cursor.read(p.next) != nil {
		p.next = nil
	}
}

// Step plays the next line, unless it is after limit, and reports whether there may be
// more before then.
func (p *Replay) Step(_ context.Context, limit time.Duration) (more bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch l := p.next; {
	case l == nil:
		return false
	case l.instant() > limit:
		p.now = max(p.now, limit)
		return false
	case l.Event != nil:
		p.Publish(l.Event)
	case l.Snapshot != nil:
		p.latest = l.Snapshot
	}
	p.now = max(p.now, p.next.instant())
	p.advance()
	return p.next != nil
}

// Now returns how far it has come.
func (p *Replay) Now() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.now
}

// Ended reports whether it has played the last line.
func (p *Replay) Ended() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.next == nil
}

// Snapshot implements watch.Source, with the last one recorded before now.
func (p *Replay) Snapshot() watch.Snapshot {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.latest != nil {
		p.state = watch.Snapshot{}
		_ = json.Unmarshal(p.latest, &p.state) // Open has checked it
		p.latest = nil
	}
	p.state.At = p.now
	return p.state
}
