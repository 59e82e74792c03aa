package study

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
)

// An overload is a way in which a variant does not keep up with its work, whatever the goals say.
type overload struct {
	// why is a clause, with no capital and no full stop.
	why string
	// shortfall is from 0 to 1, like a goal's.
	shortfall float64
	// mayBeChance is true if the runs are too few to tell the overload from bad luck.
	mayBeChance bool
}

// backlogOverloads returns an overload if any run ends with work unfinished, and another if a queue grows in more
// runs than chance explains.
func backlogOverloads(outcomes []outcome) []overload {
	var unfinished, growing int
	var pool string
	var size float64
	for _, o := range outcomes {
		size += o.backlog.size / float64(len(outcomes))
		if o.backlog.unfinished {
			unfinished++
		}
		if o.backlog.growing != "" {
			growing++
			pool = cmp.Or(pool, o.backlog.growing)
		}
	}
	var overloads []overload
	if unfinished > 0 {
		why := fmt.Sprintf("%d of %d runs end with work unfinished", unfinished, len(outcomes))
		overloads = append(overloads, overload{why: why, shortfall: size})
	}
	// A healthy queue is now and then in a burst just as the arrivals stop.
	const maxGrowingByChance = 0.1
	if float64(growing) > math.Round(maxGrowingByChance*float64(len(outcomes))) {
		why := fmt.Sprintf("the queue of %s keeps growing in %d of %d runs", pool, growing, len(outcomes))
		overloads = append(overloads, overload{why: why, shortfall: size, mayBeChance: len(outcomes) == 1})
	}
	return overloads
}

// serviceOverloads names each load and pool that a variant serves worse than the best variant does on the same seeds.
// It leaves out the losses that a goal bounds, since the goal says how much of those to accept.
func (s *search) serviceOverloads(ctx context.Context, a *attempt) []overload {
	own := unserved(a.outcomes, s.unbounded)
	noticeable := func(lost float64) bool { return lost > maxExtraUnserved }
	if !slices.ContainsFunc(slices.Collect(maps.Values(own)), noticeable) {
		return nil // with no need to find the best variant
	}
	bestRuns := s.bestServed(ctx, a.firstSeed, len(a.outcomes))
	best := unserved(slices.DeleteFunc(slices.Clone(bestRuns), outcome.hasNoFigures), s.unbounded)
	var overloads []overload
	for _, path := range slices.Sorted(maps.Keys(own)) {
		if excess := own[path] - best[path]; excess > maxExtraUnserved {
			why := fmt.Sprintf("%s has %.3g%% of its work unserved, against %.3g%% in the best variant",
				path, 100*own[path], 100*best[path])
			isSure := s.excessUnserved(path, a.outcomes, bestRuns).Value.Low > maxExtraUnserved
			overloads = append(overloads, overload{why: why, shortfall: excess, mayBeChance: !isSure})
		}
	}
	return overloads
}

// excessUnserved estimates how much more of a load's or a pool's work goes unserved in some runs than in the best
// variant's, seed by seed.
func (s *search) excessUnserved(path string, runs, bestRuns []outcome) Estimate {
	var excesses []float64
	for i := range runs {
		if !bestRuns[i].hasNoFigures() {
			own := unserved(runs[i:i+1], s.unbounded)
			best := unserved(bestRuns[i:i+1], s.unbounded)
			excesses = append(excesses, own[path]-best[path])
		}
	}
	return estimate(excesses)
}

func (o outcome) hasNoFigures() bool { return o.figures == nil }

// bestServed returns the runs, on some consecutive seeds, of the variant that leaves the least work unserved.
func (s *search) bestServed(ctx context.Context, firstSeed int64, count int) []outcome {
	if s.best == nil {
		s.best = s.findBest(ctx)
	}
	var missing []trial
	for _, t := range trialsOf(s.scenario, s.best.set, firstSeed, count) {
		if _, made := s.bestRuns[t.seed]; !made {
			missing = append(missing, t)
		}
	}
	for i, o := range s.run(ctx, missing, s.measurement) {
		s.bestRuns[missing[i].seed] = o
	}
	var outcomes []outcome
	for i := range int64(count) {
		outcomes = append(outcomes, s.bestRuns[firstSeed+i])
	}
	return outcomes
}

// findBest returns the variant that leaves the least work unserved on the first seed.
func (s *search) findBest(ctx context.Context) *variant {
	s.completeFirstRuns(ctx)
	best := 0
	bestRank := serviceRank{backlogs: math.MaxInt}
	for i := range s.variants {
		first := s.firstRun(ctx, i)
		if first.hasNoFigures() {
			continue
		}
		if rank := s.serviceRankOf(first); rank.compare(bestRank) < 0 {
			best = i
			bestRank = rank
		}
		if bestRank == (serviceRank{}) {
			break
		}
	}
	return &s.variants[best]
}

// A serviceRank orders runs by how much work they serve. The zero value is the best, and the first field counts most.
type serviceRank struct {
	// backlogs come first, since a queue that grows only puts losses off.
	backlogs int
	// exceededBounds counts the goals on losses that the run misses. Work that was lost in such a way, as by a
	// rejection, has had no chance to be lost in another way, as to a fallback.
	exceededBounds int
	// lost is the sum of the shares that were lost in the ways that no goal bounds.
	lost float64
}

func (s *search) serviceRankOf(run outcome) serviceRank {
	runs := []outcome{run}
	rank := serviceRank{backlogs: len(backlogOverloads(runs))}
	for _, goal := range s.goals {
		if goal.boundsAnyLoss() && !goal.metBy(run.figures[goal.Path]) {
			rank.exceededBounds++
		}
	}
	for _, share := range slices.Sorted(maps.Values(unserved(runs, s.unbounded))) { // sorted for an exact sum
		rank.lost += share
	}
	return rank
}

func (r serviceRank) compare(other serviceRank) int {
	return cmp.Or(
		cmp.Compare(r.backlogs, other.backlogs),
		cmp.Compare(r.exceededBounds, other.exceededBounds),
		cmp.Compare(r.lost, other.lost),
	)
}
