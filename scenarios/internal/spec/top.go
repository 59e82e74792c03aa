package spec

import (
	"math"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/cpu"
)

// Top holds the keys that belong to no section. Its Name is the scenario's.
type Top struct {
	Entry
	Version      int
	About, Story string
	Seed         int64
	// Duration is Forever if the arrivals alone decide how long the run is.
	Duration, Drain time.Duration
	Timers          int
	// Cores is cpu.Unbounded if the service has no limit.
	Cores float64
}

func newTop(entry Entry) *Top {
	return &Top{
		Entry: entry, Version: Version, Seed: 1, Duration: clock.Forever, Drain: time.Minute, Timers: 2,
		Cores: cpu.Unbounded,
	}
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
		Bind("duration", Time, &t.Duration,
			"Arrivals stop just before this time, and the run lasts at least this long.").BeforeStart(),
		Bind("drain", Time, &t.Drain, "How long work may go on after arrivals stop.").BeforeStart(),
		Bind("timers", PositiveCount, &t.Timers, "Threads that fire timeouts, and that make Resilience4j's retries."),
		Bind("cores", cores, &t.Cores, "How many cores the cpu steps share, as under a container's limit."),
	}
}

// processors is how many processors a JVM would count: the cores rounded up, or 2 if the scenario does not say.
func (t *Top) processors() int {
	if t.Cores == cpu.Unbounded {
		return 2
	}
	return int(min(math.Ceil(t.Cores), math.MaxInt32))
}

func (t *Top) finalise(problems *Problems) {
	if t.Version > Version {
		problems.Add(t.PositionOf("version"),
			"version %d is newer than this pooltop, which reads version %d", t.Version, Version)
	}
}
