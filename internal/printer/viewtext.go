package printer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

const (
	maxFindings = 10
	maxPools    = 30
	maxStacks   = 10
	maxNames    = 6
	// maxNameWidth is the width to which the name of a pool or a thread is shortened.
	maxNameWidth = 40
)

// ViewText returns a view as text: the verdict, the pools with the sick ones first, and the stacks of the busy threads.
func ViewText(v *View) string {
	title := v.Source
	switch {
	case !v.fromFiles || v.Samples <= 1:
	case v.hasStacks:
		title += fmt.Sprintf(": the last of %d dumps", v.Samples)
	default:
		title += fmt.Sprintf(": the last of %d instants in the log", v.Samples)
	}
	parts := append(viewVerdict(v),
		watch.Printable(title),
		joinLines(v.Notices, func(notice string) string { return "notice: " + notice }),
		poolTable(sickFirst(v)),
	)
	busy := slices.DeleteFunc(slices.Clone(v.Stacks), func(s StackView) bool { return s.State == watch.Idle })
	for _, stack := range busy[:min(len(busy), maxStacks)] {
		parts = append(parts, stackText(stack))
	}
	if len(busy) > maxStacks {
		rarer := wording.Counted(len(busy)-maxStacks, "rarer stack is", "rarer stacks are")
		parts = append(parts, rarer+" left out; --json has them all.")
	}
	return paragraphs(parts)
}

// viewVerdict returns a paragraph for each finding and each doubt, or one that says that there are none.
func viewVerdict(v *View) []string {
	var parts []string
	if v.Stale {
		parts = append(parts, "How it is now is unknown.")
	}
	for _, f := range v.Findings[:min(len(v.Findings), maxFindings)] {
		parts = append(parts, findingText(f))
	}
	if excess := len(v.Findings) - maxFindings; excess > 0 {
		parts = append(parts, fmt.Sprintf("Findings left out: %d; --json has them all.", excess))
	}
	for _, doubt := range v.Doubts {
		parts = append(parts, section("cannot tell", doubt.Seen+" "+doubt.Unknown))
	}
	if len(parts) == 0 {
		return []string{strings.TrimSpace("No findings. " + v.blindSpot)}
	}
	return parts
}

func findingText(f watch.Finding) string {
	heading := fmt.Sprintf("finding %s: %s", f.ID, shortened(f.Subject.String(), 2*maxNameWidth))
	if f.Certainty != "" {
		heading += fmt.Sprintf(" (%s)", f.Certainty)
	}
	lines := []string{section(heading, f.Why+" "+f.Cause), wrapAfter("  Fix: ", f.Fix)}
	if f.Confirm != "" {
		lines = append(lines, wrapAfter("  To be sure: ", f.Confirm))
	}
	return strings.Join(lines, "\n")
}

// sickFirst returns the pools that the findings name, in the findings' order, then those that have stuck workers, and
// then the rest.
func sickFirst(v *View) []PoolView {
	poolOf := map[string]string{}
	for _, p := range v.Pools {
		for _, w := range p.Workers {
			poolOf[w.Name] = p.Name
		}
	}
	ranks := map[string]int{} // below zero, so that a pool with no rank comes after
	for i, f := range slices.Backward(v.Findings) {
		name := f.Subject.Name
		if f.Subject.Kind != watch.PoolSubject && len(f.Members) > 0 {
			name = poolOf[f.Members[0]]
		}
		ranks[name] = i - len(v.Findings)
	}
	return slices.SortedStableFunc(slices.Values(v.Pools), func(a, b PoolView) int {
		return cmp.Or(cmp.Compare(ranks[a.Name], ranks[b.Name]), cmp.Compare(b.Stuck.Value, a.Stuck.Value))
	})
}

// shortened cuts the middle out of a name that is too wide, because names mostly differ at their ends.
func shortened(name string, width int) string {
	name = watch.Printable(name)
	excess := ansi.StringWidth(name) - width
	if excess <= 0 {
		return name
	}
	head := ansi.Truncate(name, width/2, "")
	return head + ansi.TruncateLeft(name, width/2+excess+1, "…")
}

func section(heading, body string) string { return watch.Printable(heading) + "\n" + wrap("  ", body) }

func stackText(s StackView) string {
	var shown []string
	for _, name := range s.Threads[:min(len(s.Threads), maxNames)] {
		shown = append(shown, shortened(name, maxNameWidth))
	}
	shown = slices.Compact(shown)
	names := strings.Join(shown, ", ")
	count := len(s.Threads) + s.unlisted
	if count > len(shown) {
		names += fmt.Sprintf(" and %d more", count-len(shown))
	}
	state := string(s.State)
	if s.minStay > 0 {
		state += " for at least " + watch.Brief(s.minStay)
	}
	innermost := cmp.Or(s.Frames...)
	return section(fmt.Sprintf("%d %s in %s", count, state, cmp.Or(s.Place, innermost)), names)
}

func poolTable(pools []PoolView) string {
	if len(pools) == 0 {
		return "No pools."
	}
	rows := [][]string{{"POOL", "KIND", "BUSY", "STUCK", "SIZE", "MAX", "QUEUED", "ORPHANS", ""}}
	for _, p := range pools[:min(len(pools), maxPools)] {
		orphans := p.Orphans.String()
		if p.Suspected && p.Orphans.Value > 0 {
			orphans += " suspected"
		}
		rows = append(rows, []string{
			shortened(p.Name, maxNameWidth), string(p.Kind), p.Active.String(), p.Stuck.String(), p.Size.String(),
			maxText(&p), queuedText(&p), orphans, busyStates(p.Workers),
		})
	}
	if excess := len(pools) - maxPools; excess > 0 {
		rows = append(rows, []string{fmt.Sprintf("and %d more; --json has them all", excess)})
	}
	return Columns(rows, "llrrrrrrl")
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
	switch {
	case p.Scheduled.Known:
		return p.Scheduled.String() + " scheduled"
	case p.CancelledInQueue.Value == 0:
		return p.Queued.String()
	case p.CancelledIsLowerBound:
		return fmt.Sprintf("%s (at least %s cancelled)", p.Queued, p.CancelledInQueue)
	default:
		return fmt.Sprintf("%s (%s cancelled)", p.Queued, p.CancelledInQueue)
	}
}

// busyStates counts the workers in each state but idle, the commonest state first.
func busyStates(workers []WorkerView) string {
	counts := map[watch.State]int{}
	for _, w := range workers {
		counts[w.State] += 1 + w.unlisted
	}
	delete(counts, watch.Idle)
	var out []string
	commonestFirst := func(a, b watch.State) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	for _, state := range slices.SortedFunc(maps.Keys(counts), commonestFirst) {
		out = append(out, fmt.Sprint(counts[state], " ", state))
	}
	return strings.Join(out, ", ")
}
