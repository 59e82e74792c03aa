package study

import (
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/pooltop/pooltop/scenarios"
)

// maxFreshGrowth is how many times its first size a fresh round may reach, to settle a close call.
const maxFreshGrowth = 8

// freshSeeds returns how many seeds a fresh round begins with. A handful of short runs would all miss a rare
// bad spell, such as a breaker opening, and give a narrow interval that is wrong. Long runs take in such spells,
// so fewer will do, and only a close call gets more.
func (s *Study) freshSeeds(eventsOfRun float64) int {
	const enoughRuns, enoughEvents = 30, 3_000_000
	fewest := max((s.Seeds+1)/2, 2)
	return max(fewest, min(enoughRuns, int(enoughEvents/eventsOfRun)))
}

// A search goes through the variants in order. It cannot bisect, because more of a
// setting is not always better.
type search struct {
	*Study
	scenario *scenarios.Scenario
	variants []variant
	goals    []Goal
	// unbounded has the kinds of loss that no goal limits.
	unbounded   []lossKind
	measurement measurement

	// firstRuns has each variant's run on the scenario's own seed, for as many variants as have been
	// needed. Some of these runs may have been given up.
	firstRuns []outcome
	// needsWholeRuns is set once the figures of the variants that miss are needed too.
	needsWholeRuns bool
	// best is the variant that serves the most work, or nil until that is needed. bestRuns has its
	// runs by seed.
	best     *variant
	bestRuns map[int64]outcome

	tried, skipped int
	// missed has the latest attempt of each variant that was tried in vain, by the variant's index.
	missed map[int]*attempt
	// putAside has the indexes of the variants that have no attempt, because their first run was given up.
	putAside []int
}

// An attempt is a variant's latest round of runs.
type attempt struct {
	variant
	// outcomes are those of consecutive seeds, from firstSeed.
	outcomes  []outcome
	firstSeed int64
	// onFreshSeeds is true for a round that is judged by its intervals. In the first round, every run counts.
	onFreshSeeds bool
	overloads    []overload
}

// A verdict is what a round of runs says of a variant.
type verdict int

const (
	passed verdict = iota
	missed
	// tooClose means that every mean meets its goal, but some interval does not, or an overload may be chance.
	tooClose
	hitLimit
	interrupted
)

func newSearch(s *Study, g *grid, goals []Goal) *search {
	p := measurement{sampleEvery: g.sampleInterval()}
	for _, goal := range goals {
		p.paths = append(p.paths, goal.Path)
	}
	return &search{
		Study: s, scenario: g.scenario, variants: g.variants, goals: goals, unbounded: unboundedKinds(goals),
		measurement: p, bestRuns: map[int64]outcome{}, missed: map[int]*attempt{},
	}
}

// winner returns the first variant that passes every round, or nil.
func (s *search) winner(ctx context.Context) *attempt {
	for i := range s.variants {
		if s.firstRun(ctx, i).givenUp {
			s.putAside = append(s.putAside, i)
			s.tried++
			continue
		}
		a, v := s.try(ctx, i)
		if v == interrupted {
			return nil
		}
		s.tried++
		if v == passed {
			return a
		}
	}
	return nil
}

// try takes a variant whose first run is whole through the rounds, and keeps count if it misses or cannot run.
func (s *search) try(ctx context.Context, index int) (*attempt, verdict) {
	a := &attempt{variant: s.variants[index], outcomes: []outcome{s.firstRuns[index]}, firstSeed: s.scenario.Seed()}
	v := s.runRounds(ctx, a)
	switch v {
	case hitLimit:
		s.skipped++
	case missed, tooClose:
		s.missed[index] = a
	default:
	}
	return a, v
}

// firstRun returns a variant's run on one seed, which is enough to rule most variants out. It must be called for the
// variants in order, and runs as many at a time as there are cores.
func (s *search) firstRun(ctx context.Context, index int) outcome {
	if index == len(s.firstRuns) {
		end := min(index+runtime.GOMAXPROCS(0), len(s.variants))
		var trials []trial
		for _, v := range s.variants[index:end] {
			trials = append(trials, trial{s.scenario, v.set, s.scenario.Seed()})
		}
		screening := s.measurement
		if !s.needsWholeRuns {
			screening.giveUpOn = s.goals
		}
		s.firstRuns = append(s.firstRuns, s.run(ctx, trials, screening)...)
	}
	return s.firstRuns[index]
}

// completeFirstRuns makes the runs that were given up again, to their end. No later run is given up.
func (s *search) completeFirstRuns(ctx context.Context) {
	s.needsWholeRuns = true
	var indexes []int
	var trials []trial
	for i, o := range s.firstRuns {
		if o.givenUp {
			indexes = append(indexes, i)
			trials = append(trials, trial{s.scenario, s.variants[i].set, s.scenario.Seed()})
		}
	}
	for i, o := range s.run(ctx, trials, s.measurement) {
		s.firstRuns[indexes[i]] = o
	}
}

