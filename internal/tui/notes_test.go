package tui_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/tui"
)

// recordsNotes is a playback whose recording takes any note.
type recordsNotes struct{ tui.Playback }

func (recordsNotes) Note(time.Duration, string) (recording string, err error) { return "run.rec", nil }

func oneDump() tui.Playback {
	dump := watch.Snapshot{Name: "dump.txt", Clock: watch.DumpClock, Capabilities: &watch.Capabilities{}}
	return playback.Dumps([]watch.Snapshot{dump})
}

func (s *screen) partsWith(want string) {
	s.Helper()
	if got := tui.PartingWords(s.model); got != want {
		s.Errorf("at exit it says\n%s\nwant\n%s", got, want)
	}
}

func TestANoteThatNoRecordingHasIsHandedBackAtExit(t *testing.T) {
	const heading = "Your notes, which no recording has:\n"
	onScreen(t, only(oneDump()), tui.Options{}, func(s *screen) {
		s.partsWith("")
		s.keys("m mine enter").shows("printed when you quit")
		s.partsWith(heading + "  dump.txt at 0.0s: mine\n")
	})
	onLineup(t, threeTimeouts, func(s *screen) {
		s.keys("space down m before enter r").wait(time.Second).keys("space m after enter")
		s.partsWith(heading + "  hystrix-read-timeout at 0.0s: before\n  hystrix-no-timeout at 1.0s: after\n")
	})
	onScreen(t, only(recordsNotes{oneDump()}), tui.Options{}, func(s *screen) {
		s.keys("m mine enter").shows("Noted in run.rec")
		s.partsWith("")
	})
}

func TestACameraShowsANoteBesideItsOwnRunOfALineup(t *testing.T) {
	var request tui.ExportRequest
	onLineup(t, threeTimeouts, func(s *screen) {
		tui.ExportWith(s.model, keeping(&request))
		s.wait(time.Second).keys("down m mine enter x enter").wait(frameTime)

		reel, err := request.Footage.Open()
		if err != nil {
			t.Fatal(err)
		}
		defer reel.Close()
		camera := tui.NewCamera(tui.Entry{}, reel, tui.Size{Width: 80, Height: 24})
		camera.AddNotes(request.Footage.Notes)
		reel.Advance(t.Context(), request.Now)
		camera.Refresh()
		if shot := camera.Shoot(0).Text(); !strings.Contains(shot, "hystrix-read-timeout  mine") {
			t.Errorf("the note is not in\n%s", shot)
		}
	})
}
