package study

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pooltop/pooltop/scenarios"
)

// A variant has tipped over when one of its loads or pools is this much worse than at its best in the sweep.
// Each is judged apart, so that a load which always fails or is always slow hides no other.
const (
	maxExtraUnserved = 0.01
	maxSlowdown      = 3
	noticeableWaitMs = 100
)

// A Tip is a tipping point: two neighbouring variants along the first axis, of which only one copes.
type Tip struct {
	Copes Settings `json:"copes"`
	Over  Settings `json:"over"`
	Why   string   `json:"why"`
}

// A strain is how badly a load or a pool fared.
type strain struct {
	unservedShare float64
	// usualWaitMs is a load's median latency, or the mean wait in a pool's queue.
	usualWaitMs float64
}

// strainsOf returns the strain of each load and pool that had any work, by its path.
func strainsOf(report *scenarios.Report) map[string]strain {
	strains := map[string]strain{}
	for name, l := range report.Loads {
		if l.Requests > 0 {
			strains["loads."+name] = strain{share(l.Requests-l.OK+l.Degraded, l.Requests), l.P50.Value}
		}
	}
	for name, p := range report.Pools {
		if p.Submitted > 0 {
			strains["pools."+name] = strain{share(p.Rejected+p.Dropped, p.Submitted), p.QueueWaitMean}
		}
	}
	return strains
}

func meanStrains(outcomes []outcome) map[string]strain {
	means := map[string]strain{}
	for _, o := range outcomes {
		for path, each := range o.strains {
			mean := means[path]
			mean.unservedShare += each.unservedShare / float64(len(outcomes))
			mean.usualWaitMs += each.usualWaitMs / float64(len(outcomes))
			means[path] = mean
		}
	}
	return means
}

// leastStrains returns the least of each figure of each load and pool, among some points.
func leastStrains(points []Point) map[string]strain {
	least := map[string]strain{}
	for _, p := range points {
		for path, each := range p.strains {
			if other, seen := least[path]; seen {
				each.unservedShare = min(each.unservedShare, other.unservedShare)
				each.usualWaitMs = min(each.usualWaitMs, other.usualWaitMs)
			}
			least[path] = each
		}
	}
	return least
}

// findTips marks the points that do much worse than the best, and then lists the tipping points.
func (s *Sweep) findTips() {
	best := leastStrains(s.Points)
	var serving []Point
	for i, p := range s.Points {
		if why := p.whyUnserved(best); why != "" {
			s.Points[i].Over = why
		} else {
			serving = append(serving, p)
		}
	}
	best = leastStrains(serving) // refusals are quick, so only the variants that serve their requests set the pace
	for i, p := range s.Points {
		if p.Over == "" {
			s.Points[i].Over = p.whySlow(best)
		}
	}

	s.Tips = []Tip{}
	stride := len(s.Points) / len(s.Vary[0].Values)
	for i := stride; i < len(s.Points); i++ {
		copes, over := s.Points[i-stride], s.Points[i]
		if copes.Over != "" {
			copes, over = over, copes
		}
		if copes.Figures != nil && copes.Over == "" && over.Over != "" {
			s.Tips = append(s.Tips, Tip{copes.Set, over.Set, over.Over})
		}
	}
}

// whyUnserved describes the first load or pool that serves much less than at its best, if there is any.
func (p Point) whyUnserved(best map[string]strain) string {
	for _, path := range slices.Sorted(maps.Keys(p.strains)) {
		if own := p.strains[path].unservedShare; own > best[path].unservedShare+maxExtraUnserved {
			return fmt.Sprintf("%.3g%% of the work of %s is not served", 100*own, path)
		}
	}
	return ""
}

// whySlow describes the first load or pool that is much slower than at its best, if there is any.
func (p Point) whySlow(best map[string]strain) string {
	for _, path := range slices.Sorted(maps.Keys(p.strains)) {
		own := p.strains[path].usualWaitMs
		least := best[path].usualWaitMs
		if own > max(maxSlowdown*least, noticeableWaitMs) {
			return fmt.Sprintf("the usual wait of %s is %.0f ms, against %.0f ms at best", path, own, least)
		}
	}
	return ""
}
