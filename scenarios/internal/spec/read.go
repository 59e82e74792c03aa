package spec

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// Read reads a scenario file, applies the overrides, and checks the result. The
// scenario is nil if the file could not be made sense of, and is fit to run only
// if no problem was added.
func Read(file string, data []byte, kinds []*StepKind, overrides []Assignment, problems *Problems) *Scenario {
	root := document(file, data, problems)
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
		r.problems.found, r.problems.tooMany = r.problems.found[:1], false
		return nil
	}
	s := r.scenario
	for _, edit := range s.stage(overrides, false, problems) {
		s.put(edit.address, edit.entity)
	}
	s.check(problems)
	return s
}

type reader struct {
	walker
	scenario     *Scenario
	stepKinds    []*StepKind
	steps, depth int
	ids          map[string]*yaml.Node
}

// A part reads a key whose value is more than one setting.
type part struct {
	key  string
	read func(pair)
}

// fill gives e the keys of a mapping. Those that are not fields must be parts.
func (r *reader) fill(e entity, pairs []pair, parts ...part) {
	fields := e.fields()
	seen := map[string]int{}
	for _, p := range r.flatten(e, fields, pairs) {
		key := strings.ToLower(p.key)
		f, isField := findField(fields, key)
		i := slices.IndexFunc(parts, func(each part) bool { return each.key == key })
		switch {
		case seen[key] != 0:
			r.problems.Add(p.at, "%s has %s twice; the first is on line %d", e.title(), setting.Quote(key), seen[key])
		case isField:
			set(e, f, p.value, p.at, r.problems)
		case i >= 0:
			e.entry().note(key, given{node: p.value, at: p.at})
			parts[i].read(p)
		default:
			e.entry().misspelt = true
			r.problems.Unknown(p.at, e.title()+" has no key", p.key, func() []string {
				keys := keysOf(fields)
				for _, each := range parts {
					keys = append(keys, each.key)
				}
				return keys
			})
		}
		seen[key] = p.at.Line
	}
}

// flatten turns breaker: {volume: 5} into breaker.volume: 5.
func (r *reader) flatten(e entity, fields []Field, pairs []pair) (flat []pair) {
	for _, p := range pairs {
		group := strings.ToLower(p.key) + "."
		if !slices.ContainsFunc(fields, func(f Field) bool { return strings.HasPrefix(f.key, group) }) {
			flat = append(flat, p)
			continue
		}
		for _, inner := range r.pairs(p.value, e.title()+": "+p.key) {
			flat = append(flat, pair{group + inner.key, inner.at, inner.value})
		}
	}
	return flat
}

func (r *reader) readTop(root *yaml.Node) {
	base := filepath.Base(r.file)
	top := newTop(Entry{Name: strings.TrimSuffix(base, filepath.Ext(base)), Pos: r.at(root)})
	r.scenario.put(address{}, top)
	r.fill(top, r.pairs(root, "a scenario"),
		section(r, backends, newBackend), section(r, pools, newPool), section(r, commands, newCommand),
		section(r, loaders, newLoader), section(r, processes, newProcess), section(r, loads, newLoad),
		part{initializers, r.readInitializers},
		part{"changes", r.readChanges},
		part{"expect", r.readExpect},
		part{"imported", r.readImported},
	)
}

func section[E entity](r *reader, name string, begin func(Entry) E) part {
	return part{name, func(section pair) {
		for _, p := range r.pairs(section.value, name) {
			e := begin(r.named(p.key, p.at))
			var parts []part
			if owner, hasSteps := any(e).(stepOwner); hasSteps {
				parts = []part{{"do", func(p pair) { owner.body().Do = r.readSteps(p) }}}
			}
			r.scenario.put(address{name, p.key}, e)
			r.fill(e, r.pairs(p.value, e.title()), parts...)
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

func (r *reader) named(name string, at Position) Entry {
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
		part{string(Set), func(set pair) {
			for _, p := range r.pairs(set.value, "set") {
				c.Set = append(c.Set, Assignment{Path: p.key, value: p.value, at: p.at})
			}
		}},
		part{string(AddPool), func(added pair) {
			for _, p := range r.pairs(added.value, "add_pool") {
				pool := newPool(r.named(p.key, p.at))
				r.fill(pool, r.pairs(p.value, pool.title()))
				pool.settle(r.problems)
				c.Pools = append(c.Pools, pool)
			}
		}},
	)
	c.settle(r.problems)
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
		if r.scenario.Imported[p.key] = prefix; err != nil {
			r.problems.Add(p.at, "imported %s: %v", setting.Quote(p.key), err)
		}
	}
}
