package spec

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// Read reads a scenario file whose steps are of the given kinds, applies the overrides, and checks the
// result. The scenario is nil if the file could not be parsed, and is fit to run only if no problem
// was added.
func Read(file string, data []byte, kinds []*StepKind, overrides []Assignment, problems *Problems) *Scenario {
	root := parseDocument(file, data, problems)
	if root == nil {
		return nil
	}
	r := &reader{
		walker:    walker{file: file, problems: problems},
		scenario:  &Scenario{Folder: filepath.Dir(file), entities: map[address]entity{}},
		stepKinds: kinds,
		ids:       map[string]*yaml.Node{},
	}
	r.readTop(root)
	if r.exhausted {
		*problems = Problems{found: problems.found[:1]} // only the limit; the rest follow from it
		return nil
	}
	s := r.scenario
	for _, edit := range s.stage(overrides, false, problems) {
		s.put(edit.address, edit.entity)
	}
	s.check(problems)
	return s
}

// A reader builds a Scenario from YAML nodes.
type reader struct {
	walker
	scenario  *Scenario
	stepKinds []*StepKind
	// steps counts the steps read so far, and depth is the nesting of the list being read.
	steps, depth int
	// ids has the node of each step that has an id.
	ids map[string]*yaml.Node
}

// A nestedKey reads a key whose value is more than one setting, such as do or pools.
type nestedKey struct {
	key  string
	read func(pair)
}

// fill gives an entity the keys of a mapping. A key that is neither a field of the entity nor a nested
// key is a problem.
func (r *reader) fill(e entity, pairs []pair, nested ...nestedKey) {
	fields := e.fields()
	seen := map[string]int{}
	for _, p := range r.flatten(e, fields, pairs) {
		key := strings.ToLower(p.key)
		f, isField := findField(fields, key)
		i := slices.IndexFunc(nested, func(each nestedKey) bool { return each.key == key })
		switch {
		case seen[key] != 0:
			r.problems.Add(p.at, "%s has %s twice; the first is on line %d", e.title(), setting.Quote(key), seen[key])
		case isField:
			set(e, f, p.value, p.at, r.problems)
		case i >= 0:
			e.entry().noteGiven(key, given{node: p.value, at: p.at})
			nested[i].read(p)
		default:
			e.entry().misspelt = true
			r.problems.AddUnknown(p.at, e.title()+" has no key", p.key, func() []string {
				keys := keysOf(fields)
				for _, each := range nested {
					keys = append(keys, each.key)
				}
				return inGroupOf(key, keys)
			})
		}
		seen[key] = p.at.Line
	}
}

// inGroupOf narrows the valid keys to those of a key's own group, such as breaker, if it has one.
func inGroupOf(key string, valid []string) []string {
	group, _, isInGroup := strings.Cut(key, ".")
	siblings := slices.DeleteFunc(slices.Clone(valid), func(k string) bool { return !strings.HasPrefix(k, group+".") })
	if !isInGroup || len(siblings) == 0 {
		return valid
	}
	return siblings
}

// flatten turns breaker: {volume: 5} into breaker.volume: 5. A group with nothing in it stays as it is, if
// the group's own key is a field.
func (r *reader) flatten(e entity, fields []Field, pairs []pair) (flat []pair) {
	for _, p := range pairs {
		group := strings.ToLower(p.key) + "."
		if !slices.ContainsFunc(fields, func(f Field) bool { return strings.HasPrefix(f.key, group) }) {
			flat = append(flat, p)
			continue
		}
		if _, isSwitch := findField(fields, p.key); isSwitch && len(p.value.Content) == 0 {
			flat = append(flat, pair{p.key, p.at, orEmptyMapping(p.value)})
			continue
		}
		for _, inner := range r.pairs(p.value, e.title()+": "+p.key) {
			flat = append(flat, pair{group + inner.key, inner.at, inner.value})
		}
	}
	return flat
}

// orEmptyMapping reads a key with no value as {}.
func orEmptyMapping(n *yaml.Node) *yaml.Node {
	if isNull(n) {
		return mappingNode()
	}
	return n
}

