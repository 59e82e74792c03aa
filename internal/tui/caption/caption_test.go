package caption_test

import (
	"slices"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/caption"
)

func said(at time.Duration, words string) watch.Event {
	return watch.Event{At: at, Kind: watch.Caption, Text: words}
}

func TestTheLatestCaptionStandsAndThoseOfOneMomentAreJoined(t *testing.T) {
	var track caption.Track
	track.Add([]watch.Event{
		said(time.Second, "first"),
		{At: time.Minute, Kind: watch.Changed, Text: "no caption"},
		said(2*time.Hour, "second"),
		said(2*time.Hour+caption.SameMoment, "third"),
	})
	track.AddNote(caption.Caption{At: 2 * time.Hour, Text: "second"})
	for now, want := range map[time.Duration]string{0: "", time.Hour: "first", 2 * time.Hour: "second · third"} {
		if got, found := track.At(now); got.Text != want || found != (want != "") {
			t.Errorf("at %s: got %q, %v; want %q", now, got.Text, found, want)
		}
	}
}

func TestARewindKeepsTheNotesAndTheChapters(t *testing.T) {
	var track caption.Track
	track.AddNote(caption.Caption{At: time.Second, Text: "note"})
	track.Add([]watch.Event{said(2*time.Second, "early"), said(3*time.Second, "late")})
	track.RewindTo(2 * time.Second)
	if got, _ := track.At(time.Minute); got.Text != "early" {
		t.Errorf("after RewindTo the caption is %q", got.Text)
	}
	track.Rewind()
	if got, _ := track.At(time.Minute); got.Text != "note" || len(track.Chapters()) != 3 {
		t.Errorf("after Rewind the caption is %q, and the chapters are %v", got.Text, track.Chapters())
	}
}

func TestAPlannedChapterAndItsLateCaptionAreOneChapter(t *testing.T) {
	const late = 2*time.Second + caption.SameMoment
	var track caption.Track
	track.Plan([]time.Duration{3 * time.Second, 2 * time.Second, time.Second})
	track.Add([]watch.Event{said(late, "late")})
	if got, want := track.Chapters(), []time.Duration{time.Second, late, 3 * time.Second}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
