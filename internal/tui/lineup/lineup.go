// Package lineup draws several runs stacked on one time axis. A [Screen] has a panel for each run, with its caption,
// its lanes and its log. Its caller is internal/tui, for the interface and for a transcript.
package lineup

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/mark"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

const (
	axisRows = 1
	// shortestSpan is the least time that the axis shows, so that it does not rescale in a run's first seconds.
	shortestSpan = 6 * time.Second
	// fewestRows is the least that a panel is given. Panels that get no room are reached by moving the selection.
	fewestRows = 4
)

// A Screen is the panels, and a selection among them. The zero value has no panels.
type Screen struct {
	Panels []*Panel

	selected, top int
}

// Refresh refreshes every panel.
func (s *Screen) Refresh() {
	for _, p := range s.Panels {
		p.Refresh()
	}
}

// Selected returns the index of the selected panel.
func (s *Screen) Selected() int { return s.selected }

// Move moves the selection down by a number of panels, or up if the number is negative.
func (s *Screen) Move(panels int) { s.selected = max(0, min(s.selected+panels, len(s.Panels)-1)) }

// RowsNeeded returns the height at which Draw leaves nothing out, but for the older lines of a long log.
func (s *Screen) RowsNeeded(width int) int {
	rows := axisRows
	for _, p := range s.Panels {
		rows += p.layOut(width).allRows() + 1 // and a blank row
	}
	return rows
}

// Draw fills an area with the axis and the panels. It marks the selection only if focused is true.
func (s *Screen) Draw(area canvas.Area, focused bool) {
	if len(s.Panels) == 0 {
		return
	}
	top := area.CutTop(axisRows)
	count := max(1, min(len(s.Panels), area.Height/fewestRows))
	s.top = canvas.ScrollTo(s.selected, s.top, count, len(s.Panels))
	layouts := make([]layout, len(s.Panels))
	for i, p := range s.Panels {
		layouts[i] = p.layOut(area.Width)
	}
	axis := s.axis(area.Width)
	drawLegend(axis.Draw(top).Inset(1))
	for i, height := range heights(layouts[s.top:][:count], area.Height) {
		index := s.top + i
		panel := area.CutTop(height)
		panel.OnClick(func(int, int) { s.selected = index })
		s.Panels[index].draw(panel, layouts[index], axis, focused && index == s.selected)
	}
}

func (s *Screen) axis(width int) timeline.Axis {
	var now time.Duration
	var timelines []*timeline.Timeline
	for _, p := range s.Panels {
		now = max(now, p.state.Snapshot.At)
		timelines = append(timelines, &p.state.Timeline)
	}
	return timeline.NewAxis(width, now, max(now, shortestSpan), timelines)
}

func drawLegend(line canvas.Area) {
	legend := mark.Legend(line.Width,
		mark.Fallback.Means("fallback"),
		mark.Orphaned.Means("ORPHANED"),
		mark.Failed.Means("failed"),
		mark.Waiting.Means("waits"),
		mark.Working.Means("works"),
	)
	line.Print(0, legend[0]...)
}

// heights shares rows out among the panels. Each starts with an equal share, so that panels stay in their places,
// and then gives up the rows that it can spare: first for what others need, and then for what they could also show.
func heights(layouts []layout, rows int) []int {
	shares := make([]int, len(layouts))
	for i := range shares {
		shares[i] = (rows + i) / len(layouts)
	}
	for _, need := range []func(layout) int{layout.essentialRows, layout.allRows} {
		spare := make([]int, len(layouts))
		for i, l := range layouts {
			spare[i] = shares[i] - need(l)
		}
		for slices.Min(spare) < 0 && slices.Max(spare) > 0 {
			giver := slices.Index(spare, slices.Max(spare))
			taker := slices.Index(spare, slices.Min(spare))
			shares[giver]--
			spare[giver]--
			shares[taker]++
			spare[taker]++
		}
	}
	return shares
}
