package overview

import (
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/poollist"
	"github.com/pooltop/pooltop/internal/tui/stats"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/timeline"
	"github.com/pooltop/pooltop/internal/tui/view"
	"github.com/pooltop/pooltop/internal/tui/view/charts"
)

// Below these sizes of the view, a part is left out.
const (
	lanesWidth, lanesHeight = 60, 8
	pathHeight              = 14
	eventsHeight            = 26
	storyWidth              = 110
	chartsWidth             = 170
)

// minBandHeight has room for two pools.
const minBandHeight = 4

// Draw implements view.View.
func (v *View) Draw(s *view.State, area canvas.Area) {
	now := &s.Snapshot
	height := area.Height
	figures := stats.Of(s, v.rates)
	if area.Width < lanesWidth || height < lanesHeight {
		poollist.DrawBand(s, &area, figures, height)
		return
	}
	bandHeight := (height + 1) / 3 // so that a caption's row comes off the lanes, on a screen of 24 rows
	hasProcesses := len(now.ProcessPools) > 0
	if hasProcesses { // their list needs the rows
		bandHeight = max(height/5, minBandHeight)
	}
	if height >= pathHeight && !hasProcesses && now.Has().Calls && len(now.Pools)+len(now.Commands) > 0 {
		v.callMap.DrawSickPath(s, area.CutTop(1).Inset(1))
	}
	poollist.DrawBand(s, &area, figures, bandHeight)
	if height >= eventsHeight && now.Has().Calls {
		v.drawPanels(s, area.CutBottom(height/4))
	}
	if hasProcesses {
		v.processes.draw(area.CutBottom(area.Height/2), now)
	}
	if area.Width >= chartsWidth && charts.Exist(s) {
		charts.DrawBeside(s, area.CutRight(area.Width*3/10))
	}
	v.drawLanes(s, area)
}

func (v *View) drawLanes(s *view.State, area canvas.Area) {
	title := "Threads"
	if p := s.Timeline.Pool(); p != nil {
		title += ": " + p.Name
	}
	pane := area.Pane(title, !v.processes.focused)
	if pane.Width != v.lanesWidth {
		v.lanesWidth = pane.Width
		s.Timeline.Resize(pane.Width)
		s.Timeline.Show(&s.Snapshot, s.Filter)
	}
	if s.Timeline.Panned() {
		pane.Note(canvas.Styled(theme.Queue, "panned; esc for now"))
	} else {
		pane.Note(s.FilterNote(s.Timeline.Counts()))
	}
	pane.Footer(timeline.Legend(&s.Snapshot, pane.Width-2)[0]...)
	pane.OnClick(func(x, y int) {
		v.processes.focused = false
		s.Timeline.Click(x, y)
	})
	s.Timeline.Draw(pane.Area, !v.processes.focused)
}

// drawPanels draws the events and, where there is room, the story. Once the run has ended, its verdict comes first.
func (v *View) drawPanels(s *view.State, area canvas.Area) {
	ending := s.Snapshot.Ending
	if area.Width < storyWidth || s.Story == "" && ending == nil {
		v.log.DrawLatest(s, area)
		return
	}
	v.log.DrawLatest(s, area.CutLeft(area.Width/2))
	title := "What to watch"
	if ending != nil {
		title = "The lesson"
	}
	pane := area.Pane(title, false)
	var story []canvas.Span
	if ending != nil && !s.Keyless {
		pane.Footer(canvas.Styled(theme.Key, "4"), text.Dim(" has the summary"))
	}
	if ending != nil {
		story = append(story, canvas.Styled(theme.Strong, ending.Verdict))
	}
	story = append(story, text.Plain(s.Story))
	if !pane.Inset(1).Fits(story...) && !s.Keyless {
		pane.Note(canvas.Styled(theme.Key, "?"), text.Dim(" has all of it"))
	}
	pane.Inset(1).Paragraph(story...)
}
