package spec

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
)

// Version is the newest format that this package reads.
const Version = 1

// A Scenario is a file's contents, with the changes applied to it so far.
type Scenario struct {
	// Folder is where its file is.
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

// hidden is true for a step with no id. Its name has a dot, so it is none of the user's.
func (a address) hidden() bool { return a.section == steps && strings.HasPrefix(a.name, ".") }

func (a address) path(key string) string {
	if a.section == "" {
		return key
	}
	return a.section + "." + a.name + "." + key
}

// Clone returns a scenario whose changes do not reach s.
func (s *Scenario) Clone() *Scenario {
	clone := *s
	clone.entities, clone.order = maps.Clone(s.entities), slices.Clip(s.order)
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

// Lasting returns a clone with that duration.
func (s *Scenario) Lasting(duration time.Duration) *Scenario {
	s = s.Clone()
	for _, edit := range s.stage([]Assignment{{Path: "duration", value: word(duration.String())}}, false, new(Problems)) {
		s.put(edit.address, edit.entity)
	}
	return s
}

// Process returns the process of that name, which must exist.
func (s *Scenario) Process(name string) *Process {
	return s.entities[address{processes, name}].(*Process)
}

// Current returns a step of some list as it is now, after any changes.
func (s *Scenario) Current(step *Step) *Step { return s.entities[address{steps, step.Key}].(*Step) }

// EveryPool includes those that a change is going to add.
func (s *Scenario) EveryPool() []*Pool {
	all := All[*Pool](s)
	for _, c := range s.Changes {
		all = append(all, c.Pools...)
	}
	return all
}

// Top holds the keys that belong to no section. Its Name is the scenario's.
type Top struct {
	Entry
	Version      int
	About, Story string
	Seed         int64
	// Duration is Forever if the arrivals alone decide how long the run is.
	Duration, Drain time.Duration
	Timers          int
}

func newTop(entry Entry) *Top {
	return &Top{Entry: entry, Version: Version, Seed: 1, Duration: clock.Forever, Drain: time.Minute, Timers: 2}
}

func (t *Top) title() string { return "the scenario" }
func (t *Top) clone() entity { return cloneOf(t) }

func (t *Top) fields() []Field {
	return []Field{
		Bind("version", PositiveCount, &t.Version, "The version of the file format.").BeforeStart(),
		Bind("name", Text, &t.Name, "The scenario's name. It is the file's name unless given.").BeforeStart(),
		Bind("about", OptionalText, &t.About, "One line on what the scenario shows.").BeforeStart(),
		Bind("story", OptionalText, &t.Story, "A paragraph on what to watch and what to try.").BeforeStart(),
		Bind("seed", integer, &t.Seed, "Seeds every source of randomness.").BeforeStart(),
		Bind("duration", Time, &t.Duration, "Arrivals stop just before this time, and the run lasts at least this long.").BeforeStart(),
		Bind("drain", Time, &t.Drain, "How long work may go on after arrivals stop.").BeforeStart(),
		Bind("timers", PositiveCount, &t.Timers, "HystrixTimer threads, shared by all commands."),
	}
}

func (t *Top) settle(problems *Problems) {
	if t.Version > Version {
		problems.Add(t.PositionOf("version"), "version %d is newer than this pooltop, which reads version %d", t.Version, Version)
	}
}
