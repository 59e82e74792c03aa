package spec

import (
	"go.yaml.in/yaml/v4"
)

// isReset is true for an explicit null. A value that is simply missing is a mistake.
func isReset(n *yaml.Node) bool { return isNull(n) && n.Value != "" }

func resetNode() *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "~"} }

// reset gives a field its default, as if its key had never been given.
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
		blank = defaultCommand(Entry{}, e.Kind)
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
