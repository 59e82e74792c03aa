// Package filter selects and sorts the threads and calls that the interface lists. The user's keys set a [Filter],
// and each view applies it.
package filter

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// Order is what rows are sorted by.
type Order int

// The orders. ByAge is the default, because its rows never change places.
const (
	ByAge Order = iota
	ByState
	ByTime
	ByName
	orderCount
)

// A Filter says which rows to show, and in which order. The zero value shows every row, in its original order.
type Filter struct {
	// Text must occur in a row, in upper or lower case. With a leading !, the rest must not occur.
	Text        string
	OrphansOnly bool
	Order       Order
	Reversed    bool
}

// Hides reports whether the filter might hide a row, rather than only sort.
func (f Filter) Hides() bool { return f.Text != "" || f.OrphansOnly }

// Matches reports whether a row with these words is shown. An orphaned row also has the word "orphaned".
func (f Filter) Matches(orphaned bool, words ...string) bool {
	if f.OrphansOnly && !orphaned {
		return false
	}
	text, negated := strings.CutPrefix(strings.ToLower(f.Text), "!")
	if text == "" {
		return true
	}
	if orphaned {
		words = append(words, "orphaned")
	}
	found := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(word), text) })
	return found != negated
}

// Threads returns the threads that match, sorted. It never modifies all, but the zero Filter returns that slice.
func (f Filter) Threads(all []watch.Thread) []watch.Thread {
	if f == (Filter{}) {
		return all
	}
	matching := slices.DeleteFunc(slices.Clone(all), func(t watch.Thread) bool {
		return !f.Matches(t.Orphaned.Known, t.Name, string(t.State), t.Tenant)
	})
	slices.SortStableFunc(matching, f.compareThreads)
	if f.Reversed {
		slices.Reverse(matching)
	}
	return matching
}

func (f Filter) compareThreads(a, b watch.Thread) int {
	switch f.Order {
	case ByState:
		return cmp.Or(stateRank(&a)-stateRank(&b), cmp.Compare(a.State, b.State))
	case ByTime:
		return cmp.Compare(cmp.Or(a.Orphaned.Value, a.Since), cmp.Or(b.Orphaned.Value, b.Since))
	case ByName:
		return compareNames(a.Name, b.Name)
	default:
		return 0
	}
}

// Calls is like Threads, for calls. They are sorted by CallState, by duration with the longest first,
// or by the caller's name.
func (f Filter) Calls(all []*watch.Call, now time.Duration) []*watch.Call {
	if f == (Filter{}) {
		return all
	}
	matching := slices.DeleteFunc(slices.Clone(all), func(c *watch.Call) bool {
		return !f.Matches(c.Orphaned.Known, c.Caller, c.Target, c.Worker.Name, CallState(c), c.Why)
	})
	slices.SortStableFunc(matching, func(a, b *watch.Call) int {
		switch f.Order {
		case ByState:
			return cmp.Compare(CallState(a), CallState(b))
		case ByTime:
			return cmp.Compare(b.Span(now), a.Span(now))
		case ByName:
			return compareNames(a.Caller, b.Caller)
		default:
			return 0
		}
	})
	if f.Reversed {
		slices.Reverse(matching)
	}
	return matching
}

// CallState describes a call in one word. The word is the call's outcome, unless the caller submitted the work
// and did not wait for it: then the word is the state of the work.
func CallState(c *watch.Call) string {
	switch {
	case !c.Returned.Known:
		return "waiting"
	case c.Outcome != watch.Success || c.Work == watch.WorkOK || c.Work == "":
		return string(c.Outcome)
	case c.Work != watch.WorkUnfinished:
		return string(c.Work)
	case c.Started.Known:
		return "running"
	default:
		return "queued"
	}
}

// compareNames sorts shorter names first, so that worker-9 comes before worker-10.
func compareNames(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }

// stateRank sorts orphans first, and idle threads last.
func stateRank(t *watch.Thread) int {
	switch {
	case t.Orphaned.Known:
		return 0
	case t.State != watch.Idle:
		return 1
	default:
		return 2
	}
}

// Next returns the order after o, or the first after the last.
func (o Order) Next() Order { return (o + 1) % orderCount }

func (o Order) String() string { return [...]string{"age", "state", "time in state", "name"}[o] }

// String describes the filter for the screen. It is empty for the zero Filter.
func (f Filter) String() string {
	var parts []string
	if f.Text != "" {
		parts = append(parts, "/"+f.Text)
	}
	if f.OrphansOnly {
		parts = append(parts, "orphans only")
	}
	if f.Order != ByAge || f.Reversed {
		parts = append(parts, "by "+f.Order.String())
	}
	if f.Reversed {
		parts = append(parts, "reversed")
	}
	return strings.Join(parts, ", ")
}
