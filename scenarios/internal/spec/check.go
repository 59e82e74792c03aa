package spec

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine"
)

// check finalises every entity, and records each name that refers to nothing.
func (s *Scenario) check(problems *Problems) {
	for _, p := range All[*Pool](s) {
		p.processors = s.Top().processors()
	}
	for _, a := range s.order {
		s.entities[a].finalise(problems)
	}
	for _, c := range s.Changes {
		s.finaliseAddedPools(c, problems)
	}
	for _, c := range All[*Command](s) {
		s.checkNames(c, problems)
	}
	final := s.dryRun(problems) // a step may name a pool that a change adds later
	checkedForHost := map[string]bool{}
	for _, step := range All[*Step](s) {
		final.checkNames(step, problems)
		process, _ := s.entities[step.uses()].(*Process)
		if process == nil || checkedForHost[process.Name] || !final.mayUseHost(step) {
			continue
		}
		checkedForHost[process.Name] = true
		final.walkReachable(s.stepsOfProcess(process),
			func(step *Step) { checkStaysOnHost(step, problems) },
			func(a address) { checkStaysOnHost(final.entities[a], problems) })
	}
}

func (s *Scenario) finaliseAddedPools(c *Change, problems *Problems) {
	for _, p := range c.Pools {
		p.processors = s.Top().processors()
		p.finalise(problems)
	}
}

// walk visits the current version of each step in a list, and of each step nested in those.
func (s *Scenario) walk(list []*Step, visit func(*Step)) {
	for _, step := range list {
		visit(s.Current(step))
		s.walk(step.Do, visit)
		s.walk(step.Fallback, visit)
	}
}

// checkNames records a problem if a command or a step names an entry that is missing or of the wrong
// sort.
func (s *Scenario) checkNames(e entity, problems *Problems) {
	switch e := e.(type) {
	case *Command:
		s.checkPool(e.Entry, "pool", e.Pool, ofThreads, problems)
	case *Step:
		s.checkTarget(e, problems)
	}
}

// checkTarget checks that the entry which a step names exists, and is of the right sort.
func (s *Scenario) checkTarget(step *Step, problems *Problems) {
	key := step.Kind.Verb
	target := step.uses()
	switch step.Kind.Target {
	case NoReference:
	case ToBackend, ToCommand, ToLoader:
		s.lookUp(step.Entry, key, target, problems)
	case ToBorrowPool:
		s.checkPool(step.Entry, key, target.name, ofSlots, problems)
	case ToThreadPool:
		if s.entities[target] != nil { // a name with no pool is a finding of the run, as in Spring
			s.checkPool(step.Entry, key, target.name, ofThreads, problems)
		}
	case ToProcess:
		s.lookUp(step.Entry, key, target, problems)
		s.checkStart(step, problems)
	}
}

// poolsOf returns the pools that a start step would try: those of its names that exist, or else the
// default pool.
func (s *Scenario) poolsOf(start *Step) (found []*Pool) {
	for _, names := range [][]string{start.Pools, {engine.DefaultPool}} {
		for _, name := range names {
			if p, exists := s.entities[address{pools, name}].(*Pool); exists {
				found = append(found, p)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func (s *Scenario) mayUseHost(start *Step) bool {
	return slices.ContainsFunc(s.poolsOf(start), func(p *Pool) bool { return p.IsProcessPool() && p.Host != "" })
}

func (s *Scenario) checkStart(start *Step, problems *Problems) {
	candidates := s.poolsOf(start)
	switch {
	case len(candidates) > 0 || start.given["pools"].invalid || start.misspelt:
	case len(start.Pools) > 0:
		problems.AddUnknown(start.PositionOf("pools"),
			"start has no pool to use: there is none named default, and none named", start.Pools[0], s.names(pools))
	default:
		problems.Add(start.Pos, "start has no pool to use: give it pools, or add one of kind process named default")
	}
	for _, p := range candidates {
		s.checkPool(start.Entry, start.Kind.Verb, p.Name, ofProcesses, problems)
	}
}

// lookUp returns the entity that a key of an entry names. If there is none, it records a problem and
// returns nil. It records nothing for a key that is absent or unreadable.
func (s *Scenario) lookUp(from Entry, key string, to address, problems *Problems) entity {
	if !from.Given(key) || from.given[key].invalid {
		return nil
	}
	if s.entities[to] == nil {
		s.addMissing(to, from.PositionOf(key), problems)
	}
	return s.entities[to]
}

// addMissing records that there is no entry at an address, with a spelling hint.
func (s *Scenario) addMissing(a address, at Position, problems *Problems) {
	singular := strings.TrimSuffix(a.section, "s")
	if a.section == processes {
		singular = "process"
	}
	problems.AddUnknown(at, "there is no "+singular+" named", a.name, s.names(a.section))
}

// A family is the kinds of pool that can stand in for one another. Its text follows "a pool" in a
// message.
type family string

const (
	ofThreads   family = "of threads"
	ofSlots     family = "of kind borrow"
	ofProcesses family = "of kind process"
)

func (p *Pool) family() family {
	switch {
	case p.IsBorrowPool():
		return ofSlots
	case p.IsProcessPool():
		return ofProcesses
	default:
		return ofThreads
	}
}

// checkPool records a problem unless the pool that a key names exists and is of the family needed.
func (s *Scenario) checkPool(from Entry, key, name string, needed family, problems *Problems) {
	pool, _ := s.lookUp(from, key, address{pools, name}, problems).(*Pool)
	if pool != nil && !pool.given["kind"].invalid && pool.family() != needed {
		problems.Add(from.PositionOf(key), "%s needs a pool %s, but %s is of kind %s", key, needed, name, pool.Kind)
	}
}
