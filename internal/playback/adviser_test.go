package playback_test

import (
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

// play begins to play a built-in scenario or some YAML. recordings may be nil.
func play(t *testing.T, nameOrYAML string, options scenarios.Options, recordings *record.Series) tui.Playback {
	t.Helper()
	if yaml, err := scenarios.Builtin(nameOrYAML); err == nil {
		nameOrYAML = string(yaml)
	}
	launcher := &playback.Launcher{Footprint: func() watch.Footprint { return watch.Footprint{} }}
	launcher.Recordings = recordings
	p, err := launcher.Open(parse(t, nameOrYAML), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	go p.Play()
	return p
}

func advice(p tui.Playback) tui.Advice {
	p.(tui.Adviser).TryFixes()
	synctest.Wait()
	return p.(tui.Adviser).Advice()
}

func TestAFixIsTriedAppliedAndJudged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := play(t, "orphan-pileup", scenarios.Options{Virtual: true}, nil)
		pass(7 * time.Second)
		if untried := p.Snapshot().Findings[0]; untried.Setting != "" {
			t.Errorf("%s is offered before it is tried", untried.Setting)
		}
		got := advice(p)
		const verdict = "data.read_timeout 10s → 900ms cures it."
		if !got.Done || got.FromStart || got.Tried != got.Candidates || got.Verdict != verdict {
			t.Fatalf("got %+v", got)
		}
		if tried := p.Snapshot().Findings[0]; tried.Try != "900ms" || len(tried.Fixes) == 0 {
			t.Errorf("the finding is %+v", tried)
		}

		if err := p.(watch.Controls).Set(got.Fixes[0].Changes...); err != nil {
			t.Fatal(err)
		}
		synctest.Wait()
		c := p.(tui.Comparer).Comparison()
		if c.Change != got.Fixes[0].Summary || !c.Better || !strings.HasPrefix(c.Verdict, "Fixed") {
			t.Errorf("got %+v", c)
		}
		if err := p.(watch.Controls).Set(watch.Change{Path: "backends.data.read_timeout", Value: "10s"}); err != nil {
			t.Fatal(err)
		}
		if undone := p.(tui.Comparer).Comparison(); undone != nil {
			t.Errorf("a change that was undone has %+v", undone)
		}
	})
}

func TestAFixThatComesTooLateIsForTheNextRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := play(t, "hystrix-timeout", scenarios.Options{Virtual: true}, nil)
		pass(4 * time.Second)
		if got := advice(p); !got.FromStart || len(got.Fixes) == 0 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestARunThatHasEndedCanBeRewoundAndRunAgainOnEitherClock(t *testing.T) {
	for _, virtual := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			p := play(t, overloaded, scenarios.Options{Virtual: virtual}, nil)
			pass(time.Minute)
			const lesson = "1 of 2 requests failed. p had no room for 1 of 2 calls. " +
				"With p.core 1 → 2: failed 1 → 0, rejected 1 → 0."
			if got := p.Snapshot().Ending.Lesson; got != lesson {
				t.Errorf("the lesson is %q", got)
			}

			again, err := p.(tui.Adviser).RunAgain(advice(p).Fixes[0].Changes...)
			if err != nil {
				t.Fatal(err)
			}
			defer again.Close()
			go again.Play()
			pass(time.Minute)
			last := again.Snapshot()
			if last.Ending == nil || last.Pool("p").Rejected.Value != 0 || last.Clock != p.Snapshot().Clock {
				t.Errorf("the run with the fix ends as %+v", last)
			}
			if got := again.(tui.Comparer).Comparison().Verdict; got != "Fixed: 0 failed, 0 rejected (were 1 and 1)." {
				t.Errorf("the verdict is %q", got)
			}

			past := seek(t, p, 25*time.Second).Snapshot()
			if past.At != 25*time.Second || past.Ending != nil || past.Pool("p").Rejected.Value != 1 {
				t.Errorf("the past is %+v", past)
			}
		})
	}
}

func TestUntilTroubleGoesToNewTroubleAndShowsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// From 1.23s every other request is rejected, and at 9.01s one caller times out.
		const yaml = `
duration: 12s
pools: {p: {queue: 0}, q: {}}
loads:
  a: {from: 1030ms, rate: 5/s, arrivals: even, do: [{submit: p, do: [sleep: 300ms]}]}
  b: {at: 8010ms, do: [{submit: q, wait: 1s, do: [sleep: 2s]}]}`
		visitTroubles := func(p tui.Playback) {
			next := func() *watch.Snapshot {
				p.(tui.TimeController).SetPace(tui.Pace{Speed: 1, UntilTrouble: true})
				pass(time.Second)
				return new(p.Snapshot())
			}
			if s := next(); s.At > 1400*time.Millisecond || s.Pool("p").Rejected.Value != 1 {
				t.Errorf("%s: the first stop is at %v, with %v rejected", s.Clock, s.At, s.Pool("p").Rejected)
			}
			if s := next(); s.At > 9200*time.Millisecond || s.Pool("q").Timeouts.Value != 1 {
				t.Errorf("%s: the second stop is at %v, with %v timeouts", s.Clock, s.At, s.Pool("q").Timeouts)
			}
		}
		path := filepath.Join(t.TempDir(), "run.jsonl")
		recordings, err := record.NewSeries(path, false)
		if err != nil {
			t.Fatal(err)
		}
		run := play(t, yaml, scenarios.Options{Virtual: true}, recordings)
		visitTroubles(run)
		seek(t, run, time.Minute)

		recording, err := record.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer recording.Close()
		replay := playback.Replay(recording)
		defer replay.Close()
		go replay.Play()
		visitTroubles(replay)
	})
}
