package spec

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// An Assignment is a new value for the setting at a path.
type Assignment struct {
	Path  string
	value *yaml.Node
	at    Position
}

// Assignments converts changes from outside. A value that is a YAML list, mapping or quoted text is
// read as YAML, and any other value stands as it is.
func Assignments(changes []watch.Change) []Assignment {
	all := make([]Assignment, len(changes))
	for i, c := range changes {
		at := Position{Source: setting.Redact(string(c.Path)) + "=" + setting.Redact(c.Value)}
		all[i] = Assignment{Path: strings.TrimSpace(string(c.Path)), value: valueOf(c.Value), at: at}
		if c.Reset {
			all[i].value = resetNode()
		}
	}
	return all
}

// valueOf returns the node for a value that was given as text.
func valueOf(text string) *yaml.Node {
	var parsed yaml.Node
	looksLikeYAML := strings.IndexAny(strings.TrimSpace(text), `[{"'`) == 0
	if looksLikeYAML && yaml.Unmarshal([]byte(text), &parsed) == nil {
		return parsed.Content[0]
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
}

// An Edit is a clone of an entity, with some assignments made to it.
type Edit struct {
	address address
	entity  entity
	at      Position
	// Summary gives each setting that was assigned, as PATH=VALUE.
	Summary []string
	made    []Assignment // set only by Revise
}

// Entry returns the new entry, such as a *Pool or a *Step.
func (e Edit) Entry() any { return e.entity }

// Apply makes all the assignments to a running scenario or, if any is bad, none. It returns an Edit
// for each entity that has changed.
func (s *Scenario) Apply(assignments []Assignment) ([]Edit, error) {
	var problems Problems
	edits := s.apply(assignments, &problems)
	return edits, problems.Err()
}

func (s *Scenario) apply(assignments []Assignment, problems *Problems) []Edit {
	var own Problems
	edits := s.stage(assignments, true, &own)
	for _, edit := range edits {
		before := len(own.found)
		edit.entity.finalise(&own)
		s.checkNames(edit.entity, &own)
		for i := range own.found[before:] {
			own.found[before+i].Position = edit.at // the entity was valid until this edit
		}
	}
	for _, each := range own.found {
		problems.record(each)
	}
	if len(own.found) > 0 {
		return nil
	}
	for _, edit := range edits {
		s.put(edit.address, edit.entity)
	}
	return edits
}

// stage makes the assignments to clones of the entities that they name, and leaves the scenario as it
// is.
func (s *Scenario) stage(assignments []Assignment, running bool, problems *Problems) (edits []Edit) {
	staged := map[address]int{}
	for _, a := range assignments {
		where, key, found := s.locate(a, problems)
		if !found {
			continue
		}
		i, begun := staged[where]
		if !begun {
			i = len(edits)
			staged[where] = i
			edits = append(edits, Edit{address: where, entity: s.entities[where].clone()})
		}
		edits[i].assign(key, a, running, problems)
	}
	return edits
}

// assign sets one key of the edit's entity. With running, a key that is fixed is refused.
func (e *Edit) assign(key string, a Assignment, running bool, problems *Problems) {
	e.at = a.at
	fields := e.entity.fields()
	f, found := findField(fields, key)
	switch {
	case !found:
		problems.AddUnknown(a.at, e.entity.title()+" has no setting", key, func() []string {
			if e.address.section == "" {
				return append(keysOf(fields), sections...)
			}
			return keysOf(fields)
		})
	case f.fixed && running:
		problems.Add(a.at, "%s: %s cannot be changed while it runs", e.entity.title(), f.key)
	case isReset(a.value):
		reset(e.entity, f, a.at, problems)
		e.Summary = append(e.Summary, e.address.path(f.key)+" back to its default")
	default:
		for _, replaced := range f.replaces {
			delete(e.entity.entry().given, replaced)
		}
		set(e.entity, f, a.value, a.at, problems)
		how := e.entity.entry().given[f.key]
		how.live = running
		e.entity.entry().noteGiven(f.key, how)
		e.Summary = append(e.Summary, e.describe(f))
	}
}

func (e *Edit) describe(f Field) string {
	if e.address.hidden() {
		return fmt.Sprintf("%s=%s on line %d", f.key, f.shown(), e.entity.entry().Pos.Line)
	}
	return e.address.path(f.key) + "=" + f.shown()
}
