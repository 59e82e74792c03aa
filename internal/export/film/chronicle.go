package film

import (
	"cmp"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/caption"
	"github.com/pooltop/pooltop/internal/tui/incident"
)

// shortestCalm is how long there must be no trouble, for the trouble to be over.
const shortestCalm = 3 * time.Second

// maxMoments bounds the moments of each kind that a source publishes.
var maxMoments = map[MomentKind]int{Caption: 100, Change: 24, Trouble: 24}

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
	// causeSeenAt is when there was last a finding that is more than a symptom.
	causeSeenAt watch.Maybe[time.Duration]
	// omitted is true if a moment was past maxMoments.
	omitted bool
}

func (c *chronicle) add(s *watch.Snapshot, events []watch.Event) {
	c.incidents.Add(s, events)
	for i := range events {
		switch e := &events[i]; e.Kind {
		case watch.Caption:
			c.list(Moment{At: e.At, Kind: Caption, Text: e.Text})
		case watch.Changed:
			c.list(Moment{At: e.At, Kind: Change, Text: e.Text})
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
	if slices.ContainsFunc(s.Findings, isCause) {
		c.causeSeenAt = watch.Known(s.At)
	} else if c.causeSeenAt.Known && s.At-c.causeSeenAt.Value < shortestCalm {
		c.latest = s.Findings
		return // requests that fail just after trouble are its tail, and no news
	}
	for _, f := range s.Findings {
		isSame := func(other watch.Finding) bool { return incident.Same(other, f) }
		// A source of calls is seen often, so a finding must outlast one look. Each sample counts.
		hasLasted := !s.Has().Calls || slices.ContainsFunc(c.latest, isSame)
		if hasLasted && !slices.ContainsFunc(c.seen, isSame) && c.list(Moment{At: s.At, Kind: Trouble, Text: f.Why}) {
			c.seen = append(c.seen, f)
		}
	}
	c.latest = s.Findings
}

// isCause is false for a finding that says only what a load's users met.
func isCause(f watch.Finding) bool { return f.Subject.Kind != watch.LoadSubject }

// addNote lists a user's note, unless the source has published the note too.
func (c *chronicle) addNote(note caption.Caption) {
	isListed := slices.ContainsFunc(c.moments, func(m Moment) bool {
		return m.Kind == Caption && m.Text == note.Text && (m.At-note.At).Abs() <= LookEvery
	})
	if !isListed {
		c.moments = append(c.moments, Moment{At: note.At, Kind: Caption, Text: note.Text})
	}
}

// list adds a moment, or counts it as a repeat. It reports whether the chronicle had room.
func (c *chronicle) list(next Moment) (kept bool) {
	ofKind := 0
	for i := range c.moments {
		m := &c.moments[i]
		if m.Kind != next.Kind {
			continue
		}
		ofKind++
		if m.Text == next.Text {
			m.Repeats++
			return true
		}
	}
	if ofKind == maxMoments[next.Kind] {
		c.omitted = true
		return false
	}
	c.moments = append(c.moments, next)
	return true
}

// inOrder returns the moments by time, for a source that ends at an instant.
func (c *chronicle) inOrder(end time.Duration) []Moment {
	moments := slices.Clone(c.moments)
	if calm := c.calmSince; calm.Known && end-calm.Value >= shortestCalm {
		moments = append(moments, Moment{At: calm.Value, Kind: Calm, Text: "No more trouble was seen."})
	}
	slices.SortStableFunc(moments, func(a, b Moment) int { return cmp.Compare(a.At, b.At) })
	return moments
}
