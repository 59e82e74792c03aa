package playback_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

// overloaded has one worker and no queue. Its request at 20s is rejected, so its expectation fails.
const overloaded = `
pools: {p: {core: 1, queue: 0}}
loads: {l: {at: [0s, 20s], do: [{submit: p, do: [sleep: 30s]}]}}
expect: {pools.p.rejected: 0}`

func parse(t *testing.T, yaml string) *scenarios.Scenario {
	t.Helper()
	scenario, err := scenarios.Parse("test", []byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	return scenario
}

// open opens overloaded on the virtual clock. recordings may be nil.
func open(t *testing.T, recordings *record.Series) tui.Playback {
	t.Helper()
	launcher := &playback.Launcher{Footprint: func() watch.Footprint { return watch.Footprint{} }}
	launcher.Recordings = recordings
	p, err := launcher.Open(parse(t, overloaded), scenarios.Options{Virtual: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

// pass lets time pass in a synctest bubble.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// seek moves to an instant as the interface does, and returns the playback that is there.
func seek(t *testing.T, p tui.Playback, instant time.Duration) tui.Playback {
	t.Helper()
	next, err := p.(tui.Seeker).Seek(instant)
	if err != nil {
		t.Fatal(err)
	}
	if next != p {
		p.Close()
		t.Cleanup(next.Close)
		go next.Play()
	}
	pass(time.Second)
	return next
}

func TestThePaceDecidesHowFarARunGetsInOneSecond(t *testing.T) {
	for _, test := range []struct {
		pace tui.Pace
		want time.Duration
	}{
		{tui.Pace{Speed: 1}, time.Second},
		{tui.Pace{Speed: 10}, 10 * time.Second},
		{tui.Pace{Speed: 10, Paused: true}, 0},
		{tui.Pace{Speed: 1, Paused: true, Seeking: true, Goal: 7 * time.Second}, 7 * time.Second},
		{tui.Pace{Speed: 1, UntilTrouble: true}, 20 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := open(t, nil)
			p.(tui.TimeController).SetPace(test.pace)
			go p.Play()
			pass(time.Second)
			if got := p.Snapshot().At; got != test.want {
				t.Errorf("%+v: the run is at %v, want %v", test.pace, got, test.want)
			}
		})
	}
}

func TestOnlyAChangeToThePastForks(t *testing.T) {
	grow := watch.Change{Path: "pools.p.core", Value: "2"}
	for _, rewind := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			p := open(t, nil)
			go p.Play()
			p = seek(t, p, 10*time.Second)
			if rewind {
				p = seek(t, p, 5*time.Second)
			}
			if err := p.(watch.Controls).Set(grow); err != nil {
				t.Fatal(err)
			}
			p = seek(t, p, 25*time.Second)

			now, earlier := p.Snapshot(), p.(tui.Forker).Earlier()
			if rejected := now.Pool("p").Rejected.Value; rejected != 0 || (earlier != nil) != rewind {
				t.Fatalf("rewind %v: %d rejected, and the earlier run is %v", rewind, rejected, earlier)
			}
			if rewind && (earlier.At != now.At || earlier.Pool("p").Rejected.Value != 1) {
				t.Errorf("at %v the earlier run is %+v", now.At, earlier)
			}
		})
	}
}

func TestARunAndItsReplayEndOnTheSameVerdict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "run.jsonl")
		recordings, err := record.NewSeries(path, false)
		if err != nil {
			t.Fatal(err)
		}
		const want = "Finished in 30s. Not as expected: pools.p.rejected is 1, expected 0."
		run := open(t, recordings)
		run.Play()
		if got := run.Snapshot().Ending.Verdict; got != want {
			t.Errorf("got %q, want %q", got, want)
		}

		recording, err := record.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer recording.Close()
		replay := playback.Replay(recording)
		if first := replay.Snapshot(); first.Ending != nil || first.Clock != watch.ReplayClock {
			t.Errorf("the replay opens on %+v", first)
		}
		replay.Play()
		if got := replay.Snapshot().Ending.Verdict; got != want {
			t.Errorf("the replay has %q, want %q", got, want)
		}
	})
}

func TestSeekingGoesOneDumpAtATime(t *testing.T) {
	p := playback.Dumps([]watch.Snapshot{{At: 0}, {At: time.Second}, {At: 2 * time.Second}})
	for i, step := range []struct{ towards, want time.Duration }{
		{time.Hour, 2 * time.Second}, {0, time.Second}, {0, 0}, {-time.Hour, 0}, {time.Hour, time.Second},
	} {
		p, _ = p.(tui.Seeker).Seek(step.towards)
		if got := p.Snapshot().At; got != step.want {
			t.Fatalf("seek %d is at %v, want %v", i, got, step.want)
		}
	}
}

func TestSaveReplacesAFileOnlyWhenToldTo(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "mine.yaml")
	if err := os.WriteFile(path, []byte("precious"), 0o600); err != nil {
		t.Fatal(err)
	}
	saver := open(t, nil).(tui.Saver)
	if err := saver.Save(path, false); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v, want fs.ErrExist", err)
	}
	if err := saver.Save(folder, true); err == nil || !strings.Contains(err.Error(), "is a folder") {
		t.Errorf("saving over a folder got %v", err)
	}
	if err := saver.Save(path, true); err != nil {
		t.Fatal(err)
	}
	if _, err := scenarios.Load(path); err != nil {
		t.Errorf("the saved file does not load: %v", err)
	}
	if files, _ := os.ReadDir(folder); len(files) != 1 {
		t.Errorf("the folder has %v", files)
	}
}

func TestARunCannotBeChangedWhileItSeeks(t *testing.T) {
	p, err := open(t, nil).(tui.Seeker).Seek(10 * time.Second)
	if err != nil {
		t.Fatal(err)
	}
	if err := p.(watch.Controls).Set(watch.Change{Path: "pools.p.core", Value: "2"}); err == nil {
		t.Error("the change was made at an instant that the user has not seen")
	}
}

func TestARunThatIsLeftIsNotJudgedAndItsReplayRewinds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "run.jsonl")
		recordings, err := record.NewSeries(path, false)
		if err != nil {
			t.Fatal(err)
		}
		run := open(t, recordings)
		go run.Play()
		seek(t, run, 25*time.Second).Close()

		recording, err := record.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer recording.Close()
		if verdicts := recording.Report().Expectations; len(verdicts) > 0 {
			t.Errorf("the run was judged: %v", verdicts)
		}

		replay := playback.Replay(recording)
		replay.(tui.TimeController).SetPace(tui.Pace{Speed: 1, Paused: true})
		go replay.Play()
		for _, instant := range []time.Duration{22 * time.Second, 5 * time.Second} {
			replay = seek(t, replay, instant)
			if got := replay.Snapshot().At; got != instant {
				t.Errorf("the replay is at %v, want %v", got, instant)
			}
		}
		replay.Close()
	})
}
