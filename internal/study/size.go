package study

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// pilotEvents is how many events of a run are simulated to size a study.
const pilotEvents = 200_000

// Size is how much a study has to do. A tuning may need fewer runs, or more to settle a close call.
type Size struct {
	Variants, Runs int
	// Takes is a rough estimate, for this machine.
	Takes time.Duration
}

func (s Size) String() string {
	takes := max(s.Takes.Round(time.Second), time.Second)
	return fmt.Sprintf("%s, up to %s, about %s",
		wording.Counted(s.Variants, "variant", "variants"), wording.Counted(s.Runs, "run", "runs"), watch.Brief(takes))
}

// A pilot is what the beginning of one run says about the whole of that run.
type pilot struct {
	figures figures
	// events and takes are what the whole run would need.
	events float64
	takes  time.Duration
	// arrivals is about how long work keeps arriving.
	arrivals time.Duration
}

func (t trial) pilot(ctx context.Context) (pilot, error) {
	run, _, err := t.start(0)
	if err != nil {
		return pilot{}, err
	}
	began := time.Now()
	events := 1
	for events < pilotEvents && run.Step(ctx, clock.Forever) {
		events++
	}
	var arrivals time.Duration
	for _, pool := range run.Snapshot().Pools {
		arrivals = max(arrivals, pool.Saturation.LastArrival)
	}
	arrivals = max(arrivals, min(run.Now(), t.length())) // for a scenario that has no pool
	scale := 1.0                                         // from the pilot to the whole run
	if !run.Ended() {
		arrivals = max(arrivals, t.length())
		scale = max(1, float64(t.length())/float64(max(run.Now(), time.Millisecond)))
	}
	const longest = 1000 * time.Hour // far past any limit, and far from overflow
	takes := time.Duration(min(float64(time.Since(began))*scale, float64(longest)))
	return pilot{figuresOf(run.Report()), float64(events) * scale, takes, arrivals}, nil
}

// length returns the run's duration, or that of a headless run if the scenario gives none.
func (t trial) length() time.Duration {
	variant, _ := t.scenario.With(t.set...) // the same changes have started a run
	settings := variant.Settings()
	i := slices.IndexFunc(settings, func(s watch.Setting) bool { return s.Path == "duration" })
	if length, err := time.ParseDuration(settings[i].Value); err == nil {
		return length
	}
	return time.Minute
}

// size estimates the study's work from the mean of its pilots. It refuses a study that could not
// finish, and tells Sized of any other.
func (s *Study) size(variants, runs int, pilots ...pilot) error {
	var events, seconds float64
	for _, p := range pilots {
		share := float64(runs) / float64(len(pilots))
		events += p.events * share
		seconds += p.takes.Seconds() * share / float64(runtime.GOMAXPROCS(0))
	}
	size := Size{variants, runs, time.Duration(min(seconds, 1e9) * float64(time.Second))}
	const advice = "Vary fewer values, or lower --duration or --seeds"
	switch {
	case runs > limits.StudyRuns.Max:
		return fmt.Errorf("%w: %v. %s", limits.StudyRuns, size, advice)
	case events/1e6 > float64(limits.StudyEvents.Max):
		return fmt.Errorf("%w: %v. %s", limits.StudyEvents, size, advice)
	case s.Sized != nil:
		s.Sized(size)
	}
	return nil
}
