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

// SayChange returns a change that shows a caption at an instant.
func SayChange(at time.Duration, text string) *Change { return new(Change).WithTime(at).WithText(text) }

// ActionChange returns the change that does an action, as a file would have it.
func (s *Scenario) ActionChange(a watch.Action) (*Change, error) {
	value := stringNode(a.Target)
	if a.Verb == watch.AddPool {
		settings := mappingNode()
		addPair(settings, "kind", stringNode(string(a.Kind)))
		value = mappingNode()
		addPair(value, a.Target, settings)
	}
	n := mappingNode()
	addPair(n, "at", stringNode("0s"))
	addPair(n, string(a.Verb), value)
	if a.Count > 1 {
		addPair(n, "count", &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(a.Count)})
	}
	var problems Problems
	r := &reader{walker: walker{file: fmt.Sprintf("%s %s", a.Verb, a.Target), problems: &problems}}
	change := r.readChange(n)
	s.finaliseAddedPools(change, &problems)
	return change, problems.Err()
}

// CheckChange returns why a change could not be made to the scenario as it is, or nil. It changes nothing.
func (s *Scenario) CheckChange(c *Change) error {
	var problems Problems
	trial := *s
	trial.Changes = []*Change{c}
	trial.dryRun(&problems)
	return problems.Err()
}

// WithTime returns a copy of the change, to be made at that instant.
func (c *Change) WithTime(at time.Duration) *Change {
	dated := cloneOf(c).(*Change)
	dated.At = at
	dated.noteGiven("at", given{node: stringNode(at.String())})
	return dated
}

// WithText returns a copy of the change that says text.
func (c *Change) WithText(text string) *Change {
	worded := cloneOf(c).(*Change)
	worded.Action = Say
	worded.Text = text
	worded.noteGiven(string(Say), given{node: stringNode(text)})
	return worded
}
