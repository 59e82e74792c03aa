package spec

import (
	"cmp"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v4"
)

// A Revision is what a newly saved file means for a scenario that is running.
type Revision struct {
	Pools []*Pool // to add, before the edits
	Edits []Edit
	// NeedRestart names the differences that are not settings, and so take a restart.
	NeedRestart []string
}

// Changes returns the changes that would have the revision's effect in a file.
func (r Revision) Changes() (all []*Change) {
	if len(r.Pools) > 0 {
		all = append(all, AddChange(r.Pools))
	}
	var made []Assignment
	for _, edit := range r.Edits {
		made = append(made, edit.made...)
	}
	if len(made) > 0 {
		all = append(all, SetChange(made))
	}
	return all
}

// A reviser merges three versions of a scenario: the one that is running, the file as it was last read
// (before), and the file as it has been saved (after).
type reviser struct {
	Revision
	running, before, after *Scenario
	problems               Problems
}

// Revise gives the running scenario s the settings that differ between two versions of its file. The
// other settings keep their values, which may have been changed during the run. If any new value is
// bad, or belongs to a fixed key, s is left as it is.
func (s *Scenario) Revise(before, after *Scenario) (Revision, error) {
	r := reviser{running: s, before: before, after: after}
	r.reviseTop()
	for _, a := range after.order {
		if a.section != "" && a.section != steps {
			r.reviseEntry(a)
		}
	}
	for _, a := range before.order {
		if a.section != steps && after.entities[a] == nil {
			r.postpone("removing " + before.entities[a].title())
		}
	}
	if err := r.problems.Err(); err != nil {
		return Revision{}, err
	}
	for _, edit := range r.Edits {
		s.put(edit.address, edit.entity)
	}
	r.Edits = slices.DeleteFunc(r.Edits, func(e Edit) bool { return len(e.Summary) == 0 })
	return r.Revision, nil
}

func (r *reviser) postpone(what string) { r.NeedRestart = append(r.NeedRestart, what) }

func (r *reviser) reviseTop() {
	before, after := r.before.Top(), r.after.Top()
	var made []Assignment
	for _, f := range differing(before, after) {
		if !f.fixed {
			made = append(made, Assignment{Path: f.key, value: valueOf(f.format()), at: after.PositionOf(f.key)})
		}
	}
	if len(made) > 0 {
		r.Edits = r.running.stage(made, true, &r.problems)
		r.Edits[0].made = made
	}
	for _, key := range []string{"seed", "duration", "drain", "changes", "expect"} {
		if asText(before.given[key].node) != asText(after.given[key].node) {
			r.postpone(key)
		}
	}
}

func asText(n *yaml.Node) string {
	if n == nil {
		return ""
	}
	text, err := yaml.Marshal(n)
	return fmt.Sprint(string(text), err)
}

func (r *reviser) reviseEntry(a address) {
	saved, current := r.after.entities[a], r.running.entities[a]
	pool, isPool := saved.(*Pool)
	switch {
	case current == nil && isPool:
		r.Pools = append(r.Pools, pool)
		return
	case current == nil:
		r.postpone("adding " + saved.title())
		return
	}
	r.merge(a, saved)
	owner, hasSteps := current.(stepOwner)
	if !hasSteps {
		return
	}
	have, want := owner.body().Do, saved.(stepOwner).body().Do
	if r.sameShape(have, want) {
		r.reviseSteps(have, want)
	} else {
		r.postpone("the new steps of " + saved.title())
	}
}

// sameShape reports whether two lists of steps differ only in settings that can change during a run.
func (r *reviser) sameShape(have, want []*Step) bool {
	return slices.EqualFunc(have, want, func(a, b *Step) bool {
		return a.Kind == b.Kind && a.Name == b.Name && a.uses() == b.uses() && slices.Equal(a.Pools, b.Pools) &&
			(a.Target == b.Target || !a.fields()[0].fixed) &&
			a.HasFallback == b.HasFallback && r.sameShape(a.Do, b.Do) && r.sameShape(a.Fallback, b.Fallback)
	})
}

func (r *reviser) reviseSteps(have, want []*Step) {
	for i, step := range have {
		saved := r.after.Current(want[i]).clone().(*Step)
		saved.Key = step.Key
		saved.Fallback = step.Fallback
		r.merge(address{steps, step.Key}, saved)
		r.reviseSteps(step.Do, want[i].Do)
		r.reviseSteps(step.Fallback, want[i].Fallback)
	}
}

// merge adds the edit for one entity. It starts from the saved entity, so that a key which was removed
// goes back to its default. It then restores each key that was changed during the run and not in the
// file.
func (r *reviser) merge(a address, saved entity) {
	current, before := r.running.entities[a], r.before.entities[a]
	if before == nil || before.title() != current.title() || a.hidden() {
		before = current
	}
	edit := Edit{address: a, entity: saved.clone()}
	if owner, hasSteps := edit.entity.(stepOwner); hasSteps {
		*owner.body() = *current.(stepOwner).body()
	}
	if pool, isPool := edit.entity.(*Pool); isPool {
		pool.processors = current.(*Pool).processors
	}
	for _, f := range differing(current, saved) {
		had := current.entry().given[f.key]
		inFile := slices.ContainsFunc(differing(before, saved), func(other Field) bool { return other.key == f.key })
		switch {
		case f.fixed:
			r.problems.Add(saved.entry().PositionOf(f.key),
				"%s: %s cannot be changed while it runs", saved.title(), f.key)
		case !inFile && had.live:
			edit.assign(f.key, Assignment{value: had.node, at: saved.entry().Pos}, true, &r.problems)
		}
	}
	edit.entity.finalise(&r.problems)
	edit.Summary = nil
	for _, f := range differing(current, edit.entity) {
		edit.Summary = append(edit.Summary, edit.describe(f))
		value := cmp.Or(edit.entity.entry().given[f.key].node, resetNode())
		edit.made = append(edit.made, Assignment{Path: a.path(f.key), value: value})
	}
	r.Edits = append(r.Edits, edit)
}

// differing returns the fields of b whose values differ from a's, among the keys that either was
// given.
func differing(a, b entity) (fields []Field) {
	theirs := a.fields()
	for _, f := range b.fields() {
		other, inBoth := findField(theirs, f.key)
		if !inBoth { // the two are commands of different kinds
			continue
		}
		aHas, bHas := a.entry().Given(f.key), b.entry().Given(f.key)
		valueDiffers := (aHas || bHas) && other.format() != f.format()
		// A submit's wait means something even at its default, and so does a key that adds a layer.
		presenceDiffers := (f.key == "wait" || f.addsLayer) && aHas != bHas
		if valueDiffers || presenceDiffers {
			fields = append(fields, f)
		}
	}
	return fields
}
