package film

import (
	"cmp"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/incident"
)

// maxMoments bounds the moments of each kind.
const maxMoments = 24

// A MomentKind says why a moment matters.
type MomentKind string

// The kinds of moment.
const (
	Caption MomentKind = "caption" // a scenario's words, or a user's note
	Change  MomentKind = "change"
	Trouble MomentKind = "trouble" // a finding was first seen
	Calm    MomentKind = "calm"    // the last trouble had ended
)

// A Moment is an entry in the list of what happened.
type Moment struct {
	At   time.Duration
	Kind MomentKind
	Text string
	// Repeats counts the later times that the same thing happened.
	Repeats int
}

var chronicledKinds = []watch.EventKind{
	watch.Caption, watch.Changed, watch.TimedOut, watch.Refused, watch.RequestEnded,
}

// A chronicle follows a source, and lists each thing that happened once. The zero value is empty.
type chronicle struct {
	moments   []Moment
	incidents incident.Log
	// seen has the findings that have their moment, and latest has those of the last look.
	seen, latest []watch.Finding
	// calmSince is when trouble was first absent, unless there has been trouble since, or never any.
	calmSince watch.Maybe[time.Duration]
	// omitted is true if a moment was past maxMoments.
	omitted bool
}

func (c *chronicle) add(s *watch.Snapshot, events []watch.Event) {
	c.incidents.Add(s, events)
	for i := range events {
		switch e := &events[i]; e.Kind {
		case watch.Caption:
			c.note(Moment{At: e.At, Kind: Caption, Text: e.Text})
		case watch.Changed:
			c.note(Moment{At: e.At, Kind: Change, Text: e.Text})
		default:
		}
	}
	if sumsUp(s) {
		return
	}
	failures := c.incidents.Failures
	failed := len(failures) > 0 && failures[len(failures)-1].To > c.calmSince.Value
	switch {
	case len(s.Findings) > 0 || s.Stale:
		c.calmSince = watch.Maybe[time.Duration]{}
	case len(c.seen) > 0 && (failed || !c.calmSince.Known):
		c.calmSince = watch.Known(s.At)
	}
	for _, f := range s.Findings {
		isSame := func(other watch.Finding) bool { return incident.Same(other, f) }
		// A source of calls is seen often, so a finding must outlast one look. Each sample counts.
		hasLasted := !s.Has().Calls || slices.ContainsFunc(c.latest, isSame)
		if hasLasted && !slices.ContainsFunc(c.seen, isSame) && c.note(Moment{At: s.At, Kind: Trouble, Text: f.Why}) {
			c.seen = append(c.seen, f)
		}
	}
	c.latest = s.Findings
}

// note reports whether the chronicle had room for a moment.
func (c *chronicle) note(next Moment) (kept bool) {
	ofKind := 0
	for i := range c.moments {
		m := &c.moments[i]
		if m.Kind != next.Kind {
			continue
		}
		ofKind++
		if m.Text == next.Text {
			if (next.At - m.At).Abs() > LookEvery { // a note comes from the reel, and from the footage too
				m.Repeats++
			}
			return true
		}
	}
	if ofKind == maxMoments {
		c.omitted = true
		return false
	}
	c.moments = append(c.moments, next)
	return true
}

// inOrder returns the moments by time, for a source that ends at an instant.
func (c *chronicle) inOrder(end time.Duration) []Moment {
	const shortestCalm = 3 * time.Second
	moments := slices.Clone(c.moments)
	if calm := c.calmSince; calm.Known && end-calm.Value >= shortestCalm {
		moments = append(moments, Moment{At: calm.Value, Kind: Calm, Text: "No more trouble was seen."})
	}
	slices.SortStableFunc(moments, func(a, b Moment) int { return cmp.Compare(a.At, b.At) })
	return moments
}
