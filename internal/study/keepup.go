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
		overloads = append(overloads, overload{why, size})
	}
	// A healthy queue is now and then in a burst just as the arrivals stop.
	const maxGrowingByChance = 0.1
	if float64(growing) > math.Round(maxGrowingByChance*float64(len(outcomes))) {
		why := fmt.Sprintf("the queue of %s keeps growing in %d of %d runs", pool, growing, len(outcomes))
		overloads = append(overloads, overload{why, size})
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
	best := unserved(s.bestServed(ctx, a.firstSeed, len(a.outcomes)), s.unbounded)
	var overloads []overload
	for _, path := range slices.Sorted(maps.Keys(own)) {
		if excess := own[path] - best[path]; excess > maxExtraUnserved {
			why := fmt.Sprintf("%s has %.3g%% of its work unserved, against %.3g%% in the best variant",
				path, 100*own[path], 100*best[path])
			overloads = append(overloads, overload{why, excess})
		}
	}
	return overloads
}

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
		if o := s.bestRuns[firstSeed+i]; o.figures != nil {
			outcomes = append(outcomes, o)
		}
	}
	return outcomes
}

// findBest returns the variant that leaves the least work unserved on the first seed. It prefers a
// variant with no backlog, since a queue that grows only puts losses off.
func (s *search) findBest(ctx context.Context) *variant {
	s.completeFirstRuns(ctx)
	best := 0
	leastOverloads := math.MaxInt
	leastLost := math.Inf(1)
	for i := range s.variants {
		first := []outcome{s.firstRun(ctx, i)}
		if first[0].figures == nil {
			continue
		}
		overloads := len(backlogOverloads(first))
		lost := 0.0
		for _, each := range slices.Sorted(maps.Values(unserved(first, s.unbounded))) { // sorted for an exact sum
			lost += each
		}
		if overloads < leastOverloads || overloads == leastOverloads && lost < leastLost {
			best = i
			leastOverloads = overloads
			leastLost = lost
		}
		if leastOverloads == 0 && leastLost == 0 {
			break
		}
	}
	return &s.variants[best]
}
