package spec

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/setting"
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
	kind := r.kindOf(n, pairs)
	if kind == nil {
		return nil
	}
	step := newStep(Entry{Pos: r.at(n)}, kind)
	step.Key = "." + strconv.Itoa(r.steps)
	nested := []nestedKey{{"id", func(p pair) { r.readID(step, n, p) }}}
	if kind.HasDo {
		nested = append(nested, nestedKey{"do", func(p pair) { step.Do = r.readSteps(p) }})
	}
	if kind.Branches != nil {
		nested = append(nested, nestedKey{kind.Verb, func(p pair) { step.Do = r.readBranches(kind, p) }})
	}
	if kind.HasFallback {
		nested = append(nested, nestedKey{"fallback", func(p pair) {
			if isNull(p.value) {
				r.problems.Add(p.at, "fallback is empty: write [] for one that answers at once, or remove it for none")
			}
			step.Fallback = r.readSteps(p)
			step.HasFallback = true
		}})
	}
	r.fill(step, pairs, nested...)
	r.scenario.put(address{steps, step.Key}, step)
	return step
}

// readBranches reads the list of steps that is the value of a verb.
func (r *reader) readBranches(kind *StepKind, list pair) []*Step {
	allowed := strings.Join(kind.Branches, " or ")
	if isNull(list.value) {
		r.problems.Add(list.at, "%s needs a list of %s steps, indented under it", kind.Verb, allowed)
	}
	branches := r.readSteps(list)
	for _, branch := range branches {
		if !slices.Contains(kind.Branches, branch.Kind.Verb) {
			r.problems.Add(branch.Pos, "%s cannot start %s, which needs a thread: put it under the do of a %s",
				kind.Verb, branch.Kind.Verb, allowed)
		}
	}
	return branches
}

// kindOf returns the kind of the step whose keys are pairs. Unless exactly one of the keys is
// a verb, it records why and returns nil.
func (r *reader) kindOf(n *yaml.Node, pairs []pair) *StepKind {
	var kind *StepKind
	var verbs []pair
	for _, p := range pairs {
		i := slices.IndexFunc(r.stepKinds, func(k *StepKind) bool { return k.Verb == strings.ToLower(p.key) })
		if i >= 0 {
			kind = r.stepKinds[i]
			verbs = append(verbs, p)
		}
	}
	switch {
	case len(verbs) == 1:
		return kind
	case len(verbs) > 1:
		r.problems.Add(verbs[1].at, "a step has both %s and %s; start each step with its own dash",
			verbs[0].key, verbs[1].key)
	case len(pairs) == 1 && slices.Contains([]string{"do", "fallback"}, strings.ToLower(pairs[0].key)):
		r.problems.Add(pairs[0].at, "%s is not a step; if it belongs to the step above, remove its dash", pairs[0].key)
	case len(pairs) > 0:
		suspect := likelyVerb(pairs)
		r.problems.AddUnknown(suspect.at, "there is no step", suspect.key, r.verbs)
	case n.Kind == yaml.MappingNode || isNull(n):
		r.problems.Add(r.at(n), "a step is empty")
	}
	return nil
}

// likelyVerb returns the key that was most likely meant as the verb of a step that has none.
func likelyVerb(pairs []pair) pair {
	for _, p := range pairs {
		if p.key != "id" && p.key != "do" {
			return p
		}
	}
	return pairs[0]
}

func (r *reader) verbs() []string {
	verbs := make([]string, len(r.stepKinds))
	for i, kind := range r.stepKinds {
		verbs[i] = kind.Verb
	}
	return verbs
}

// readID names a step after its id. The copies of a step that a YAML alias makes share the id, and
// so share their settings.
func (r *reader) readID(step *Step, n *yaml.Node, id pair) {
	name, err := Text.parse(id.value)
	if err != nil {
		r.problems.Add(id.at, "%s: id: %v", step.title(), err)
		return
	}
	if first := r.ids[name]; first != nil && first != n {
		r.problems.Add(id.at, "the id %s is taken by the step on line %d", setting.Quote(name), first.Line)
		return
	}
	r.ids[name] = n
	step.Name = r.namedEntry(name, id.at).Name
	step.Key = name
}
