package scenarios

import (
	"errors"
	"time"

	"github.com/pooltop/pooltop/internal/loopback"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// Options says how to run a scenario. The zero value runs it in real time.
type Options struct {
	// Virtual runs it on the virtual clock: as fast as it goes, and the same way
	// every time.
	Virtual bool
	// Headless says that nobody will stop the run. A scenario with an endless load
	// and no duration of its own then has a duration of a minute.
	Headless bool
	// Calls keeps every call for the report.
	Calls bool
	// Sample, if not 0, is the interval at which the report samples the pools.
	Sample time.Duration
	// AllowRemote lets a backend's url lead off this machine.
	AllowRemote bool
}

func (o Options) clockName() string {
	if o.Virtual {
		return "virtual"
	}
	return "real"
}

func (o Options) check(s *spec.Scenario) error {
	if o.Sample != 0 && o.Sample < time.Millisecond {
		return errors.New("samples must be at least 1ms apart")
	}
	var problems spec.Problems
	for _, e := range s.Expect {
		if e.About("samples") && o.Sample == 0 {
			problems.Add(e.Pos, "expect %s: this needs --sample", e.Path)
		}
	}
	for _, b := range spec.All[*spec.Backend](s) {
		switch {
		case b.URL == nil:
		case o.Virtual:
			problems.Add(b.PositionOf("url"), "backend %s: a url needs the real clock", b.Name)
		case !o.AllowRemote && !loopback.Is(b.URL.Hostname()):
			problems.Add(b.PositionOf("url"), "backend %s: %s is not on loopback; --allow-remote lets the run send it load",
				b.Name, b.URL.Hostname())
		}
	}
	return problems.Err()
}
