// Package caption keeps a source's captions and the user's notes in a [Track], which knows the caption to show at
// an instant and where the chapters begin. Its caller is internal/tui.
package caption

import (
	"cmp"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const (
	maxCaptions = 4096
	// SameMoment is how close two captions must be to make one chapter. On the real clock a caption is published a
	// little after it is due.
	SameMoment = 50 * time.Millisecond
	// freshFor is how long a caption stands out, before it is dimmed.
	freshFor = 10 * time.Second
)

// A Caption is a text, and the instant that it is about.
type Caption struct {
	At   time.Duration
	Text string
	// Member is the index of the run that a note is on, if the source is a lineup.
	Member int
}

// A Track is the captions of one run. The zero value is empty.
type Track struct {
	published, notes []Caption
	// reached are the chapters whose captions have been seen, in order. They outlast a rewind.
	reached []time.Duration
	planned []time.Duration
}

// Add records the captions among some events.
func (t *Track) Add(events []watch.Event) {
	for i := range events {
		if e := &events[i]; e.Kind == watch.Caption {
			t.published = series.AppendBounded(t.published, Caption{At: e.At, Text: e.Text}, maxCaptions)
			t.reach(e.At)
		}
	}
}

// AddNote records a note, which outlasts a rewind.
func (t *Track) AddNote(note Caption) {
	t.notes = append(t.notes, note)
	t.reach(note.At)
}

// Notes returns a copy of the notes.
func (t *Track) Notes() []Caption { return slices.Clone(t.notes) }

func (t *Track) reach(at time.Duration) {
	if len(t.reached) < maxCaptions {
		t.reached = withChapter(t.reached, at)
	}
}

// withChapter adds an instant to chapters that are in order, unless one of them is at the same moment.
func withChapter(chapters []time.Duration, at time.Duration) []time.Duration {
	i, _ := slices.BinarySearch(chapters, at-SameMoment)
	if i < len(chapters) && chapters[i]-at <= SameMoment {
		return chapters
	}
	return slices.Insert(chapters, i, at)
}

// Plan replaces the instants at which more captions are expected.
func (t *Track) Plan(instants []time.Duration) { t.planned = instants }

// Rewind forgets the captions that were published, because they will be published again.
func (t *Track) Rewind() { t.published = nil }

// RewindTo is like Rewind, for the captions that were published after an instant.
func (t *Track) RewindTo(instant time.Duration) {
	t.published = slices.DeleteFunc(t.published, func(c Caption) bool { return c.At > instant })
}

// Chapters returns the instant at which each chapter begins, in order.
func (t *Track) Chapters() []time.Duration {
	chapters := slices.Clone(t.reached)
	for _, at := range t.planned {
		chapters = withChapter(chapters, at)
	}
	return chapters
}

// At returns the caption that stands at an instant, which is the latest so far. The texts of one moment are joined.
func (t *Track) At(now time.Duration) (_ Caption, found bool) {
	soFar := slices.DeleteFunc(slices.Concat(t.published, t.notes), func(c Caption) bool {
		return c.At-now > SameMoment
	})
	if len(soFar) == 0 {
		return Caption{}, false
	}
	latest := slices.MaxFunc(soFar, func(a, b Caption) int { return cmp.Compare(a.At, b.At) })
	joined := Caption{At: latest.At}
	seen := map[string]bool{}
	for _, c := range soFar {
		if latest.At-c.At > SameMoment || seen[c.Text] {
			continue
		}
		if len(seen) > 0 {
			joined.Text += " · "
		}
		joined.Text += c.Text
		seen[c.Text] = true
	}
	return joined, true
}

// Spans returns the caption as it is drawn at an instant: its mark, its time and its text.
func (c Caption) Spans(now time.Duration) []canvas.Span {
	words := canvas.Styled(theme.Strong, c.Text)
	if now-c.At > freshFor {
		words = text.Dim(c.Text)
	}
	return []canvas.Span{canvas.Styled(theme.Key, theme.ChapterMark+" "+text.Stamp(c.At)+" "), words}
}
