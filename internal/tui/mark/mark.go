// Package mark is the alphabet of the lanes: what one cell of a timeline or a waterfall can show.
//
// Work is a tall bar and waiting a low one, which grows once the wait is long. No bar fills the height of its cell, so
// lanes on adjacent rows stay apart. Colour only repeats what the glyph says.
package mark

import (
	"time"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// LongWaitAfter is how long a wait has lasted when its marks turn from Waiting to LongWait.
const LongWaitAfter = 500 * time.Millisecond

// A Mark is what a cell shows. When a cell covers several marks the highest wins, so zooming out never hides a failure.
type Mark uint8

// The marks, in rising order. An Alt mark has another shade, to set a piece of work apart from its neighbours.
const (
	Nothing Mark = iota
	Idle
	Unseen // the time between two samples that are far apart, or whose events were skipped
	Ahead  // the time between now and a deadline
	Deadline
	TimeoutAhead // when a command will time out
	CallerWaits
	Queued
	Answered
	Working
	WorkingAlt
	Waiting
	WaitingAlt
	LongWait
	Lingering // a sampled thread that has stayed in one place for a while
	Stuck     // and for a long time
	WrongTenant
	FallingBack
	Orphaned
	FallingBackOverOrphan // in a waterfall, where a call's fallback runs beside its orphaned work
	TimedOut
	Fallback
	Failed
	Changed
)

var looks = [...]canvas.Span{
	Nothing:               {Text: " "},
	Idle:                  {Text: "·", Style: theme.Faint},
	Unseen:                {Text: "?", Style: theme.Faint},
	Ahead:                 {Text: "┄", Style: theme.Faint},
	Deadline:              {Text: "┤", Style: theme.Dim},
	TimeoutAhead:          {Text: "▽", Style: theme.Dim},
	CallerWaits:           {Text: "─", Style: theme.Dim},
	Queued:                {Text: "┄", Style: theme.Queue},
	Answered:              {Text: "•", Style: theme.Good},
	Working:               {Text: "▇", Style: theme.Useful},
	WorkingAlt:            {Text: "▇", Style: theme.UsefulAlt},
	Waiting:               {Text: "▂", Style: theme.Useful},
	WaitingAlt:            {Text: "▂", Style: theme.UsefulAlt},
	LongWait:              {Text: "▄", Style: theme.Queue},
	Lingering:             {Text: "▄", Style: theme.Queue},
	Stuck:                 {Text: "■", Style: theme.Problem},
	WrongTenant:           {Text: "≠", Style: theme.Problem},
	FallingBack:           {Text: "▞", Style: theme.Fallback},
	Orphaned:              {Text: "▦", Style: theme.Orphan},
	FallingBackOverOrphan: {Text: "▞", Style: theme.Fallback},
	TimedOut:              {Text: "▽", Style: theme.Fallback},
	Fallback:              {Text: "▼", Style: theme.Fallback},
	Failed:                {Text: "x", Style: theme.Failure},
	Changed:               {Text: theme.ChangeMark, Style: theme.Key},
}

// Glyph returns the mark's character.
func (m Mark) Glyph() string { return looks[m].Text }

// Draw puts the mark in column x of an area's first row.
func (m Mark) Draw(area canvas.Area, x int) { area.Set(x, looks[m].Text, looks[m].Style) }

// An Entry explains a glyph in a legend.
type Entry struct {
	Glyph   canvas.Span
	Meaning string
}

// Means returns the mark's entry in a legend.
func (m Mark) Means(meaning string) Entry { return Entry{looks[m], meaning} }

// Legend puts whole entries in lines of at most width cells, two cells apart. It returns at least one line.
func Legend(width int, entries ...Entry) [][]canvas.Span {
	gap := canvas.Span{Text: "  "}
	lines := [][]canvas.Span{nil}
	for _, entry := range entries {
		next := []canvas.Span{entry.Glyph, canvas.Styled(theme.Dim, " "+entry.Meaning)}
		switch last := &lines[len(lines)-1]; {
		case *last == nil:
			*last = next
		case canvas.Width(*last...)+canvas.Width(gap)+canvas.Width(next...) > width:
			lines = append(lines, next)
		default:
			*last = append(append(*last, gap), next...)
		}
	}
	return lines
}
