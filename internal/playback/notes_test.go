package playback_test

import (
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
)

func TestTheRecordingOfAnySourceKeepsANote(t *testing.T) {
	for name, play := range map[string]func(*testing.T, *record.Series) tui.Playback{
		"a run that has ended": func(t *testing.T, recordings *record.Series) tui.Playback {
			t.Helper()
			run := open(t, recordings)
			run.Play()
			return run
		},
		"a process that can be changed": func(t *testing.T, recordings *record.Series) tui.Playback {
			t.Helper()
			watched := playback.Watch(probe.Target{Probe: halfSettable{}}, recordings.Next())
			watched.Follow(t.Context(), func() (more bool) { return false })
			return watched.Playback(halfSettable{})
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "run.rec")
			recordings, err := record.NewSeries(path, false)
			if err != nil {
				t.Fatal(err)
			}
			source := play(t, recordings)
			if file, err := source.(tui.Annotator).Note(0, "mine"); err != nil || file != path {
				t.Errorf("%s: the note went to %q: %v", name, file, err)
			}
			source.Close()

			recording, err := record.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer recording.Close()
			if got := playback.Replay(recording).(tui.Chaptered).Chapters(); !slices.Equal(got, []time.Duration{0}) {
				t.Errorf("%s: its replay has the chapters %v", name, got)
			}
		})
	}
}
