package spec

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/internal/base/limits"
)

func (r *reader) readSteps(list pair) (all []*Step) {
	r.depth++
	defer func() { r.depth-- }()
	for _, n := range r.items(list.value, list.key) {
		r.steps++
		if !r.within(limits.StepDepth, r.depth, n) || !r.within(limits.Steps, r.steps, n) {
			return nil
		}
		if step := r.readStep(n); step != nil {
			all = append(all, step)
		}
	}
	return all
}

func (r *reader) readStep(n *yaml.Node) *Step {
	pairs := r.pairs(n, "a step, such as sleep: 1s,")
	verb, found := r.verbOf(n, pairs)
	if !found {
		return nil
	}
	step := newStep(Entry{Pos: r.at(n)}, verb)
	step.Key = "." + strconv.Itoa(r.steps)
	parts := []part{{"id", func(p pair) { r.identify(step, n, p) }}}
	if slices.Contains(verb.lists(), "do") {
		parts = append(parts, part{"do", func(p pair) { step.Do = r.readSteps(p) }})
	}
	if slices.Contains(verb.lists(), "fallback") {
		parts = append(parts, part{"fallback", func(p pair) {
			if isNull(p.value) {
				r.problems.Add(p.at, "fallback is empty: write [] for one that answers at once, or remove it for none")
			}
			step.Fallback, step.HasFallback = r.readSteps(p), true
		}})
	}
	r.fill(step, pairs, parts...)
	r.scenario.put(address{steps, step.Key}, step)
	return step
}

func (r *reader) verbOf(n *yaml.Node, pairs []pair) (Verb, bool) {
	verbOf := func(p pair) Verb { return Verb(strings.ToLower(p.key)) }
	said := slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool { return !slices.Contains(verbs, verbOf(p)) })
	switch {
	case len(said) == 1:
		return verbOf(said[0]), true
	case len(said) > 1:
		r.problems.Add(said[1].at, "a step has both %s and %s; start each step with its own dash", said[0].key, said[1].key)
	case len(pairs) == 1 && slices.Contains(RunCommand.lists(), strings.ToLower(pairs[0].key)):
		r.problems.Add(pairs[0].at, "%s is not a step; if it belongs to the step above, remove its dash", pairs[0].key)
	case len(pairs) > 0:
		suspect := pairs[max(0, slices.IndexFunc(pairs, func(p pair) bool { return p.key != "id" && p.key != "do" }))]
		r.problems.Unknown(suspect.at, "there is no step", suspect.key, func() (words []string) {
			for _, verb := range verbs {
				words = append(words, string(verb))
			}
			return words
		})
	case n.Kind == yaml.MappingNode || isNull(n):
		r.problems.Add(r.at(n), "a step is empty")
	}
	return "", false
}

// identify gives a step its paths. The copies that an alias makes share them.
func (r *reader) identify(step *Step, n *yaml.Node, id pair) {
	name, err := text.parse(id.value)
	if err != nil {
		r.problems.Add(id.at, "%s: id: %v", step.title(), err)
		return
	}
	if first := r.ids[name]; first != nil && first != n {
		r.problems.Add(id.at, "the id %s is taken by the step on line %d", quote(name), first.Line)
		return
	}
	r.ids[name], step.Name, step.Key = n, r.named(name, id.at).Name, name
}
