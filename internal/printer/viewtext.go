package printer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

const maxStacks, maxNames = 10, 6

// ViewText returns a view as text: the pools, the findings, and the stacks of the busy threads.
func ViewText(v *View) string {
	title := v.Source
	if v.fromDumpFiles && v.Samples > 1 {
		title += fmt.Sprintf(": the last of %d dumps", v.Samples)
	}
	parts := []string{
		watch.Printable(title),
		joinLines(v.Notices, func(notice string) string { return "notice: " + notice }),
		poolTable(v.Pools),
	}
	for _, f := range v.Findings {
		heading := fmt.Sprintf("finding %s: %s", f.ID, f.Subject)
		parts = append(parts, section(heading, f.Why+" "+f.Cause+" "+f.Fix))
	}
	if v.Stale {
		parts = append(parts, "How it is now is unknown.")
	} else if len(v.Findings) == 0 {
		parts = append(parts, "No findings.")
	}
	busy := slices.DeleteFunc(slices.Clone(v.Stacks), func(s StackView) bool { return s.State == watch.Idle })
	for _, stack := range busy[:min(len(busy), maxStacks)] {
		parts = append(parts, stackText(stack))
	}
	if len(busy) > maxStacks {
		parts = append(parts, fmt.Sprintf("%d rarer stacks are left out; --json has them all.", len(busy)-maxStacks))
	}
	return paragraphs(parts)
}

func section(heading, body string) string { return watch.Printable(heading) + "\n" + wrap("  ", body) }

func stackText(s StackView) string {
	names := strings.Join(s.Threads[:min(len(s.Threads), maxNames)], ", ")
	if len(s.Threads) > maxNames {
		names += fmt.Sprintf(" and %d more", len(s.Threads)-maxNames)
	}
	state := string(s.State)
	if s.minStay > 0 {
		state += " for at least " + watch.Brief(s.minStay)
	}
	innermost := cmp.Or(s.Frames...)
	return section(fmt.Sprintf("%d %s in %s", len(s.Threads), state, cmp.Or(s.Place, innermost)), names)
}

func poolTable(pools []PoolView) string {
	if len(pools) == 0 {
		return "No pools."
	}
	rows := [][]string{{"POOL", "KIND", "BUSY", "SIZE", "MAX", "QUEUED", "ORPHANS", ""}}
	for _, p := range pools {
		orphans := p.Orphans.String()
		if p.Suspected && p.Orphans.Value > 0 {
			orphans += " suspected"
		}
		rows = append(rows, []string{
			p.Name, string(p.Kind), p.Active.String(), p.Size.String(), maxText(&p), queuedText(&p), orphans,
			busyStates(p.Workers),
		})
	}
	return Columns(rows, "llrrrrrl")
}

// maxText gives the size that a pool can reach, and its maximum too if that is another number.
func maxText(p *PoolView) string {
	reachable := cmp.Or(p.Ceiling, p.Max)
	switch {
	case reachable.Value == noLimit:
		return "unbounded"
	case reachable.Value < p.Max.Value:
		return fmt.Sprintf("%s of %s", reachable, p.Max)
	default:
		return reachable.String()
	}
}

func queuedText(p *PoolView) string {
	if p.Scheduled.Known {
		return p.Scheduled.String() + " scheduled"
	}
	return p.Queued.String()
}

// busyStates counts the workers in each state but idle, the commonest state first.
func busyStates(workers []WorkerView) string {
	counts := map[watch.State]int{}
	for _, w := range workers {
		counts[w.State]++
	}
	delete(counts, watch.Idle)
	var out []string
	commonestFirst := func(a, b watch.State) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	for _, state := range slices.SortedFunc(maps.Keys(counts), commonestFirst) {
		out = append(out, fmt.Sprint(counts[state], " ", state))
	}
	return strings.Join(out, ", ")
}
