package spec

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/internal/base/setting"
	"github.com/pooltop/pooltop/internal/base/spelling"
)

// HeadlessDuration is how long an endless load runs when nobody can quit it.
const HeadlessDuration = time.Minute

// Warnings names what was given but will have no effect.
func (s *Scenario) Warnings() watch.Diagnostics {
	var warnings Problems
	for _, a := range s.order {
		warnOfInertKeys(s.entities[a], &warnings)
	}
	eventually := s.rehearse(new(Problems))
	s.eachStep(func(step *Step) {
		if name := step.uses().name; step.Kind.Target == ToThreadPool && eventually.entities[address{pools, name}] == nil && !warnings.tooMany {
			warnings.Warn(step.Pos, watch.PoolSection.Entry(name),
				"there is no pool named %s, so this work will be dropped; %s",
				setting.Quote(name), spelling.Hint(name, eventually.names(pools)()))
		}
	})
	for _, c := range s.Changes {
		warnOfInertKeys(c, &warnings)
		for _, p := range c.Pools {
			warnOfInertKeys(p, &warnings)
		}
	}
	s.warnOfLateness(&warnings)
	if len(All[*Load](s)) == 0 {
		warnings.Warn(s.Top().Pos, "", "there are no loads, so no request will arrive")
	}
	return warnings.Diagnostics()
}

func warnOfInertKeys(e entity, warnings *Problems) {
	for _, f := range e.fields() {
		if f.inert && e.entry().Given(f.key) {
			warnings.Warn(e.entry().PositionOf(f.key), pathOf(e, f.key),
				"%s has no effect on %s as it is set up", f.key, e.title())
		}
	}
}

func (s *Scenario) warnOfLateness(warnings *Problems) {
	top := s.Top()
	for _, l := range All[*Load](s) {
		first := l.From
		if l.Pace == Listed && len(l.At) > 0 {
			first = max(first, l.At[0])
		}
		switch {
		case first >= top.Duration:
			warnings.Warn(l.Pos, watch.LoadSection.Entry(l.Name),
				"%s begins at %v, but arrivals stop at the duration, %v", l.title(), first, top.Duration)
		case first >= HeadlessDuration && l.Endless() && !top.Given("duration"):
			warnings.Warn(l.Pos, watch.LoadSection.Entry(l.Name),
				"%s begins at %v, but a headless run with no duration stops at %v", l.title(), first, HeadlessDuration)
		}
	}
	for _, c := range s.Changes {
		if c.At > scheduler.Later(top.Duration, top.Drain) || c.Action == Fire && c.At >= top.Duration {
			warnings.Warn(c.Pos, "", "the change at %v comes too late for the duration, %v", c.At, top.Duration)
		}
	}
}
