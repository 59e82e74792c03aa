package spec

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// Version is the newest format that this package reads.
const Version = 1

// A Scenario is a file's contents, with the changes applied to it so far. It is not safe for
// concurrent use.
type Scenario struct {
	// Folder is the folder of the scenario's file.
	Folder  string
	Changes []*Change
	Expect  []Expectation
	// Imported maps the path of an entry to the prefix of the keys that it came from.
	Imported map[string]string

	entities map[address]entity
	order    []address
}

// An address is a path without its key. The top level has the zero address.
type address struct{ section, name string }

// The sections whose entries have paths.
const (
	backends  = "backends"
	pools     = "pools"
	commands  = "commands"
	loads     = "loads"
	loaders   = "loaders"
	processes = "processes"
	steps     = "steps"
)

var sections = []string{backends, pools, commands, loaders, processes, loads, steps}

// initializers is a section with no settings.
const initializers = "initializers"

// hidden is true for a step with no id. Such a step's name begins with a dot, so no path of the user's
// can reach it.
func (a address) hidden() bool { return a.section == steps && strings.HasPrefix(a.name, ".") }

func (a address) path(key string) string {
	if a.section == "" {
		return key
	}
	return a.section + "." + a.name + "." + key
}

// Clone returns a copy that can be changed without changing s.
func (s *Scenario) Clone() *Scenario {
	clone := *s
	clone.entities = maps.Clone(s.entities)
	clone.order = slices.Clip(s.order)
	return &clone
}

func (s *Scenario) put(a address, e entity) {
	if s.entities[a] == nil {
		s.order = append(s.order, a)
	}
	s.entities[a] = e
}

// All returns the entries of one type, such as *Pool, in the file's order.
func All[E entity](s *Scenario) []E {
	var all []E
	for _, a := range s.order {
		if e, ok := s.entities[a].(E); ok {
			all = append(all, e)
		}
	}
	return all
}

// names returns a function that lists the names in a section, for a spelling hint.
func (s *Scenario) names(section string) func() []string {
	return func() (names []string) {
		for _, a := range s.order {
			if a.section == section && !a.hidden() {
				names = append(names, a.name)
			}
		}
		return names
	}
}

// Top returns the top-level settings.
func (s *Scenario) Top() *Top { return s.entities[address{}].(*Top) }

// WithDuration returns a clone of the scenario with that duration.
func (s *Scenario) WithDuration(duration time.Duration) *Scenario {
	s = s.Clone()
	assignment := Assignment{Path: "duration", value: stringNode(duration.String())}
	for _, edit := range s.stage([]Assignment{assignment}, false, new(Problems)) {
		s.put(edit.address, edit.entity)
	}
	return s
}

// Process returns the process of that name, which must exist.
func (s *Scenario) Process(name string) *Process {
	return s.entities[address{processes, name}].(*Process)
}

// Current returns the version of a step that is in force. A list of steps keeps the versions that were
// first read.
func (s *Scenario) Current(step *Step) *Step { return s.entities[address{steps, step.Key}].(*Step) }

// EveryPool returns the scenario's pools, and those that its changes are going to add.
func (s *Scenario) EveryPool() []*Pool {
	all := All[*Pool](s)
	for _, c := range s.Changes {
		all = append(all, c.Pools...)
	}
	return all
}
