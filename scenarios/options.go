package scenarios

import (
	"errors"
	"net/url"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/loopback"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// Options says how to run a scenario. The zero value runs the scenario in real time.
type Options struct {
	// Virtual selects the virtual clock, on which a run goes as fast as it can, and the same way every
	// time.
	Virtual bool
	// Headless says that nobody will stop the run. A scenario with an endless load
	// and no duration of its own then has a duration of a minute.
	Headless bool
	// Calls keeps every call for the report.
	Calls bool
	// Sample, if not 0, is the interval at which the report samples the pools.
	Sample time.Duration
	// AllowRemote lets a backend's url, or a pool's host, lead off this machine.
	AllowRemote bool
	// Token is sent to the pools' hosts.
	Token string
	// Program is the path of the pooltop to start for a pool whose host is local.
	Program string
}

func (o Options) clock() watch.Clock {
	if o.Virtual {
		return watch.VirtualClock
	}
	return watch.RealClock
}

// check returns why the scenario cannot run with these options, or nil.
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
			problems.Add(b.PositionOf("url"),
				"backend %s: %s is not on loopback; --allow-remote lets the run send it load",
				b.Name, b.URL.Hostname())
		}
	}
	for _, p := range s.EveryPool() {
		o.checkHost(p, &problems)
	}
	return problems.Err()
}

// checkHost refuses a host off loopback, unless the host has https and the options allow it.
func (o Options) checkHost(p *spec.Pool, problems *spec.Problems) {
	u, err := url.Parse(p.Host)
	if err != nil || u.Host == "" || !p.IsProcessPool() || loopback.Is(u.Hostname()) {
		return
	}
	if u.Scheme != "https" || !o.AllowRemote {
		problems.Add(p.PositionOf("host"),
			"pool %s: %s is not on loopback, and would be sent your token; that needs https and --allow-remote",
			p.Name, u.Hostname())
	}
}
