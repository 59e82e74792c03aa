package playback_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

const shortAndLong = `name: short
loads: {l: {at: [0s], do: [sleep: 1s]}}
expect: {loads.l.ok: 2}
---
name: long
loads: {l: {at: [0s], do: [sleep: 4s]}}
`

func openLineup(t *testing.T, options scenarios.Options) (*playback.Launcher, tui.Playback) {
	t.Helper()
	lineup, err := scenarios.ParseLineup("two.yaml", []byte(shortAndLong))
	if err != nil {
		t.Fatal(err)
	}
	launcher := &playback.Launcher{Footprint: func() watch.Footprint { return watch.Footprint{} }}
	p, err := launcher.OpenLineup(lineup, options)
	if err != nil {
		t.Fatal(err)
	}
	return launcher, p
}

func TestALineupEndsWithItsLastRunAndRewindsOnEitherClock(t *testing.T) {
	for _, virtual := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			launcher, p := openLineup(t, scenarios.Options{Virtual: virtual})
			go p.Play()
			time.Sleep(2 * time.Second)
			if s := p.Snapshot(); s.Ending != nil || launcher.Outcomes() != nil {
				t.Errorf("it has ended at %v, with one run under way", s.At)
			}
			time.Sleep(3 * time.Second)
			synctest.Wait()
			outcomes := launcher.Outcomes()
			if s := p.Snapshot(); s.Ending == nil || s.At != 4*time.Second || len(outcomes) != 2 {
				t.Fatalf("at %v it has the ending %+v, and %d outcomes", s.At, s.Ending, len(outcomes))
			}
			if outcomes[0].Report.Expectations[0].Held {
				t.Error("the first run's expectation held")
			}

			p = seek(t, p, 2*time.Second)
			defer p.Close()
			var instants []time.Duration
			for _, member := range tui.MembersOf(p) {
				instants = append(instants, member.Snapshot().At)
			}
			if want := []time.Duration{time.Second, 2 * time.Second}; !slices.Equal(instants, want) {
				t.Errorf("after a rewind the runs are at %v, want %v", instants, want)
			}
		})
	}
}

func TestALineupThatIsLeftIsNotJudged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		launcher, p := openLineup(t, scenarios.Options{Virtual: true})
		go p.Play()
		time.Sleep(2 * time.Second)
		p.Close()
		if outcomes := launcher.Outcomes(); outcomes != nil {
			t.Errorf("it has %d outcomes", len(outcomes))
		}
	})
}
