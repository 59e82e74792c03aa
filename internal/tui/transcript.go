package tui

import (
	"math"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/filter"
	"github.com/pooltop/pooltop/internal/tui/lineup"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

const transcriptWidth = 110

// A Transcript follows a source, so that its timeline can be printed as plain text when the source has ended.
type Transcript struct {
	source   watch.Source
	feed     *watch.Feed
	timeline timeline.Timeline
	last     watch.Snapshot
}

// NewTranscript subscribes to a source.
func NewTranscript(source watch.Source) *Transcript {
	t := &Transcript{source: source, feed: source.Subscribe(math.MaxInt)}
	t.timeline.Gapless = true
	return t
}

// Poll records the source's events and state, if the source is settled between two instants. It never fails.
func (t *Transcript) Poll(_ time.Duration, settled bool) error {
	if settled {
		t.update()
	}
	return nil
}

func (t *Transcript) update() {
	t.last = t.source.Snapshot()
	events, skipped := t.feed.Read()
	t.timeline.Add(events, skipped > 0, &t.last)
}

// Text returns the timeline of up to the last three minutes, and its legend.
func (t *Transcript) Text(ascii bool) string {
	t.update()
	t.timeline.Resize(transcriptWidth)
	t.timeline.Show(&t.last, filter.Filter{})
	t.timeline.FitAll()
	legend := timeline.Legend(&t.last, transcriptWidth-1)
	var c canvas.Canvas
	area := c.Clear(transcriptWidth, 1+t.timeline.LinesNeeded(math.MaxInt)+1+len(legend))
	bottom := area.CutBottom(len(legend))
	for y, line := range legend {
		bottom.Row(y).Print(1, line...)
	}
	t.timeline.Draw(area, false)
	return plainText(&c, ascii)
}

// plainText returns a canvas as lines with no styles and no trailing spaces.
func plainText(c *canvas.Canvas, ascii bool) string {
	lines := strings.Split(c.Render(new(theme.Palette), ascii), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(lines, "\n") + "\n"
}

// A LineupTranscript follows several sources, so that they can be printed on one time axis when all have ended.
// The zero value has no sources.
type LineupTranscript struct{ screen lineup.Screen }

// A MemberTranscript is the part of a LineupTranscript that follows one source.
type MemberTranscript struct{ panel *lineup.Panel }

// Add subscribes to another source.
func (t *LineupTranscript) Add(source watch.Source, about string) MemberTranscript {
	panel := &lineup.Panel{About: about, Gapless: true}
	panel.Follow(source, math.MaxInt)
	t.screen.Panels = append(t.screen.Panels, panel)
	return MemberTranscript{panel}
}

// Poll is like [Transcript.Poll].
func (t MemberTranscript) Poll(_ time.Duration, settled bool) error {
	if settled {
		t.panel.Refresh()
	}
	return nil
}

// Text returns each source's last caption, its lanes of up to the last three minutes, and the end of its log.
func (t *LineupTranscript) Text(ascii bool) string {
	t.screen.Refresh()
	var c canvas.Canvas
	t.screen.Draw(c.Clear(transcriptWidth, t.screen.RowsNeeded(transcriptWidth)), false)
	return plainText(&c, ascii)
}
