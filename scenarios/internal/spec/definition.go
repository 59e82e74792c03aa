package spec

import (
	"slices"
	"strconv"
)

// A definition is a process as it is sent to a host: a scenario with one request, of
// the process's initializers and steps, and the entries that those steps use.

// definitionLoad is the name of a definition's one load.
const definitionLoad = "process"

// DefinitionTenant is the path of the setting that gives a definition its tenant.
const DefinitionTenant = loads + "." + definitionLoad + ".tenant"

// Definition returns the definition of the named process, with the settings now in force.
func (s *Scenario) Definition(name string, seed int64) (string, error) {
	processSteps := s.stepsOfProcess(s.Process(name))
	w := s.newWriter()
	document := mappingNode()
	addPair(document, "seed", stringNode(strconv.FormatInt(seed, 10)))
	addPair(document, "timers", stringNode(strconv.Itoa(s.Top().Timers)))
	addPair(document, "drain", stringNode("forever"))
	request := mappingNode()
	addPair(request, "at", stringNode("0s"))
	addPair(request, "do", w.steps(processSteps))
	requests := mappingNode()
	addPair(requests, definitionLoad, request)
	addPair(document, loads, requests)
	var used []address
	s.walkReachable(processSteps, func(*Step) {}, func(a address) { used = append(used, a) })
	w.addEntries(document, used)
	text, err := encode(document)
	return string(text), err
}

// ReadDefinition reads what Definition wrote. It records a problem for any other scenario, and for any
// key that would reach beyond the host.
func ReadDefinition(text string, kinds []*StepKind, problems *Problems) *Scenario {
	s := Read("definition", []byte(text), kinds, nil, problems)
	if s == nil {
		return nil
	}
	if !s.isOneRequest() {
		problems.Add(s.Top().Pos,
			"a definition is one request of a load named %s, with no changes and no duration", definitionLoad)
	}
	for _, step := range All[*Step](s) {
		checkStaysOnHost(step, problems)
	}
	for _, a := range s.order {
		checkStaysOnHost(s.entities[a], problems)
	}
	return s
}

// isOneRequest reports whether the scenario has the shape that Definition writes.
func (s *Scenario) isOneRequest() bool {
	load, _ := s.entities[address{loads, definitionLoad}].(*Load)
	if load == nil || len(All[*Load](s)) > 1 {
		return false
	}
	arrivesOnce := load.Pace == Listed && len(load.At) == 1 && load.Count == 1
	return arrivesOnce && len(s.Changes) == 0 && !s.Top().Given("duration")
}

// checkStaysOnHost records a problem if the entity would make a host reach beyond itself:
// to an address, a file, another host or another user's processes.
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
		problems.Add(e.entry().PositionOf(key),
			"%s cannot be used by a process on a host, which runs only what stays there", key)
	}
}

// stepsOfProcess returns the steps of the process's initializers, and then the process's own.
func (s *Scenario) stepsOfProcess(p *Process) []*Step {
	if i, found := s.entities[address{initializers, string(p.Environment)}].(*Initializer); found {
		return slices.Concat(i.Do, p.Do)
	}
	return p.Do
}

// walkReachable visits the steps of a list, the entries that those steps use, and the steps of those entries.
// It visits each entry once.
func (s *Scenario) walkReachable(list []*Step, visitStep func(*Step), visitEntry func(address)) {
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
