package tui

import (
	"math"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/filter"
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
	lines := strings.Split(c.Render(new(theme.Palette), ascii), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(lines, "\n") + "\n"
}
