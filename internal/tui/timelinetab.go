package tui

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

// Below these sizes a part of a view is left out.
const (
	timelineWidth, timelineHeight = 60, 10
	legendHeight                  = 14
	eventsHeight                  = 18
	storyWidth, roomyHeight       = 120, 32
)

// axisAndLegend is how many of the timeline's lines are not rows.
const axisAndLegend = 2

// The timelineTab is the main view: the pools, the banner, the timeline and the events.
type timelineTab struct{}

func (timelineTab) hints(m *model) (hints []*action) {
	_, controlsTime := m.playback.(TimeController)
	_, readOnly := m.controls()
	offer := func(wanted bool, actions ...*action) {
		if wanted {
			hints = append(hints, actions...)
		}
	}
	offer(m.snapshot.Ending != nil, restartKey, pickKey)
	offer(readOnly == nil && len(m.snapshot.Findings) > 0 && m.snapshot.Findings[0].Setting != "", fixKey)
	offer(m.processes.focused, cancelKey)
	offer(true, viewsKey, enterKey)
	offer(readOnly == nil, editKey)
	_, saves := m.playback.(Exporter)
	offer(saves && m.external(), saveKey)
	offer(m.snapshot.Ending == nil && m.snapshot.Clock != watch.DumpClock, pauseKey)
	offer(controlsTime || m.snapshot.Length.Value > 0, rewindKey)
	offer(readOnly == nil, resizeKey)
	offer(controlsTime, stepKey)
	_, forks := m.playback.(Forker)
	offer(forks, forkKey)
	offer(m.snapshot.Ending == nil && !m.external(), pickKey, restartKey)
	offer(true, filterKey, nextPoolKey, zoomKey)
	return hints
}

func (timelineTab) move(m *model, rows int) {
	if m.processes.focused {
		m.processes.move(rows)
	} else {
		m.timeline.Move(rows)
	}
}

func (timelineTab) enter(m *model) error {
	process := m.processes.current()
	thread := m.timeline.Thread()
	switch {
	case m.processes.focused && process != nil:
		m.showProcess(process.Call)
	case thread != nil:
		m.showThread(thread)
	case m.selectedPool() != nil && !m.snapshot.Has().Settings:
		m.tab = slices.Index(tabNames[:], "Pools")
	case m.selectedPool() != nil:
		return m.editSelected()
	default:
		return errors.New("select a worker first")
	}
	return nil
}

func (timelineTab) draw(m *model, area canvas.Area) {
	s := &m.snapshot
	height := area.Height
	if area.Width < timelineWidth || height < timelineHeight {
		m.drawSummary(&area, max(height-bannerRows, 2))
		m.drawBanner(area)
		return
	}
	m.drawTop(&area, height/3)
	note := m.filterNote(m.timeline.Counts())
	if m.timeline.Panned() {
		note = "panned; esc for now"
	}
	if height >= roomyHeight || note != "" || !s.Has().Calls && len(s.Findings) > 1 {
		m.drawTabs(area.CutTop(1), note)
	}
	switch {
	case len(s.ProcessPools) > 0 && (s.Ending == nil || height >= roomyHeight):
		if height >= roomyHeight { // on a small screen they take the place of the events
			m.drawPanels(area.CutBottom(height / 5))
		}
		m.drawProcesses(area.CutBottom(m.processRows(area.Height)))
	case height >= eventsHeight && s.Has().Calls:
		m.drawPanels(area.CutBottom(m.panelRows(area.Height, height)))
	}
	if height >= legendHeight {
		area.CutBottom(1).Print(1, timeline.Legend(s, area.Width-2)[0]...)
	}
	m.onClick(area, func(x, y int) {
		m.processes.focused = false
		m.timeline.Click(x, y)
	})
	m.timeline.Draw(area, !m.processes.focused)
}

func (m *model) drawProcesses(area canvas.Area) {
	const ruleAndTitles = 2
	m.onClick(area.Sub(0, ruleAndTitles, area.Width, area.Height), func(_, y int) {
		m.processes.focused = true
		m.processes.move(m.processes.top + y - m.processes.selected)
	})
	m.processes.draw(area, &m.snapshot)
}

func (s *session) filterNote(shown, all int) string {
	if !s.filter.Hides() {
		return s.filter.String()
	}
	return fmt.Sprintf("%s: %d of %d", s.filter, shown, all)
}

// panelRows returns how many of the rows that are left go to the events: those that the timeline has never needed,
// within bounds that depend on the tab's height.
func (s *session) panelRows(left, height int) int {
	minRows := height / 5
	if s.snapshot.Ending != nil {
		minRows = height / 3
	}
	shared := left - axisAndLegend
	spare := shared - s.timeline.LinesNeeded(shared-minRows)
	return max(minRows, min(spare, height/2))
}

// processRows returns how many of the rows that are left go to the processes: at least half.
func (s *session) processRows(left int) int {
	shared := left - axisAndLegend
	return max(left/2, shared-s.timeline.LinesNeeded(shared/2))
}

// drawPanels draws the events and, where there is room, the story. A run that has ended
// has its summary instead of the story, or of both.
func (s *session) drawPanels(area canvas.Area) {
	ending := s.snapshot.Ending
	switch {
	case ending == nil && (area.Width < storyWidth || s.entry.Story == "" || s.external()):
		s.log.draw(area, &s.snapshot)
		return
	case area.Width >= storyWidth:
		s.log.draw(area.CutLeft(area.Width*9/20), &s.snapshot)
	}
	var text page.Page
	text.Begin(area.Width)
	if ending != nil {
		text.Title("Summary; 4 shows it all")
		writeEnding(&text, ending)
	} else {
		text.Title("What to watch")
		text.Paragraph(theme.Plain, s.entry.Story)
	}
	text.Draw(area)
}
