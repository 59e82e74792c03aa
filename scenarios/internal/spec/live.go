package spec

import (
	"fmt"
	"strconv"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/engine/watch"
)

// SetChange returns a change that makes the assignments.
func SetChange(assignments []Assignment) *Change { return &Change{Action: Set, Set: assignments} }

// AddChange returns a change that adds the pools.
func AddChange(pools []*Pool) *Change { return &Change{Action: AddPool, Pools: pools} }

// ActionChange returns the change that does an action, as a file would have it.
func ActionChange(a watch.Action) (*Change, error) {
	n, value := mapping(), word(a.Target)
	if a.Verb == watch.AddPool {
		settings := mapping()
		add(settings, "kind", word(string(a.Kind)))
		value = mapping()
		add(value, a.Target, settings)
	}
	add(n, "at", word("0s"))
	add(n, string(a.Verb), value)
	if a.Count > 1 {
		add(n, "count", &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(a.Count)})
	}
	var problems Problems
	r := &reader{walker: walker{file: fmt.Sprintf("%s %s", a.Verb, a.Target), problems: &problems}}
	return r.readChange(n), problems.Err()
}

// Try reports why a change could not be made now, or nil.
func (s *Scenario) Try(c *Change) error {
	var problems Problems
	trial := *s
	trial.Changes = []*Change{c}
	trial.rehearse(&problems)
	return problems.Err()
}

// Dated returns a copy of the change that is made at an instant.
func (c *Change) Dated(at time.Duration) *Change {
	dated := cloneOf(c).(*Change)
	dated.At = at
	dated.note("at", given{node: word(at.String())})
	return dated
}

// isReset is true for an explicit null. A value that is simply missing is a mistake.
func isReset(n *yaml.Node) bool { return isNull(n) && n.Value != "" }

func resetNode() *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "~"} }

// reset puts a key back as if it had never been given.
func reset(e entity, f Field, at Position, problems *Problems) {
	var blank entity
	switch e := e.(type) {
	case *Top:
		blank = newTop(Entry{})
	case *Backend:
		blank = newBackend(Entry{})
	case *Pool:
		blank = defaultPool(Entry{}, e.Kind)
	case *Command:
		blank = newCommand(Entry{})
	case *Loader:
		blank = newLoader(Entry{})
	case *Process:
		blank = newProcess(Entry{})
	case *Load:
		blank = newLoad(Entry{})
	case *Step:
		blank = newStep(Entry{}, e.Kind)
		if f.key == e.Kind.Verb {
			problems.Add(at, "%s: %s has no default", e.title(), f.key)
			return
		}
	}
	usual, _ := findField(blank.fields(), f.key)
	set(e, f, valueOf(usual.format()), at, problems)
	delete(e.entry().given, f.key)
}