func (r *reader) readTop(root *yaml.Node) {
	base := filepath.Base(r.file)
	top := newTop(Entry{Name: strings.TrimSuffix(base, filepath.Ext(base)), Pos: r.at(root)})
	r.scenario.put(address{}, top)
	r.fill(top, r.pairs(root, "a scenario"),
		section(r, backends, newBackend), section(r, pools, newPool), section(r, commands, newCommand),
		section(r, loaders, newLoader), section(r, processes, newProcess), section(r, loads, newLoad),
		nestedKey{initializers, r.readInitializers},
		nestedKey{"changes", r.readChanges},
		nestedKey{"expect", r.readExpect},
		nestedKey{"imported", r.readImported},
	)
}

// section returns the nestedKey that reads a section of named entries. begin returns an entity with its
// defaults.
func section[E entity](r *reader, name string, begin func(Entry) E) nestedKey {
	return nestedKey{name, func(section pair) {
		for _, p := range r.pairs(section.value, name) {
			e := begin(r.namedEntry(p.key, p.at))
			var nested []nestedKey
			if owner, hasSteps := any(e).(stepOwner); hasSteps {
				nested = []nestedKey{{"do", func(p pair) { owner.body().Do = r.readSteps(p) }}}
			}
			r.scenario.put(address{name, p.key}, e)
			pairs := r.pairs(p.value, e.title())
			if command, isCommand := any(e).(*Command); isCommand {
				command.readKind(pairs, r.problems)
			}
			r.fill(e, pairs, nested...)
		}
	}}
}

func (r *reader) readInitializers(section pair) {
	for _, p := range r.pairs(section.value, initializers) {
		name, err := environment.parse(&yaml.Node{Kind: yaml.ScalarNode, Value: p.key})
		where := address{initializers, string(name)}
		switch {
		case err != nil:
			r.problems.Add(p.at, "initializers: the environment %v", err)
		case r.scenario.entities[where] != nil:
			r.problems.Add(p.at, "initializers has %s twice", setting.Quote(p.key))
		default:
			r.scenario.put(where, &Initializer{Entry{Name: where.name, Pos: p.at}, Body{r.readSteps(p)}})
		}
	}
}

// namedEntry returns an entry, and records a problem if its name cannot be part of a path.
func (r *reader) namedEntry(name string, at Position) Entry {
	switch {
	case name == "":
		r.problems.Add(at, "a name must not be empty")
	case strings.Contains(name, "."):
		r.problems.Add(at, "the name %s holds a dot, which paths need for themselves", setting.Quote(name))
	case len(name) > limits.NameBytes.Max:
		r.problems.Add(at, "%v", limits.NameBytes)
	}
	return Entry{Name: name, Pos: at}
}

func (r *reader) readChanges(list pair) {
	for _, n := range r.items(list.value, "changes") {
		r.scenario.Changes = append(r.scenario.Changes, r.readChange(n))
	}
}

func (r *reader) readChange(n *yaml.Node) *Change {
	c := &Change{Entry: Entry{Pos: r.at(n)}, Count: 1}
	r.fill(c, r.pairs(n, c.title()),
		nestedKey{string(Set), func(set pair) {
			for _, p := range r.pairs(set.value, "set") {
				c.Set = append(c.Set, Assignment{Path: p.key, value: p.value, at: p.at})
			}
		}},
		nestedKey{string(AddPool), func(added pair) {
			for _, p := range r.pairs(added.value, "add_pool") {
				pool := newPool(r.namedEntry(p.key, p.at))
				r.fill(pool, r.pairs(p.value, pool.title()))
				c.Pools = append(c.Pools, pool)
			}
		}},
	)
	c.finalise(r.problems)
	return c
}

func (r *reader) readExpect(section pair) {
	for _, p := range r.pairs(section.value, "expect") {
		e, err := parseExpectation(p.key, p.value, p.at)
		if err != nil {
			r.problems.Add(p.at, "expect %s: %v", p.key, err)
			continue
		}
		r.scenario.Expect = append(r.scenario.Expect, e)
	}
}

func (r *reader) readImported(section pair) {
	r.scenario.Imported = map[string]string{}
	for _, p := range r.pairs(section.value, "imported") {
		prefix, err := Text.parse(p.value)
		r.scenario.Imported[p.key] = prefix
		if err != nil {
			r.problems.Add(p.at, "imported %s: %v", setting.Quote(p.key), err)
		}
	}
}
