package spec

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// A walker takes YAML nodes apart. It follows aliases and merge keys, and counts
// what they expand to, so that a small file cannot ask for unbounded work.
type walker struct {
	file     string
	problems *Problems
	// values counts what has been walked so far, against limits.Values.
	values int
	// exhausted is set once a limit is hit. From then on every collection is empty.
	exhausted bool
}

// A pair is a key of a mapping, and its value.
type pair struct {
	key   string
	at    Position
	value *yaml.Node
}

func resolveAlias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func (w *walker) at(n *yaml.Node) Position { return Position{Source: w.file, Line: n.Line} }

// within reports whether used is within the limit, and no limit has been hit before. It records the
// first limit that is hit.
func (w *walker) within(limit limits.Limit, used int, n *yaml.Node) bool {
	if used > limit.Max && !w.exhausted {
		w.exhausted = true
		*w.problems = Problems{} // the other problems would only follow from this one
		w.problems.Add(w.at(n), "%v", limit)
	}
	return !w.exhausted
}

// countValues counts a node's children and, since a long text is costly too, its bytes. It reports whether
// the walk is still within its limits.
func (w *walker) countValues(n *yaml.Node) bool {
	const bytesPerValue = 32
	w.values += len(n.Content) + len(n.Value)/bytesPerValue
	return w.within(limits.Values, w.values, n)
}

// items returns the members of a list. what names the list in an error.
func (w *walker) items(n *yaml.Node, what string) []*yaml.Node {
	if n.Kind != yaml.SequenceNode && !isNull(n) {
		w.problems.Add(w.at(n), "%s must be a list, found %s", what, describe(n))
		return nil
	}
	if !w.countValues(n) {
		return nil
	}
	items := make([]*yaml.Node, len(n.Content))
	for i, item := range n.Content {
		items[i] = resolveAlias(item)
	}
	return items
}

// pairs returns the keys of a mapping: its own, and then those merged in with <<. what names the
// mapping in an error.
func (w *walker) pairs(n *yaml.Node, what string) []pair { return w.mergedPairs(n, what, 1) }

func (w *walker) mergedPairs(n *yaml.Node, what string, depth int) []pair {
	if n.Kind != yaml.MappingNode && !isNull(n) {
		w.problems.Add(w.at(n), "%s must be a mapping of keys to values, found %s", what, describe(n))
		return nil
	}
	if !w.countValues(n) || !w.within(limits.StepDepth, depth, n) {
		return nil
	}
	var own, merged []pair
	lines := map[string]int{}
	for both := range slices.Chunk(n.Content, 2) {
		key, value := resolveAlias(both[0]), resolveAlias(both[1])
		switch {
		case !w.countValues(key) || !w.countValues(value):
			return nil
		case key.Kind != yaml.ScalarNode:
			w.problems.Add(w.at(key), "%s has %s for a key", what, describe(key))
		case key.Tag == "!!merge":
			merged = append(merged, w.merge(value, what, depth+1)...)
		case lines[key.Value] != 0:
			w.problems.Add(w.at(key), "%s has %s twice; the first is on line %d",
				what, setting.Quote(key.Value), lines[key.Value])
		default:
			lines[key.Value] = key.Line
			own = append(own, pair{key.Value, w.at(key), value})
		}
	}
	for _, p := range merged {
		if lines[p.key] == 0 {
			lines[p.key] = p.at.Line
			own = append(own, p)
		}
	}
	return own
}

func (w *walker) merge(n *yaml.Node, what string, depth int) (all []pair) {
	if n.Kind != yaml.SequenceNode {
		return w.mergedPairs(n, what, depth)
	}
	for _, source := range w.items(n, what) {
		all = append(all, w.mergedPairs(source, what, depth)...)
	}
	return all
}
