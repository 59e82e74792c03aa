package spec

import "strings"

// check settles every entry, and finds the names that refer to nothing.
func (s *Scenario) check(problems *Problems) {
	for _, a := range s.order {
		s.entities[a].settle(problems)
	}
	for _, c := range All[*Command](s) {
		s.checkNames(c, problems)
	}
	// A step may name a pool that is only added later.
	eventually := s.rehearse(problems)
	s.eachStep(func(step *Step) { eventually.checkNames(step, problems) })
}

func (s *Scenario) eachStep(visit func(*Step)) {
	var walk func([]*Step)
	walk = func(list []*Step) {
		for _, step := range list {
			visit(s.Current(step))
			walk(step.Do)
			walk(step.Fallback)
		}
	}
	for _, l := range All[*Load](s) {
		walk(l.Do)
	}
}

func (s *Scenario) checkNames(e entity, problems *Problems) {
	switch e := e.(type) {
	case *Command:
		s.checkPool(e.Entry, "pool", e.Pool, false, problems)
	case *Step:
		key := string(e.Verb)
		switch e.Verb {
		case HTTP:
			s.refer(e.Entry, key, address{backends, e.Target}, problems)
		case RunCommand:
			s.refer(e.Entry, key, address{commands, e.Target}, problems)
		case Borrow:
			s.checkPool(e.Entry, key, e.Target, true, problems)
		case Submit: // a name with no pool is a finding of the run, as in Spring
			if s.entities[address{pools, e.Target}] != nil {
				s.checkPool(e.Entry, key, e.Target, false, problems)
			}
		default:
		}
	}
}

// refer returns the entity that a key names, or nil.
func (s *Scenario) refer(from Entry, key string, to address, problems *Problems) entity {
	if !from.Given(key) || from.given[key].invalid {
		return nil
	}
	if s.entities[to] == nil {
		s.missing(to, from.PositionOf(key), problems)
	}
	return s.entities[to]
}

func (s *Scenario) missing(a address, at Position, problems *Problems) {
	problems.Unknown(at, "there is no "+strings.TrimSuffix(a.section, "s")+" named", a.name, s.names(a.section))
}

func (s *Scenario) checkPool(from Entry, key, name string, mustLend bool, problems *Problems) {
	switch pool, _ := s.refer(from, key, address{pools, name}, problems).(*Pool); {
	case pool == nil || pool.given["kind"].invalid || pool.Lends() == mustLend:
	case mustLend:
		problems.Add(from.PositionOf(key), "borrow needs a pool of kind borrow, but %s is of kind %s", name, pool.Kind)
	default:
		problems.Add(from.PositionOf(key), "%s needs a pool of threads, but %s is of kind borrow", key, name)
	}
}
