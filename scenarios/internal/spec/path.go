package spec

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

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

// splitPath returns the address and the key of a path. The entity need not exist.
func splitPath(path string) (where address, key string) {
	section, rest, nested := strings.Cut(path, ".")
	if !nested {
		return address{}, path
	}
	// The name of a step with no id begins with a dot, which does not end that name.
	rest, unnamed := strings.CutPrefix(rest, ".")
	name, key, _ := strings.Cut(rest, ".")
	if unnamed {
		name = "." + name
	}
	return address{strings.ToLower(section), name}, key
}

// locate splits a path into the address of an entity that exists, and a key.
func (s *Scenario) locate(a Assignment, problems *Problems) (where address, key string, found bool) {
	if !strings.Contains(a.Path, ".") {
		return address{}, a.Path, true
	}
	where, key = splitPath(a.Path)
	switch {
	case !slices.Contains(sections, where.section):
		problems.AddUnknown(a.at, "no path starts with", where.section, func() []string { return sections })
	case s.entities[where] == nil:
		s.addMissing(where, a.at, problems)
	default:
		return where, key, true
	}
	return where, key, false
}

// Settings lists the settings that have an effect, in the file's order. With running, it leaves out
// those that Apply cannot change.
func (s *Scenario) Settings(running bool) (all []watch.Setting) {
	for _, a := range s.order {
		e := s.entities[a]
		for _, f := range e.fields() {
			if f.fixed && running || f.ineffective || a.hidden() {
				continue
			}
			all = append(all, watch.Setting{
				Path:    watch.Path(a.path(f.key)),
				Type:    f.syntax.Name,
				Value:   f.shown(),
				Help:    f.help,
				Default: !e.entry().Given(f.key),
			})
		}
	}
	return all
}

// Line returns the line that gives the setting at path, or else the line of its entry, or 0.
func (s *Scenario) Line(path string) int {
	where, key := splitPath(path)
	if e := s.entities[where]; e != nil {
		return e.entry().PositionOf(key).Line
	}
	return 0
}

// AddPool adds a pool to the scenario, so that its paths can be used.
func (s *Scenario) AddPool(p *Pool) { s.put(address{pools, p.Name}, p) }
