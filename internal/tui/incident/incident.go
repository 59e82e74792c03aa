// Package incident remembers when a source was in trouble. A snapshot has only the findings of its own instant;
// a [Log] keeps each of them with the time for which it was seen, and the instants of failures and of changes.
package incident

import (
	"cmp"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/series"
)

const (
	maxIncidents = 200
	maxSpells    = 4096
	// grace is the longest pause after which trouble still counts as the same trouble.
	grace = time.Second
)

// A Spell is a stretch of time.
type Spell struct{ From, To time.Duration }

// touches reports whether the spells overlap, or are no further apart than the grace.
func (s Spell) touches(other Spell) bool { return other.From <= s.To+grace && s.From <= other.To+grace }

func (s *Spell) include(at time.Duration) { *s = Spell{min(s.From, at), max(s.To, at)} }

// An Incident is a finding as it was last worded, and the time for which it was seen.
type Incident struct {
	watch.Finding
	Spell
}

// A Log is the trouble of one run. It outlasts a rewind, so that the user can go forward to trouble again.
// The zero value is empty.
type Log struct {
	// Changes are the instants at which the source was changed, in order.
	Changes []time.Duration
	// Failures are the spells in which callers timed out, were refused or failed, in order.
	Failures []Spell

	incidents []Incident
	lastSeen  time.Duration
}

// Add records a snapshot, and the events that led to it. Time that is played twice is recorded once.
func (l *Log) Add(s *watch.Snapshot, events []watch.Event) {
	for i := range events {
		l.addEvent(&events[i])
	}
	sinceLast := Spell{min(l.lastSeen, s.At), s.At}
	l.lastSeen = s.At
	if s.Ending != nil { // its findings sum the whole run up
		return
	}
	for _, f := range s.Findings {
		i := l.find(f, sinceLast)
		if i < 0 {
			l.incidents = series.AppendBounded(l.incidents, Incident{f, Spell{s.At, s.At}}, maxIncidents)
			continue
		}
		l.incidents[i].Finding = f
		l.incidents[i].include(s.At)
	}
}

func (l *Log) addEvent(e *watch.Event) {
	switch {
	case e.Kind == watch.Changed:
		if n := len(l.Changes); n == 0 || e.At > l.Changes[n-1] {
			l.Changes = series.AppendBounded(l.Changes, e.At, maxSpells)
		}
	case e.Kind == watch.TimedOut, e.Kind == watch.Refused, e.Kind == watch.RequestEnded && e.Outcome != watch.Success:
		n := len(l.Failures)
		if n == 0 || e.At > l.Failures[n-1].To+grace {
			l.Failures = series.AppendBounded(l.Failures, Spell{e.At, e.At}, maxSpells)
		} else {
			l.Failures[n-1].To = max(l.Failures[n-1].To, e.At)
		}
	}
}

// Same reports whether two findings are about the same trouble, however they are worded.
func Same(a, b watch.Finding) bool { return a.ID == b.ID && a.Subject.String() == b.Subject.String() }

func (l *Log) find(f watch.Finding, during Spell) int {
	return slices.IndexFunc(l.incidents, func(i Incident) bool { return Same(i.Finding, f) && i.touches(during) })
}

// Since returns when a finding that holds at an instant was first seen.
func (l *Log) Since(f watch.Finding, now time.Duration) watch.Maybe[time.Duration] {
	if i := l.find(f, Spell{now, now}); i >= 0 {
		return watch.Known(l.incidents[i].From)
	}
	return watch.Maybe[time.Duration]{}
}

// Others returns the incidents that are not under way in a snapshot, the latest first.
func (l *Log) Others(s *watch.Snapshot) []Incident {
	others := slices.DeleteFunc(slices.Clone(l.incidents), func(i Incident) bool {
		holds := slices.ContainsFunc(s.Findings, func(f watch.Finding) bool { return Same(i.Finding, f) })
		return holds && s.Ending == nil && i.touches(Spell{s.At, s.At})
	})
	slices.SortStableFunc(others, func(a, b Incident) int { return cmp.Compare(b.From, a.From) })
	return others
}

// Troubled reports whether there was a finding or a failure at any time from one instant up to another.
func (l *Log) Troubled(from, to time.Duration) bool {
	overlaps := func(s Spell) bool { return s.From < to && from <= s.To }
	return slices.ContainsFunc(l.Failures, overlaps) ||
		slices.ContainsFunc(l.incidents, func(i Incident) bool { return overlaps(i.Spell) })
}

// ForgetAfter drops what came after an instant, because a change at that instant has replaced it.
func (l *Log) ForgetAfter(at time.Duration) {
	l.Changes = slices.DeleteFunc(l.Changes, func(change time.Duration) bool { return change > at })
	l.Failures = slices.DeleteFunc(l.Failures, func(s Spell) bool { return s.From > at })
	for i := range l.Failures {
		l.Failures[i].To = min(l.Failures[i].To, at)
	}
	l.incidents = slices.DeleteFunc(l.incidents, func(i Incident) bool { return i.From > at })
	for i := range l.incidents {
		l.incidents[i].To = min(l.incidents[i].To, at)
	}
}
