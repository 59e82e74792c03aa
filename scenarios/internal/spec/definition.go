package spec

import (
	"slices"
	"strconv"
)

// A definition is a process as it is sent to a host: a scenario with one request, of
// the process's initializers and steps, and the entries that those steps use.

// definitionLoad is the name of its one load.
const definitionLoad = "process"

// DefinitionTenant is the path of the setting that gives a definition its tenant.
const DefinitionTenant = loads + "." + definitionLoad + ".tenant"

// Definition writes the named process as it is now.
func (s *Scenario) Definition(name string, seed int64) (string, error) {
	all, w, document := s.stepsOfProcess(s.Process(name)), s.newWriter(), mapping()
	add(document, "seed", word(strconv.FormatInt(seed, 10)))
	add(document, "timers", word(strconv.Itoa(s.Top().Timers)))
	add(document, "drain", word("forever"))
	request, requests := mapping(), mapping()
	add(request, "at", word("0s"))
	add(request, "do", w.steps(all))
	add(requests, definitionLoad, request)
	add(document, loads, requests)
	var used []address
	s.reach(all, func(*Step) {}, func(a address) { used = append(used, a) })
	w.addEntries(document, used)
	text, err := encode(document)
	return string(text), err
}

// ReadDefinition reads what Definition wrote. It refuses anything else, and whatever
// would reach beyond the host.
func ReadDefinition(text string, kinds []*StepKind, problems *Problems) *Scenario {
	s := Read("definition", []byte(text), kinds, nil, problems)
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
		if e.Kind.LocalOnly {
			key = e.Kind.Verb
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
