package spec

import (
	"fmt"
	"slices"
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

// Assignments reads changes whose values are written as in a file. Quotes are
// optional: a value that is not a YAML list, mapping or quoted text stands as it is.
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

func valueOf(text string) *yaml.Node {
	var parsed yaml.Node
	if strings.IndexAny(strings.TrimSpace(text), `[{"'`) == 0 && yaml.Unmarshal([]byte(text), &parsed) == nil {
		return parsed.Content[0]
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
}

// An Edit is an entry as a set of assignments leaves it.
type Edit struct {
	address address
	entity  entity
	at      Position
	// Summary gives each setting that was assigned, as PATH=VALUE.
	Summary []string
	made    []Assignment // by a revision
}

// Entry returns the new entry, such as a *Pool or a *Step.
func (e Edit) Entry() any { return e.entity }

// Apply makes all the assignments to a running scenario or, if one is bad, none.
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
		edit.entity.settle(&own)
		s.checkNames(edit.entity, &own)
		for i := range own.found[before:] {
			own.found[before+i].Position = edit.at // it was sound until this edit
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

// stage makes the assignments to clones of the entities that they name.
func (s *Scenario) stage(assignments []Assignment, running bool, problems *Problems) (edits []Edit) {
	staged := map[address]int{}
	for _, a := range assignments {
		where, key, found := s.locate(a, problems)
		if !found {
			continue
		}
		i, begun := staged[where]
		if !begun {
			i, staged[where] = len(edits), len(edits)
			edits = append(edits, Edit{address: where, entity: s.entities[where].clone()})
		}
		edits[i].assign(key, a, running, problems)
	}
	return edits
}

func (e *Edit) assign(key string, a Assignment, running bool, problems *Problems) {
	e.at = a.at
	fields := e.entity.fields()
	switch f, found := findField(fields, key); {
	case !found:
		problems.Unknown(a.at, e.entity.title()+" has no setting", key, func() []string {
			if e.address.section == "" {
				return append(keysOf(fields), sections...)
			}
			return keysOf(fields)
		})
	case f.frozen && running:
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
		e.entity.entry().note(f.key, how)
		e.Summary = append(e.Summary, e.describe(f))
	}
}

func (e *Edit) describe(f Field) string {
	if e.address.hidden() {
		return fmt.Sprintf("%s=%s on line %d", f.key, f.shown(), e.entity.entry().Pos.Line)
	}
	return e.address.path(f.key) + "=" + f.shown()
}

// pathOf returns the path of an entity's key. It is empty if the entity has no paths, as a
// change and a step with no id have none.
func pathOf(e entity, key string) watch.Path {
	var section watch.Section
	switch e.(type) {
	case *Top:
		return watch.Path(key)
	case *Backend:
		section = watch.BackendSection
	case *Pool:
		section = watch.PoolSection
	case *Command:
		section = watch.CommandSection
	case *Loader:
		section = watch.LoaderSection
	case *Process:
		section = watch.ProcessSection
	case *Load:
		section = watch.LoadSection
	case *Step:
		section = watch.StepSection
	}
	if section == "" || e.entry().Name == "" {
		return ""
	}
	return section.Entry(e.entry().Name).Key(key)
}

func splitPath(path string) (where address, key string) {
	section, rest, nested := strings.Cut(path, ".")
	if !nested {
		return address{}, path
	}
	// The name of a step with no id begins with a dot.
	end := min(1, len(rest))
	name, key, _ := strings.Cut(rest[end:], ".")
	return address{strings.ToLower(section), rest[:end] + name}, key
}

// locate splits a path into the address of an entity that exists, and a key.
func (s *Scenario) locate(a Assignment, problems *Problems) (where address, key string, found bool) {
	if !strings.Contains(a.Path, ".") {
		return address{}, a.Path, true
	}
	where, key = splitPath(a.Path)
	switch {
	case !slices.Contains(sections, where.section):
		problems.Unknown(a.at, "no path starts with", where.section, func() []string { return sections })
	case s.entities[where] == nil:
		s.missing(where, a.at, problems)
	default:
		return where, key, true
	}
	return where, key, false
}

// Settings lists what can be changed to some effect, in the file's order: before a
// run, or by Apply.
func (s *Scenario) Settings(running bool) (all []watch.Setting) {
	for _, a := range s.order {
		e := s.entities[a]
		for _, f := range e.fields() {
			if (!f.frozen || !running) && !f.inert && !a.hidden() {
				all = append(all, watch.Setting{
					Path: watch.Path(a.path(f.key)), Type: f.syntax.Name, Value: f.shown(), Help: f.help,
					Default: !e.entry().Given(f.key),
				})
			}
		}
	}
	return all
}

// Line returns that of a setting, or else of its entry, or 0.
func (s *Scenario) Line(path string) int {
	where, key := splitPath(path)
	if e := s.entities[where]; e != nil {
		return e.entry().PositionOf(key).Line
	}
	return 0
}

// AddPool makes a pool that a change adds known by its paths.
func (s *Scenario) AddPool(p *Pool) { s.put(address{pools, p.Name}, p) }
