package spec

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A definition is a process as it is sent to a host: a scenario with one request, of
// the process's initializers and steps, and the entries that those steps use.

// definitionLoad is the name of its one load.
const definitionLoad = "process"

// DefinitionTenant is the path of the setting that gives a definition its tenant.
const DefinitionTenant = loads + "." + definitionLoad + ".tenant"

// Definition writes the named process as it is now.
func (s *Scenario) Definition(name string, seed int64) (string, error) {
	all := s.stepsOfProcess(s.Process(name))
	document := object{
		"seed": seed, "timers": s.Top().Timers, "drain": "forever",
		loads: object{definitionLoad: object{"at": "0s", "do": s.writeSteps(all)}},
	}
	s.reach(all, func(*Step) {}, func(a address) {
		if document[a.section] == nil {
			document[a.section] = object{}
		}
		document[a.section].(object)[a.name] = s.write(s.entities[a])
	})
	text, err := yaml.Marshal(document)
	return string(text), err
}

// ReadDefinition reads what Definition wrote. It refuses anything else, and whatever
// would reach beyond the host.
func ReadDefinition(text string, problems *Problems) *Scenario {
	s := Read("definition", []byte(text), nil, problems)
	if s == nil {
		return nil
	}
	l, _ := s.entities[address{loads, definitionLoad}].(*Load)
	if l == nil || len(All[*Load](s)) > 1 || l.Pace != Listed || len(l.At) != 1 || l.Count != 1 || len(s.Changes) > 0 || s.Top().Given("duration") {
		problems.Add(s.Top().Pos, "a definition is one request of a load named %s, with no changes and no duration", definitionLoad)
	}
	s.eachStep(func(step *Step) { checkStaysOnHost(step, problems) })
	for _, a := range s.order {
		checkStaysOnHost(s.entities[a], problems)
	}
	return s
}

func checkStaysOnHost(e entity, problems *Problems) {
	key := ""
	switch e := e.(type) {
	case *Backend:
		key = "url"
	case *Loader:
		key = "file"
	case *Pool:
		key = "host"
	case *Step:
		if e.Verb == Start || e.Verb == Leave {
			key = string(e.Verb)
		}
	}
	if e.entry().Given(key) {
		problems.Add(e.entry().PositionOf(key), "%s cannot be used by a process on a host, which runs only what stays there", key)
	}
}

// stepsOfProcess has those of its initializers first.
func (s *Scenario) stepsOfProcess(p *Process) []*Step {
	if i, found := s.entities[address{initializers, string(p.Environment)}].(*Initializer); found {
		return slices.Concat(i.Do, p.Do)
	}
	return p.Do
}

// reach visits the steps of a list, the entries that they use, and the steps of those.
func (s *Scenario) reach(list []*Step, visitStep func(*Step), visitEntry func(address)) {
	seen := map[address]bool{}
	var use func(address)
	visit := func(step *Step) {
		visitStep(step)
		use(step.uses())
	}
	use = func(a address) {
		if seen[a] || a.section == "" || s.entities[a] == nil {
			return
		}
		seen[a] = true
		visitEntry(a)
		switch e := s.entities[a].(type) {
		case *Command:
			use(address{pools, e.Pool})
		case *Loader:
			s.walk(e.Do, visit)
		}
	}
	s.walk(list, visit)
}

// write returns the keys that an entity was given, and its steps.
func (s *Scenario) write(e entity) object {
	written := object{}
	for _, f := range e.fields() {
		if !e.entry().Given(f.key) {
			continue
		}
		var value any = f.format()
		if f.kind == &spread.kind && strings.HasPrefix(f.format(), "{") {
			_ = yaml.Unmarshal([]byte(f.format()), &value) // Spread.String writes YAML
		}
		written[f.key] = value
	}
	if owner, hasSteps := e.(stepOwner); hasSteps && len(owner.body().Do) > 0 {
		written["do"] = s.writeSteps(owner.body().Do)
	}
	if step, isStep := e.(*Step); isStep && step.HasFallback {
		written["fallback"] = s.writeSteps(step.Fallback)
	}
	return written
}

func (s *Scenario) writeSteps(list []*Step) []object {
	written := make([]object, len(list))
	for i, step := range list {
		written[i] = s.write(s.Current(step))
	}
	return written
}
