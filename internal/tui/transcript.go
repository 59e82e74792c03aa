package tui

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/filter"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

const (
	transcriptWidth = 110
	maxEndedWorkers = 100
)

// A Transcript follows a source, so that its timeline can be printed as plain text when the source has ended.
type Transcript struct {
	source   watch.Source
	feed     *watch.Feed
	timeline timeline.Timeline
	last     watch.Snapshot
}

// NewTranscript subscribes to a source.
func NewTranscript(source watch.Source) *Transcript {
	return &Transcript{source: source, feed: source.Subscribe(math.MaxInt)}
}

// Poll records the source's events and state, if the source is settled between two instants. It never fails.
func (t *Transcript) Poll(_ time.Duration, settled bool) error {
	if settled {
		t.update()
	}
	return nil
}

func (t *Transcript) update() {
	now := t.source.Snapshot()
	now.Pools = slices.Clone(now.Pools)
	for i := range now.Pools {
		if before := t.last.Pool(now.Pools[i].Name); before != nil {
			now.Pools[i].Workers = withEnded(now.Pools[i].Workers, before.Workers, now.At)
		}
	}
	events, skipped := t.feed.Read()
	t.last = now
	t.timeline.Add(events, skipped > 0, &t.last)
}

// withEnded returns the living workers, and up to maxEndedWorkers of those that were there before but have ended.
func withEnded(living, before []watch.Thread, now time.Duration) []watch.Thread {
	byID := func(a, b watch.Thread) int { return cmp.Compare(a.ID, b.ID) }
	all := slices.Clone(living)
	for _, w := range before {
		if _, lives := slices.BinarySearchFunc(living, w, byID); !lives && len(all) < len(living)+maxEndedWorkers {
			if w.State != timeline.Ended {
				w = watch.Thread{ThreadRef: w.ThreadRef, State: timeline.Ended, Since: now}
			}
			all = append(all, w)
		}
	}
	slices.SortFunc(all, byID)
	return all
}

// Text returns the timeline of up to the last three minutes, and its legend.
func (t *Transcript) Text(ascii bool) string {
	t.update()
	t.timeline.Resize(transcriptWidth)
	t.timeline.Show(&t.last, filter.Filter{})
	t.timeline.FitAll()
	legend := timeline.Legend(&watch.Snapshot{}, transcriptWidth)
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
