package tui

import (
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/banner"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/header"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// Below these heights the header and key bar, and then the row of tabs, are left out.
const (
	minHeightForBars = 5
	minHeightForTabs = 12
)

func (m *model) View() string {
	if m.frame == "" {
		m.draw()
		m.frame = m.canvas.Render(m.colours, m.options.ASCII)
	}
	return m.frame
}

// draw draws the frame on the canvas. The title, the tabs and the banner have the same rows in every view.
func (m *model) draw() {
	area := m.canvas.Clear(m.width, m.height)
	bar := area.Sub(0, 0, 0, 0)
	if m.height >= minHeightForBars {
		m.title().Draw(area.CutTop(1))
		bar = area.CutBottom(1).Inset(1)
	}
	if m.lineup == nil {
		m.drawTabsAndBanner(&area)
	}
	drawSourceNotice(&area, m.Snapshot.Notice)
	m.drawComparison(&area)
	m.drawCaption(&area)

	switch o := m.overlay.(type) {
	case nil:
		m.view().Draw(&m.State, area)
		m.drawKeyBar(bar, m.hints())
	case *prompt:
		m.view().Draw(&m.State, area)
		o.draw(m, bar)
	default:
		m.canvas.IgnoreClicks()
		o.draw(m, area)
		m.drawKeyBar(bar, o.actions())
	}
}

// drawBehind draws the view for an overlay that leaves it in sight. The view takes no clicks.
func (m *model) drawBehind(area canvas.Area) {
	m.view().Draw(&m.State, area)
	m.canvas.IgnoreClicks()
}

// drawTabsAndBanner takes their rows off the top of an area.
func (m *model) drawTabsAndBanner(area *canvas.Area) {
	bannerRows := banner.Rows(m.width)
	if m.height >= minHeightForTabs {
		m.drawTabsAndUsers(area.CutTop(1).Inset(1))
	} else {
		bannerRows = min(bannerRows, area.Height/3)
	}
	m.banner().Draw(area.CutTop(bannerRows))
}

func (m *model) drawTabsAndUsers(line canvas.Area) {
	if len(m.Snapshot.Loads) == 0 {
		m.drawTabs(line, line.Width)
		return
	}
	line.CutLeft(m.drawTabs(line, line.Width-header.UsersWidth))
	header.DrawUsers(line, &m.Snapshot, m.Timeline.Series.Loads())
}

func (m *model) title() header.Title {
	s := &m.Snapshot
	length := s.Length
	switch {
	case length.Known:
	case s.Ending != nil:
		length = watch.Known(s.At)
	case m.endedAt.Known:
		length = watch.Known(max(m.endedAt.Value, m.furthest))
	case m.entry.Duration > 0:
		length = watch.Known(max(m.entry.Duration, m.furthest))
	}
	bar := header.ScrubBar{Now: s.At, Length: length.Value, Incidents: &m.Incidents, Chapters: m.captions.Chapters()}
	if !length.Known { // the bar's scale doubles whenever the source outgrows it
		for bar.Length = time.Minute; bar.Length < m.furthest; {
			bar.Length *= 2
		}
	}
	if hasPast(m) {
		bar.Seek = func(instant time.Duration) { m.notifyFailure("go there", m.seek(instant)) }
	}
	return header.Title{Snapshot: s, Motion: m.motion(), Bar: bar, Length: length}
}

// motion says how time is moving, or is empty if time passes normally.
func (s *session) motion() (words string) {
	pace := s.pace()
	if pace.Speed != 0 && pace.Speed != 1 {
		words = fmt.Sprintf(" %g×", pace.Speed)
	}
	if s.Earlier != nil {
		words += " FORK"
	}
	switch {
	case s.frozen:
		return words + " VIEW PAUSED, RUN GOES ON"
	case s.Snapshot.Ending != nil:
		return words + " ENDED"
	case s.catchUp != nil && pace.Paused:
		return words + " HISTORY"
	case s.catchUp != nil:
		return words + " HISTORY, THEN PLAYS"
	case pace.Seeking || pace.UntilTrouble:
		return words + " SEEKING"
	case pace.Paused:
		return words + " PAUSED"
	default:
		return words
	}
}

func (m *model) banner() banner.Banner {
	return banner.Banner{Snapshot: &m.Snapshot, About: m.entry.About, Offer: m.offer()}
}

// drawSourceNotice takes rows off the bottom of area for as long as there is a notice.
func drawSourceNotice(area *canvas.Area, notice string) {
	if notice == "" {
		return
	}
	const maxRows = 3
	span := canvas.Styled(theme.Problem, notice)
	rows := min(area.Inset(1).Rows(span), maxRows, area.Height/3)
	area.CutBottom(rows).Inset(1).Paragraph(span)
}
