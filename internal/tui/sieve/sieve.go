// Package sieve chooses and orders the rows that the user wants to see.
package sieve

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// Order is what threads are sorted by.
type Order int

// ByAge is the order in which rows hold still.
const (
	ByAge Order = iota
	ByState
	ByTime
	ByName
	orders
)

// A Sieve lets everything through, in its own order, unless it is set.
type Sieve struct {
	// Text must be in a row, in any case, or with a leading ! must not.
	Text        string
	OrphansOnly bool
	Order       Order
	Reversed    bool
}

// Filters reports whether any row might be held back.
func (s Sieve) Filters() bool { return s.Text != "" || s.OrphansOnly }

// Passes reports whether a row with these words is wanted.
func (s Sieve) Passes(orphaned bool, words ...string) bool {
	if s.OrphansOnly && !orphaned {
		return false
	}
	text, negated := strings.CutPrefix(strings.ToLower(s.Text), "!")
	if orphaned {
		words = append(words, "orphaned")
	}
	return text == "" || negated != slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(word), text) })
}

// Threads returns those that are wanted, in order. It may be the slice that it was given.
func (s Sieve) Threads(all []watch.Thread) []watch.Thread {
	if s == (Sieve{}) {
		return all
	}
	wanted := slices.DeleteFunc(slices.Clone(all), func(t watch.Thread) bool {
		return !s.Passes(t.Orphaned.Known, t.Name, string(t.State), t.Tenant)
	})
	if slices.SortStableFunc(wanted, s.compare); s.Reversed {
		slices.Reverse(wanted)
	}
	return wanted
}

func (s Sieve) compare(a, b watch.Thread) int {
	switch s.Order {
	case ByState:
		return cmp.Or(urgency(&a)-urgency(&b), cmp.Compare(a.State, b.State))
	case ByTime:
		return cmp.Compare(cmp.Or(a.Orphaned.Value, a.Since), cmp.Or(b.Orphaned.Value, b.Since))
	case ByName:
		return byName(a.Name, b.Name)
	default:
		return 0
	}
}

// Calls returns those that are wanted, in order: a call's state is its CallState, its time
// is until its work ended, and its name is its caller's.
func (s Sieve) Calls(all []*watch.Call, now time.Duration) []*watch.Call {
	if s == (Sieve{}) {
		return all
	}
	wanted := slices.DeleteFunc(slices.Clone(all), func(c *watch.Call) bool {
		return !s.Passes(c.Orphaned.Known, c.Caller, c.Target, c.Worker.Name, CallState(c), c.Why)
	})
	slices.SortStableFunc(wanted, func(a, b *watch.Call) int {
		return [...]int{
			ByState: cmp.Compare(CallState(a), CallState(b)),
			ByTime:  cmp.Compare(b.Span(now), a.Span(now)),
			ByName:  byName(a.Caller, b.Caller),
		}[s.Order]
	})
	if s.Reversed {
		slices.Reverse(wanted)
	}
	return wanted
}

// CallState says in one word how a call stands. That is its outcome, unless the caller handed
// the work over and went on: then it is what has become of the work.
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

// byName puts 9 before 10.
func byName(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }

func urgency(t *watch.Thread) int {
	return slices.Index([]bool{t.Orphaned.Known, t.State != watch.Idle, true}, true)
}

// Next returns the order after this one.
func (o Order) Next() Order { return (o + 1) % orders }

func (o Order) String() string { return [...]string{"age", "state", "time in state", "name"}[o] }

// String says how it is set, and is empty if it is not.
func (s Sieve) String() string {
	var parts []string
	if s.Text != "" {
		parts = append(parts, "/"+s.Text)
	}
	if s.OrphansOnly {
		parts = append(parts, "orphans only")
	}
	if s.Order != ByAge || s.Reversed {
		parts = append(parts, "by "+s.Order.String())
	}
	if s.Reversed {
		parts = append(parts, "reversed")
	}
	return strings.Join(parts, ", ")
}