// runRounds takes a variant through three rounds, each on seeds of its own, and stops at the first round
// that the variant fails. The first round chooses the variant, and the second confirms it. The figures
// of both are biased, since the variant got through by doing well in them, so the third round measures
// it.
func (s *search) runRounds(ctx context.Context, a *attempt) verdict {
	if v := s.judge(ctx, a); v != passed {
		return v
	}
	if v := s.extend(ctx, a, s.Seeds); v != passed {
		return v
	}
	first := s.freshSeeds(float64(a.outcomes[0].events))
	most := maxFreshGrowth * first
	if v := s.freshRound(ctx, a, first, most); v != passed {
		return v
	}
	return s.freshRound(ctx, a, len(a.outcomes), most)
}

// freshRound replaces an attempt's runs with runs on the next count seeds, and doubles their number
// while the verdict is tooClose, until there are most.
func (s *search) freshRound(ctx context.Context, a *attempt, count, most int) verdict {
	a.firstSeed += int64(len(a.outcomes))
	a.outcomes = nil
	a.onFreshSeeds = true
	v := s.extend(ctx, a, count)
	for v == tooClose && len(a.outcomes) < most {
		v = s.extend(ctx, a, 2*len(a.outcomes))
	}
	return v
}

// extend brings an attempt up to count runs, and judges them all.
func (s *search) extend(ctx context.Context, a *attempt, count int) verdict {
	trials := trialsOf(s.scenario, a.set, a.firstSeed, count)[len(a.outcomes):]
	a.outcomes = append(a.outcomes, s.run(ctx, trials, s.measurement)...)
	return s.judge(ctx, a)
}

// judge sets an attempt's overloads, and returns its verdict.
func (s *search) judge(ctx context.Context, a *attempt) verdict {
	done, err := allFinished(a.outcomes)
	switch {
	case err != nil:
		return hitLimit
	case !done:
		return interrupted
	}
	a.overloads = slices.Concat(backlogOverloads(a.outcomes), s.serviceOverloads(ctx, a))
	switch {
	case ctx.Err() != nil: // the best variant's runs may be missing
		return interrupted
	case slices.ContainsFunc(a.overloads, func(o overload) bool { return !o.mayBeChance }):
		return missed
	}
	overall := passed
	if a.onFreshSeeds && len(a.overloads) > 0 { // the first round leaves a doubt to the fresh rounds
		overall = tooClose
	}
	for _, goal := range s.goals {
		switch a.against(goal) {
		case missed:
			return missed
		case tooClose:
			overall = tooClose
		default:
		}
	}
	return overall
}

// against returns the verdict of an attempt's runs on one goal.
func (a *attempt) against(goal Goal) verdict {
	if !a.onFreshSeeds {
		if a.misses(goal) > 0 {
			return missed
		}
		return passed
	}
	figure := figureAt(goal.Path, a.outcomes)
	switch {
	case slices.ContainsFunc(valuesAt(goal.Path, a.outcomes), math.IsNaN), !goal.metBy(figure.Value.Mean):
		return missed
	case goal.clearedBy(figure):
		return passed
	default:
		return tooClose
	}
}

// misses counts the runs that miss a goal.
func (a *attempt) misses(goal Goal) int {
	return len(slices.DeleteFunc(valuesAt(goal.Path, a.outcomes), goal.metBy))
}

// shortfall is how far an attempt is from meeting the goals and keeping up.
func (s *search) shortfall(a *attempt) float64 {
	var total float64
	for _, goal := range s.goals {
		for _, value := range valuesAt(goal.Path, a.outcomes) {
			total += goal.shortfall(value) / float64(len(a.outcomes))
		}
	}
	for _, o := range a.overloads {
		total += o.shortfall
	}
	return total
}

// nearestMiss returns the attempt that came nearest, with enough runs for an interval, or nil.
func (s *search) nearestMiss(ctx context.Context) *attempt {
	s.completeFirstRuns(ctx)
	for _, i := range s.putAside {
		s.try(ctx, i)
	}
	var nearest *attempt
	for i := range s.tried {
		if a := s.missed[i]; a != nil && (nearest == nil || s.shortfall(a) < s.shortfall(nearest)) {
			nearest = a
		}
	}
	if nearest == nil || len(nearest.outcomes) > 1 {
		return nearest
	}
	longer := *nearest
	if v := s.extend(ctx, &longer, s.Seeds); v == missed {
		return &longer
	}
	return nearest
}
