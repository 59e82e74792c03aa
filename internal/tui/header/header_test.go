package header_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/header"
	"github.com/pooltop/pooltop/internal/tui/incident"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

func TestALengthIsNotShownWithoutItsScrubBar(t *testing.T) {
	title := header.Title{
		Snapshot: &watch.Snapshot{Name: strings.Repeat("long ", 20), Clock: watch.ReplayClock},
		Bar:      header.ScrubBar{Length: time.Hour, Incidents: new(incident.Log)},
		Length:   watch.Known(time.Hour),
	}
	for width := 1; width <= 120; width++ {
		line := canvastest.Lines(width, 1, title.Draw)[0]
		if strings.Contains(line, "1h") && !strings.Contains(line, "┤") {
			t.Error(line)
		}
	}
}

func TestAFigureOfTheProcessThatIsUnknownSaysSo(t *testing.T) {
	title := header.Title{Snapshot: &watch.Snapshot{Footprint: watch.Footprint{Threads: watch.Known(12)}}}
	line := canvastest.Lines(160, 1, title.Draw)[0]
	if want := "cpu unknown  memory unknown  threads 12  sockets unknown"; !strings.HasSuffix(line, want) {
		t.Errorf("got %q, want %q at its end", line, want)
	}
}

func TestTheScrubBarHasEachMarkAtItsTimeAndSeeksOnAClick(t *testing.T) {
	var sought time.Duration
	bar := header.ScrubBar{
		Now:    2 * time.Hour,
		Length: 10 * time.Hour,
		Incidents: &incident.Log{
			Changes:  []time.Duration{4 * time.Hour},
			Failures: []incident.Spell{{From: 5 * time.Hour, To: 6 * time.Hour}},
		},
		Chapters: []time.Duration{8 * time.Hour, 11 * time.Hour},
		Seek:     func(instant time.Duration) { sought = instant },
	}
	var c canvas.Canvas
	bar.Draw(c.Clear(12, 1))
	if got, want := c.Frame().Text(), "├━━●─"+theme.ChangeMark+"▓▓─"+theme.ChapterMark+"─┤\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if c.Click(4, 0); sought != 3*time.Hour {
		t.Errorf("a click on the track's fourth cell seeks %s", sought)
	}
}

func usersLine(s *watch.Snapshot, history *series.Pool) string {
	return canvastest.Lines(header.UsersWidth, 1, func(a canvas.Area) { header.DrawUsers(a, s, history) })[0]
}

func TestTheShareOfRequestsThatAreOKIsRoundedDown(t *testing.T) {
	const requests = 1000
	for ok, want := range map[int]string{290: "ok 29%", 580: "ok 58%", 999: "ok 99%", 1000: "ok 100%"} {
		events := make([]watch.Event, requests)
		for i := range events {
			events[i] = watch.Event{At: 500 * time.Millisecond, Kind: watch.RequestEnded, Outcome: watch.Failure}
			if i < ok {
				events[i].Outcome = watch.Success
			}
		}
		now := &watch.Snapshot{At: time.Second}
		var history series.Set
		history.Add(events, false, now, nil)
		if line := usersLine(now, history.Loads()); !strings.Contains(line, want) {
			t.Errorf("%d of %d: got %q, want %q", ok, requests, line, want)
		}
	}
}

func TestAfterTheEndEachRequestIsCountedOnce(t *testing.T) {
	loads := []watch.Load{{Requests: 9, OK: 7, Degraded: 3}, {Requests: 1, Failed: 1}}
	line := usersLine(&watch.Snapshot{Ending: &watch.Ending{}, Loads: loads}, nil)
	if want := "requests 10  ok 4  fallbacks 3  failed 1  unfinished 2"; strings.TrimSpace(line) != want {
		t.Errorf("got %q, want %q", line, want)
	}
}

func TestCrowdedMarksLeaveTheScrubBarsTroubleVisible(t *testing.T) {
	var everyMinute []time.Duration
	for at := time.Duration(0); at < time.Hour; at += time.Minute {
		everyMinute = append(everyMinute, at)
	}
	trouble := []incident.Spell{{From: 30 * time.Minute, To: time.Hour}}
	for want, bar := range map[string]header.ScrubBar{
		"├¶━━¶━━¶▓▓¶▓●┤\n": {Incidents: &incident.Log{Failures: trouble}, Chapters: everyMinute},
		"├◆━━◆━━◆▓▓◆▓●┤\n": {Incidents: &incident.Log{Failures: trouble, Changes: everyMinute}},
	} {
		bar.Now = time.Hour
		bar.Length = time.Hour
		var c canvas.Canvas
		bar.Draw(c.Clear(14, 1))
		if got := c.Frame().Text(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
