package printer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

const mostStacks, mostNames = 10, 6

// ViewText has the pools, the findings, and where the busy threads are.
func ViewText(v *View) string {
	title := v.Source
	if v.ofFiles && v.Samples > 1 {
		title += fmt.Sprintf(": the last of %d dumps", v.Samples)
	}
	busy := slices.DeleteFunc(slices.Clone(v.Stacks), func(s StackView) bool { return s.State == watch.Idle })
	parts := []string{watch.Printable(title), lines(v.Notices, func(notice string) string { return "notice: " + notice }), poolTable(v.Pools)}
	for _, f := range v.Findings {
		parts = append(parts, watch.Printable(fmt.Sprintf("finding %s: %s", f.ID, f.Subject))+"\n"+wrapped("  ", f.Why+" "+f.Cause+" "+f.Fix))
	}
	if v.Stale {
		parts = append(parts, "How it is now is unknown.")
	} else if len(v.Findings) == 0 {
		parts = append(parts, "No findings.")
	}
	for _, s := range busy[:min(len(busy), mostStacks)] {
		names := strings.Join(s.Threads[:min(len(s.Threads), mostNames)], ", ")
		if len(s.Threads) > mostNames {
			names += fmt.Sprintf(" and %d more", len(s.Threads)-mostNames)
		}
		place := cmp.Or(s.Place, cmp.Or(s.Frames...))
		doing := string(s.State)
		if s.stayed > 0 {
			doing += " for at least " + watch.Brief(s.stayed)
		}
		parts = append(parts, watch.Printable(fmt.Sprintf("%d %s in %s", len(s.Threads), doing, place))+"\n"+wrapped("  ", names))
	}
	if len(busy) > mostStacks {
		parts = append(parts, fmt.Sprintf("%d rarer stacks are left out; --json has them all.", len(busy)-mostStacks))
	}
	return paragraphs(parts)
}

func poolTable(pools []PoolView) string {
	if len(pools) == 0 {
		return "No pools."
	}
	rows := [][]string{{"POOL", "KIND", "BUSY", "SIZE", "MAX", "QUEUED", "ORPHANS", ""}}
	for _, p := range pools {
		most, orphans := p.Max.String(), p.Orphans.String()
		if p.Max.Value == noLimit {
			most = "unbounded"
		}
		if p.Suspected && p.Orphans.Value > 0 {
			orphans += " suspected"
		}
		rows = append(rows, []string{p.Name, string(p.Kind), p.Active.String(), p.Size.String(), most, p.Queued.String(), orphans, states(p.Workers)})
	}
	return Columns(rows, "llrrrrrl")
}

// states counts those of the busy workers, the commonest first.
func states(workers []WorkerView) string {
	counts := map[watch.State]int{}
	for _, w := range workers {
		counts[w.State]++
	}
	delete(counts, watch.Idle)
	var told []string
	for _, state := range slices.SortedFunc(maps.Keys(counts), func(a, b watch.State) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		told = append(told, fmt.Sprint(counts[state], " ", state))
	}
	return strings.Join(told, ", ")
}
