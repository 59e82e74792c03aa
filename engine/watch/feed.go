package watch

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// A Hub hands a source's events to its feeds. The zero value is ready to use,
// and is safe for concurrent use.
type Hub struct {
	wanted atomic.Uint64 // a bit for each kind that some feed takes

	mu    sync.Mutex // guards the feeds' backlogs too, so that every feed sees one order
	feeds []*Feed
}

// A Feed holds events until they are read. When it is full it counts and discards new events, rather than hold up the
// source.
type Feed struct {
	hub     *Hub
	kinds   uint64
	backlog int

	unread  []Event
	spare   []Event
	skipped int
}

// Subscribe implements [Source].
func (h *Hub) Subscribe(backlog int, kinds ...EventKind) *Feed {
	f := &Feed{hub: h, backlog: backlog}
	for _, kind := range kinds {
		f.kinds |= 1 << kind
	}
	if len(kinds) == 0 {
		f.kinds = math.MaxUint64
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.feeds = append(h.feeds, f)
	h.wanted.Or(f.kinds)
	return f
}

// Wants reports whether any feed takes this kind, so that a source can skip the
// cost of describing an event that nobody would read.
func (h *Hub) Wants(kind EventKind) bool { return h.wanted.Load()&(1<<kind) != 0 }

// Publish adds a copy of e to every feed that takes its kind.
func (h *Hub) Publish(e *Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, f := range h.feeds {
		switch {
		case f.kinds&(1<<e.Kind) == 0:
		case len(f.unread) < f.backlog:
			f.unread = append(f.unread, *e)
		default:
			f.skipped++
		}
	}
}

// Close ends every feed. What they hold can still be read.
func (h *Hub) Close() { h.remove(func(*Feed) bool { return true }) }

func (h *Hub) remove(unwanted func(*Feed) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.feeds = slices.DeleteFunc(h.feeds, unwanted)
	var wanted uint64
	for _, f := range h.feeds {
		wanted |= f.kinds
	}
	h.wanted.Store(wanted)
}

// Read returns the events since the last Read, and how many later events did not fit. It does not wait. The slice is
// valid until the next Read.
func (f *Feed) Read() (events []Event, skipped int) {
	f.hub.mu.Lock()
	defer f.hub.mu.Unlock()
	events, skipped = f.unread, f.skipped
	f.unread = f.spare[:0]
	f.spare = events
	f.skipped = 0
	return events, skipped
}

// Room returns how many more events the feed can hold before the next Read.
func (f *Feed) Room() int {
	f.hub.mu.Lock()
	defer f.hub.mu.Unlock()
	return f.backlog - len(f.unread)
}

// Close ends the feed. What it holds can still be read.
func (f *Feed) Close() { f.hub.remove(func(other *Feed) bool { return other == f }) }
