package spec

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// threadNames holds the patterns of the names that threads can have.
type threadNames map[string]bool

func (t threadNames) add(e entity) {
	switch e := e.(type) {
	case *Pool:
		if !e.IsBorrowPool() {
			t[e.NamePattern(e.Name)] = true
		}
	case *Command:
		if e.IsResilience4j() {
			t[watch.TimeLimiterThread] = true
			t[watch.RetryThread] = true
		}
	case *Loader:
		t[e.Name+"-reader"] = true
		t[e.Name+"-putter"] = true
		t[e.Name+"-consumer-{n}"] = true
	case *Load:
		t[e.Name] = true
		t[e.Name+"-{n}"] = true
	}
}

var digits = regexp.MustCompile(`[0-9]+`)

// check records a problem if the thread that an interrupt names fits none of the patterns.
func (t threadNames) check(c *Change, problems *Problems) {
	const maxNumbers = 20
	name := c.Target
	if t[name] || c.given[string(Interrupt)].invalid {
		return
	}
	for _, run := range digits.FindAllStringIndex(name, maxNumbers) {
		// The pattern itself may have digits just before its {n}.
		for start := max(run[0], run[1]-maxNumbers); start < run[1]; start++ {
			if t[name[:start]+"{n}"+name[run[1]:]] {
				return
			}
		}
	}
	problems.AddUnknown(c.PositionOf(string(Interrupt)), "no thread can be named", name, t.examples)
}

func (t threadNames) examples() (names []string) {
	for _, pattern := range slices.Sorted(maps.Keys(t)) {
		names = append(names, strings.ReplaceAll(pattern, "{n}", "1"))
	}
	return names
}
