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
	// needsID holds the keys of the steps that a change refers to, but that have no id.
	needsID map[string]bool
}

func (s *Scenario) newWriter() *writer {
	return &writer{Scenario: s, written: map[string]*yaml.Node{}, needsID: map[string]bool{}}
}

// Write returns the scenario as a file, with more changes after its own. If any of those is more than a
// caption, it leaves out the expectations, which were written for a run without them.
func (s *Scenario) Write(more []*Change) ([]byte, error) {
	w := s.newWriter()
	changes := &yaml.Node{Kind: yaml.SequenceNode}
	for _, c := range slices.Concat(s.Changes, more) {
		changes.Content = append(changes.Content, w.change(c))
	}
	document := w.entity(s.Top())
	w.addEntries(document, s.order)
	if len(changes.Content) > 0 {
		addPair(document, "changes", changes)
	}
	altered := slices.ContainsFunc(more, func(c *Change) bool { return c.Action != Say })
	if expect := s.Top().given["expect"].node; expect != nil && !altered {
		addPair(document, "expect", copyNode(expect))
	}
	if imported := s.Top().given["imported"].node; imported != nil {
		addPair(document, "imported", copyNode(imported))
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
			bySection[a.section] = mappingNode()
			addPair(document, a.section, bySection[a.section])
		}
		if i, isInitializer := w.entities[a].(*Initializer); isInitializer {
			addPair(bySection[a.section], a.name, w.steps(i.Do))
		} else {
			addPair(bySection[a.section], a.name, w.entity(w.entities[a]))
		}
	}
}

func (w *writer) entity(e entity) *yaml.Node {
	n := mappingNode()
	for _, f := range e.fields() {
		if e.entry().Given(f.key) {
			addPair(n, f.key, copyNode(e.entry().given[f.key].node))
		}
	}
	owner, hasSteps := e.(stepOwner)
	switch {
	case hasSteps && e.entry().Given("do"):
		addPair(n, "do", w.steps(owner.body().Do))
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
	if step.Kind.Branches != nil {
		addPair(n, step.Kind.Verb, w.steps(step.Do))
	}
	if step.HasFallback {
		addPair(n, "fallback", w.steps(step.Fallback))
	}
	if step.Name != "" || w.needsID[step.Key] {
		addPair(n, "id", stringNode(idOf(step.Key)))
		n.Line = len(w.written) + 1 // the encoder ignores Line, so it can number the anchor
		w.written[step.Key] = n
	}
	return n
}

// idOf returns the id to write for a step's Key. A step that had no id gets one such as step-3.
func idOf(key string) string { return strings.Replace(key, ".", "step-", 1) }

func (w *writer) change(c *Change) *yaml.Node {
	n := w.entity(c)
	set, added := mappingNode(), mappingNode()
	for _, a := range c.Set {
		path := a.Path
		if where, key := splitPath(path); where.hidden() {
			w.needsID[where.name] = true
			path = address{steps, idOf(where.name)}.path(key)
		}
		addPair(set, path, copyNode(a.value))
	}
	for _, p := range c.Pools {
		addPair(added, p.Name, w.entity(p))
	}
	switch c.Action {
	case Set:
		addPair(n, string(Set), set)
	case AddPool:
		addPair(n, string(AddPool), added)
	default:
	}
	return n
}

func mappingNode() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

func stringNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func addPair(to *yaml.Node, key string, value *yaml.Node) {
	to.Content = append(to.Content, stringNode(key), value)
}

// copyNode copies a value that has been checked, without its aliases and comments.
func copyNode(n *yaml.Node) *yaml.Node {
	n = resolveAlias(n)
	copied := &yaml.Node{Kind: n.Kind, Tag: n.Tag, Value: n.Value, Style: n.Style}
	for _, child := range n.Content {
		copied.Content = append(copied.Content, copyNode(child))
	}
	return copied
}
