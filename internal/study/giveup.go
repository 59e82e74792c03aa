package study

import (
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// A floor returns the least that one of the report's figures can end at, given a snapshot of the run so far.
type floor func(*watch.Snapshot) float64

// poolCounts and loadCounts read the figures that never fall during a run, by their last key in the report.
var (
	poolCounts = map[string]func(*watch.Pool) int64{
		"failed":       func(p *watch.Pool) int64 { return p.Failed.Value },
		"rejected":     func(p *watch.Pool) int64 { return p.Rejected.Value },
		"dropped":      func(p *watch.Pool) int64 { return p.Dropped.Value },
		"orphaned":     func(p *watch.Pool) int64 { return p.Orphaned.Value },
		"peak_workers": func(p *watch.Pool) int64 { return int64(p.PeakSize.Value) },
		"peak_queue":   func(p *watch.Pool) int64 { return int64(p.PeakQueued.Value) },
		"peak_orphans": func(p *watch.Pool) int64 { return int64(p.PeakOrphans.Value) },
	}
	loadCounts = map[string]func(*watch.Load) int64{
		"failed":   func(l *watch.Load) int64 { return l.Failed },
		"degraded": func(l *watch.Load) int64 { return l.Degraded },
		"dropped":  func(l *watch.Load) int64 { return l.Dropped },
	}
)

// floorOf returns the floor of the figure at a path, or nil if the rest of a run could bring the figure down to
// anything. The floor of a share is its count so far, over the most that the whole run can be offered.
func floorOf(path string, scenario *scenarios.Scenario) floor {
	section, rest, _ := strings.Cut(path, ".")
	lastDot := strings.LastIndex(rest, ".")
	if lastDot < 0 {
		return nil
	}
	name := rest[:lastDot]
	key, isShare := strings.CutSuffix(rest[lastDot+1:], "_share")
	whole := 1.0
	switch {
	case section == "pools" && poolCounts[key] != nil:
		if isShare {
			whole = max(scenario.MostTasks(name), 1)
		}
		return func(s *watch.Snapshot) float64 {
			if pool := s.Pool(name); pool != nil {
				return float64(poolCounts[key](pool)) / whole
			}
			return 0
		}
	case section == "loads" && loadCounts[key] != nil:
		if isShare {
			whole = max(scenario.MostRequests(name), 1)
		}
		return func(s *watch.Snapshot) float64 {
			for i := range s.Loads {
				if s.Loads[i].Name == name {
					return float64(loadCounts[key](&s.Loads[i])) / whole
				}
			}
			return 0
		}
	default:
		return nil
	}
}

// sureToMiss returns a test of whether a run of the scenario will miss one of the goals, however the rest of it goes.
func sureToMiss(goals []Goal, scenario *scenarios.Scenario) func(*watch.Snapshot) bool {
	floors := make([]floor, len(goals))
	for i, goal := range goals {
		floors[i] = floorOf(goal.Path, scenario)
	}
	return func(s *watch.Snapshot) bool {
		for i, goal := range goals {
			if floors[i] != nil && goal.missedFrom(floors[i](s)) {
				return true
			}
		}
		return false
	}
}
