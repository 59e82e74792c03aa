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
	// captions are published among the lines, each when its instant comes.
	captions []watch.Event
	now      time.Duration
	state    watch.Snapshot
	// undecoded is the last snapshot played, until Snapshot decodes it into state.
	undecoded json.RawMessage
	// stateAt is the instant of that snapshot.
	stateAt time.Duration
	// stateLags is true if an event has been played since that snapshot.
	stateLags bool
}

// ReplayFrom returns a replay that starts at the last seek point that is not after instant.
func (r *Recording) ReplayFrom(instant time.Duration) *Replay {
	firstAfter := sort.Search(len(r.seekPoints), func(i int) bool { return r.seekPoints[i].at > instant })
	from := r.seekPoints[max(0, firstAfter-1)]
	p := &Replay{
		cursor:   r.cursorAt(from.offset),
		captions: r.captionsFrom(from.at),
		now:      from.at,
		state:    watch.Snapshot{Name: r.Name},
	}
	p.advance()
	if p.next != nil && p.next.Snapshot != nil {
		p.undecoded = p.next.Snapshot
		p.stateAt = p.next.At
		p.advance()
	}
	return p
}

// advance reads the next line that is not a note, without playing it.
func (p *Replay) advance() {
	for {
		p.next = new(line)
		if err := p.cursor.read(p.next); err != nil {
			p.next = nil
			return
		}
		if p.next.Note == "" {
			return
		}
	}
}

// Step plays the next line, unless that line is after limit.
// It reports whether there may be more lines up to limit.
func (p *Replay) Step(_ context.Context, limit time.Duration) (more bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch l := p.next; {
	case l == nil:
		return false
	case len(p.captions) > 0 && p.captions[0].At <= min(l.instant(), limit):
		p.Publish(&p.captions[0])
		p.now = max(p.now, p.captions[0].At)
		p.captions = p.captions[1:]
		return true
	case l.instant() > limit:
		p.now = max(p.now, limit)
		return false
	case l.Event != nil:
		p.Publish(l.Event)
		p.stateLags = true
	case l.Snapshot != nil:
		p.stateLags = false
		p.undecoded = l.Snapshot
		p.stateAt = l.At
	}
	p.now = max(p.now, p.next.instant())
	p.advance()
	return p.next != nil
}

// StateLags reports whether an event has been played that Snapshot does not show yet.
func (p *Replay) StateLags() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stateLags
}

// Now returns the instant that the replay has reached.
func (p *Replay) Now() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.now
}

// Ended reports whether the replay has played the last line.
func (p *Replay) Ended() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.next == nil
}

// Snapshot implements watch.Source, with the last snapshot that has been played.
func (p *Replay) Snapshot() watch.Snapshot {
	s, _ := p.State()
	return s
}

// State returns what Snapshot does, and how long before its instant the state was recorded.
func (p *Replay) State() (_ watch.Snapshot, age time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.undecoded != nil {
		p.state = watch.Snapshot{}
		_ = json.Unmarshal(p.undecoded, &p.state) // Open has checked it
		p.undecoded = nil
	}
	p.state.At = p.now
	return p.state, p.now - p.stateAt
}
