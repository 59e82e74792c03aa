package header

import (
	"time"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/incident"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const (
	// narrowestBar is the width below which a ScrubBar cannot be read.
	narrowestBar = 8
	// crowdedSpacing is the least number of columns from one mark to the next on a crowded track.
	crowdedSpacing = 3
)

// A ScrubBar is the whole of a source's time on one line: how far it has come, its trouble, its changes and its
// chapters.
type ScrubBar struct {
	Now, Length time.Duration
	Incidents   *incident.Log
	Chapters    []time.Duration
	// Seek, if not nil, is called with the instant that the user clicks on.
	Seek func(time.Duration)
}

// Draw fills the first row of an area. It draws nothing in an area that is too narrow to read.
func (b ScrubBar) Draw(area canvas.Area) {
	if area.Width < narrowestBar || b.Length <= 0 {
		return
	}
	area.Set(0, "├", theme.Dim)
	area.Set(area.Width-1, "┤", theme.Faint)
	track := area.Inset(1)
	cell := max(b.Length/time.Duration(track.Width), 1)
	columnOf := func(at time.Duration) int { return min(int(at/cell), track.Width-1) }
	for x := range track.Width {
		switch from := time.Duration(x) * cell; {
		case b.Incidents.Troubled(from, from+cell):
			track.Set(x, "▓", theme.Problem)
		case x <= columnOf(b.Now):
			track.Set(x, "━", theme.Useful)
		default:
			track.Set(x, "─", theme.Faint)
		}
	}
	marks := map[int]string{}
	for _, at := range b.Incidents.Changes {
		marks[columnOf(at)] = theme.ChangeMark
	}
	for _, at := range b.Chapters {
		if at <= b.Length {
			marks[columnOf(at)] = theme.ChapterMark
		}
	}
	drawMarks(track, marks)
	track.Set(columnOf(b.Now), "●", theme.Strong)
	if b.Seek != nil {
		track.OnClick(func(x, _ int) { b.Seek(time.Duration(x) * cell) })
	}
}

// drawMarks draws each mark in its column. Marks so many that they would hide the track's trouble are thinned out.
func drawMarks(track canvas.Area, marks map[int]string) {
	spacing := 1
	if len(marks)*crowdedSpacing > track.Width {
		spacing = crowdedSpacing
	}
	firstFree := 0
	for x := range track.Width {
		mark, found := marks[x]
		if found && x >= firstFree {
			track.Set(x, mark, theme.Key)
			firstFree = x + spacing
		}
	}
}
