package spec

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A writer turns entries back into YAML, with the keys that they were given.
type writer struct {
	*Scenario
	// written holds the steps that have an id, so that a second use can be an alias.
	written map[string]*yaml.Node
	// needsID holds the keys of steps with none that a change refers to.
	needsID map[string]bool
}

func (s *Scenario) newWriter() *writer {
	return &writer{Scenario: s, written: map[string]*yaml.Node{}, needsID: map[string]bool{}}
}

// Write returns the scenario as a file, with more changes after its own. If there are
// any it leaves out the expectations, which were of a run without them.
func (s *Scenario) Write(more []*Change) ([]byte, error) {
	w, changes := s.newWriter(), &yaml.Node{Kind: yaml.SequenceNode}
	for _, c := range slices.Concat(s.Changes, more) {
		changes.Content = append(changes.Content, w.change(c))
	}
	document := w.entity(s.Top())
	w.addEntries(document, s.order)
	if len(changes.Content) > 0 {
		add(document, "changes", changes)
	}
	if expect := s.Top().given["expect"].node; expect != nil && len(more) == 0 {
		add(document, "expect", plain(expect))
	}
	if imported := s.Top().given["imported"].node; imported != nil {
		add(document, "imported", plain(imported))
	}
	return encode(document)
}

func encode(document *yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(document), encoder.Close())
	return text.Bytes(), err
}

func (w *writer) addEntries(document *yaml.Node, entries []address) {
	bySection := map[string]*yaml.Node{}
	for _, a := range entries {
		if a.section == "" || a.section == steps {
			continue
		}
		if bySection[a.section] == nil {
			bySection[a.section] = mapping()
			add(document, a.section, bySection[a.section])
		}
		if i, isInitializer := w.entities[a].(*Initializer); isInitializer {
			add(bySection[a.section], a.name, w.steps(i.Do))
		} else {
			add(bySection[a.section], a.name, w.entity(w.entities[a]))
		}
	}
}

func (w *writer) entity(e entity) *yaml.Node {
	n := mapping()
	for _, f := range e.fields() {
		if e.entry().Given(f.key) {
			add(n, f.key, plain(e.entry().given[f.key].node))
		}
	}
	switch owner, hasSteps := e.(stepOwner); {
	case hasSteps && e.entry().Given("do"):
		add(n, "do", w.steps(owner.body().Do))
	case !hasSteps && e != entity(w.Top()):
		n.Style = yaml.FlowStyle
	}
	return n
}

func (w *writer) steps(list []*Step) *yaml.Node {
	all := &yaml.Node{Kind: yaml.SequenceNode}
	for _, step := range list {
		all.Content = append(all.Content, w.step(w.Current(step)))
	}
	return all
}

func (w *writer) step(step *Step) *yaml.Node {
	if first := w.written[step.Key]; first != nil {
		first.Anchor = "step-" + strconv.Itoa(first.Line)
		return &yaml.Node{Kind: yaml.AliasNode, Value: first.Anchor, Alias: first}
	}
	n := w.entity(step)
	if step.HasFallback {
		add(n, "fallback", w.steps(step.Fallback))
	}
	if step.Name != "" || w.needsID[step.Key] {
		add(n, "id", word(idOf(step.Key)))
		n.Line, w.written[step.Key] = len(w.written)+1, n
	}
	return n
}

// idOf gives a step that had no id one that is made from its key.
func idOf(key string) string { return strings.Replace(key, ".", "step-", 1) }

func (w *writer) change(c *Change) *yaml.Node {
	n := w.entity(c)
	set, added := mapping(), mapping()
	for _, a := range c.Set {
		path := a.Path
		if where, key := splitPath(path); where.hidden() {
			w.needsID[where.name], path = true, address{steps, idOf(where.name)}.path(key)
		}
		add(set, path, plain(a.value))
	}
	for _, p := range c.Pools {
		add(added, p.Name, w.entity(p))
	}
	switch c.Action {
	case Set:
		add(n, string(Set), set)
	case AddPool:
		add(n, string(AddPool), added)
	default:
	}
	return n
}

func mapping() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

func word(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func add(to *yaml.Node, key string, value *yaml.Node) {
	to.Content = append(to.Content, word(key), value)
}

// plain copies a value that has been checked, without its aliases and comments.
func plain(n *yaml.Node) *yaml.Node {
	n = resolveAlias(n)
	copied := &yaml.Node{Kind: n.Kind, Tag: n.Tag, Value: n.Value, Style: n.Style}
	for _, child := range n.Content {
		copied.Content = append(copied.Content, plain(child))
	}
	return copied
}
