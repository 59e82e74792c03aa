package spec

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// rehearse makes the changes to a clone, in the order of their times, so that a
// bad one is found before anything runs. It returns the clone.
func (s *Scenario) rehearse(problems *Problems) *Scenario {
	s = s.Clone()
	inOrder := slices.SortedStableFunc(slices.Values(s.Changes), func(a, b *Change) int { return cmp.Compare(a.At, b.At) })
	threads := threadNames{watch.TimerThread: true}
	for _, a := range s.order {
		threads.add(s.entities[a])
	}
	for _, c := range inOrder {
		key := string(c.Action)
		switch c.Action {
		case Set:
			for _, edit := range s.apply(c.Set, problems) {
				threads.add(edit.entity)
			}
		case AddPool:
			for _, p := range c.Pools {
				if s.entities[address{pools, p.Name}] != nil {
					problems.Add(p.Pos, "add_pool: there is a pool named %s already", setting.Quote(p.Name))
				}
				s.AddPool(p)
				threads.add(p)
			}
		case Shutdown, ShutdownNow:
			s.refer(c.Entry, key, address{pools, c.Target}, problems)
		case Purge:
			s.checkPool(c.Entry, key, c.Target, ofThreads, problems)
		case Fire:
			s.refer(c.Entry, key, address{loads, c.Target}, problems)
		case Interrupt:
			threads.check(c, problems)
		case Cancel:
		}
	}
	return s
}

// threadNames holds the patterns of the names that threads can have.
type threadNames map[string]bool

func (t threadNames) add(e entity) {
	switch e := e.(type) {
	case *Pool:
		if !e.Lends() {
			t[e.NamePattern(e.Name)] = true
		}
	case *Loader:
		t[e.Name+"-reader"], t[e.Name+"-putter"], t[e.Name+"-consumer-{n}"] = true, true, true
	case *Load:
		t[e.Name], t[e.Name+"-{n}"] = true, true
	}
}

var digits = regexp.MustCompile(`[0-9]+`)

func (t threadNames) check(c *Change, problems *Problems) {
	const mostNumbers = 20
	name := c.Target
	if t[name] || c.given[string(Interrupt)].invalid {
		return
	}
	for _, run := range digits.FindAllStringIndex(name, mostNumbers) {
		// The pattern itself may have digits just before its {n}.
		for start := max(run[0], run[1]-mostNumbers); start < run[1]; start++ {
			if t[name[:start]+"{n}"+name[run[1]:]] {
				return
			}
		}
	}
	problems.Unknown(c.PositionOf(string(Interrupt)), "no thread can be named", name, t.examples)
}

func (t threadNames) examples() (names []string) {
	for _, pattern := range slices.Sorted(maps.Keys(t)) {
		names = append(names, strings.ReplaceAll(pattern, "{n}", "1"))
	}
	return names
}
