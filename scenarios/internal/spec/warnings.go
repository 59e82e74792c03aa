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

// Warnings returns a diagnostic for each thing that was given but will have no effect.
func (s *Scenario) Warnings() watch.Diagnostics {
	var warnings Problems
	for _, a := range s.order {
		warnOfIneffectiveKeys(s.entities[a], &warnings)
	}
	for _, c := range All[*Command](s) {
		c.warnOfIdleTimeout(&warnings)
	}
	s.warnOfMissingPools(&warnings)
	for _, c := range s.Changes {
		warnOfIneffectiveKeys(c, &warnings)
		for _, p := range c.Pools {
			warnOfIneffectiveKeys(p, &warnings)
		}
	}
	s.warnOfLateness(&warnings)
	if len(All[*Load](s)) == 0 {
		warnings.Warn(s.Top().Pos, "", "there are no loads, so no request will arrive")
	}
	return warnings.Diagnostics()
}

func (s *Scenario) warnOfMissingPools(warnings *Problems) {
	final := s.dryRun(new(Problems)) // a change may add the pool later
	for _, step := range All[*Step](s) {
		pool := step.uses()
		if step.Kind.Target != ToThreadPool || final.entities[pool] != nil || warnings.tooMany {
			continue
		}
		warnings.Warn(step.Pos, watch.PoolSection.Entry(pool.name),
			"there is no pool named %s, so this work will be dropped; %s",
			setting.Quote(pool.name), spelling.Hint(pool.name, final.names(pools)()))
	}
}

func warnOfIneffectiveKeys(e entity, warnings *Problems) {
	for _, f := range e.fields() {
		if f.ineffective && e.entry().Given(f.key) {
			warnings.Warn(e.entry().PositionOf(f.key), pathOf(e, f.key),
				"%s has no effect on %s as it is set up", f.key, e.title())
		}
	}
}

// warnOfLateness warns of the loads and the changes that would begin after the run is over.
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
				"%s begins at %v, but a headless run with no duration stops at %v",
				l.title(), first, HeadlessDuration)
		}
	}
	for _, c := range s.Changes {
		if c.At > scheduler.Later(top.Duration, top.Drain) || c.Action == Fire && c.At >= top.Duration {
			warnings.Warn(c.Pos, "", "the change at %v comes too late for the duration, %v", c.At, top.Duration)
		}
	}
}
