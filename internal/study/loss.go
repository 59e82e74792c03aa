package study

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/scenarios"
)

// A lossKind is a way in which work goes unserved.
type lossKind int

const (
	failedRequests lossKind = iota
	degradedRequests
	droppedTasks
	// unheardFailures are tasks that failed with no caller waiting to be told.
	unobservedFailures
	lossKinds
)

// A loss is the share of a load's requests, or of a pool's tasks, that went unserved in each way.
type loss [lossKinds]float64

// lossesOf returns the loss of each load and pool, by its path.
func lossesOf(report *scenarios.Report) map[string]loss {
	losses := map[string]loss{}
	var requests, toldOfFailure int64
	for name, l := range report.Loads {
		losses["loads."+name] = loss{failedRequests: l.FailedShare, degradedRequests: share(l.Degraded, l.Requests)}
		requests += l.Requests
		toldOfFailure += l.Failed + l.Degraded
	}
	for name, p := range report.Pools {
		// The report does not say who waited for a task, so count the failures that no request or retry explains.
		retries := max(p.Submitted-requests, 0)
		unobserved := max(p.Failed-toldOfFailure-retries, 0)
		losses["pools."+name] = loss{
			droppedTasks:       share(p.Dropped, p.Submitted),
			unobservedFailures: share(unobserved, p.Submitted),
		}
	}
	return losses
}

// lossFigures says which kinds of loss each figure counts, by its section and its last key.
// A load's failed_share counts neither fallbacks nor dropped tasks, so a goal for it allows neither.
var lossFigures = map[string][]lossKind{
	"loads.failed":             {failedRequests},
	"loads.failed_share":       {failedRequests},
	"loads.degraded":           {degradedRequests},
	"loads.dropped":            {droppedTasks},
	"pools.dropped":            {droppedTasks},
	"pools.failed":             {failedRequests, degradedRequests, unobservedFailures},
	"pools.rejected":           {failedRequests, degradedRequests},
	"pools.rejected_share":     {failedRequests, degradedRequests},
	"commands.fallbacks":       {degradedRequests},
	"commands.failure":         {failedRequests, degradedRequests},
	"commands.timeout":         {failedRequests, degradedRequests},
	"commands.rejected":        {failedRequests, degradedRequests},
	"commands.short_circuited": {failedRequests, degradedRequests},
}

// serviceFigures is as lossFigures, for the figures that count served work. A goal bounds those from
// below.
var serviceFigures = map[string][]lossKind{
	"loads.ok":         {failedRequests},
	"pools.completed":  {failedRequests, degradedRequests, droppedTasks},
	"commands.success": {failedRequests, degradedRequests},
}

// bounds reports whether the goal limits a kind of loss.
func (g Goal) bounds(kind lossKind) bool {
	section, _, _ := strings.Cut(g.Path, ".")
	figure := section + "." + g.Path[strings.LastIndex(g.Path, ".")+1:]
	limitsAbove := g.comparison[0] != '>'
	limitsBelow := g.comparison[0] != '<'
	return limitsAbove && slices.Contains(lossFigures[figure], kind) ||
		limitsBelow && slices.Contains(serviceFigures[figure], kind)
}

func (g Goal) boundsAnyLoss() bool { return len(unboundedKinds([]Goal{g})) < int(lossKinds) }

// unboundedKinds returns the kinds of loss that no goal limits.
func unboundedKinds(goals []Goal) []lossKind {
	var kinds []lossKind
	for kind := range lossKinds {
		if !slices.ContainsFunc(goals, func(g Goal) bool { return g.bounds(kind) }) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// unserved returns the mean share of each load's and pool's work that was lost in these ways.
func unserved(outcomes []outcome, kinds []lossKind) map[string]float64 {
	shares := map[string]float64{}
	for _, o := range outcomes {
		for path, lost := range o.losses {
			for _, kind := range kinds {
				shares[path] += lost[kind] / float64(len(outcomes))
			}
		}
	}
	return shares
}
