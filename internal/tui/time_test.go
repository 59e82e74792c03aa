package tui_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

func TestPauseStepAndSpeed(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(time.Second).keys("space").wait(time.Second).shows("1.0s PAUSED")
		s.keys(".").shows("1.2s PAUSED", "get response")
		s.keys("n").wait(time.Second).shows("3.0s PAUSED", "ORPHANED  0.0s")
		s.keys("space < < < <").wait(10 * time.Second).shows("4.0s 0.1×")
		s.keys("> > > > > > > > > >").wait(time.Second).shows("16m44.0s 1000×")
	})
}

func TestRewindingShowsTheSameScreenAgain(t *testing.T) {
	skipIfShort(t)
	on(t, "slow-http", func(s *screen) {
		below := func() string {
			_, rest, _ := strings.Cut(s.wait(4*time.Second).frame(), "\n")
			top, _, _ := strings.Cut(rest, "Threads")
			return top
		}
		s.wait(time.Second).keys("tab ] ]").wait(5200 * time.Millisecond).keys("space")
		then := below()
		s.keys("space").wait(time.Minute).shows("ENDED").keys("0").wait(time.Second).shows("0.0s PAUSED", "0/4")
		s.keys("space").wait(6200 * time.Millisecond).keys("space")
		if again := below(); again != then || !strings.Contains(again, "6/6") {
			s.Errorf("it was:\n%s\nand is:\n%s", then, again)
		}
	})
}

func TestAForkPlaysTheSameArrivalsBesideTheEarlierRun(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(9*time.Second).keys("f").shows("0.0s PAUSED", "Settings")
		s.keys("11 enter esc space").wait(9 * time.Second)
		s.shows("FORK", "11/11", "└ before")
		// Going back keeps the comparison, and a change there forks again.
		s.keys("(").wait(time.Second).shows("4.0s FORK PAUSED")
		s.keys("[ [ [ [ [ space").wait(5 * time.Second).shows("/6 FULL")
	})
}

func TestQuickSeeksAddUp(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.keys("space ) ) ) ) ) )").wait(time.Second).shows("30.0s PAUSED")
		s.keys("( (").wait(4*time.Second).shows("20.0s PAUSED", "space resume")
	})
}

func TestTheScrubBarKeepsItsScaleWhenAnEndedRunIsRewound(t *testing.T) {
	on(t, "hystrix-timeout", func(s *screen) {
		s.wait(6*time.Second).shows("ENDED", "┤ 5s").keys("0").wait(frameTime).shows("0.0s PAUSED", "┤ 5s")
	})
}

func TestARunOnTheRealClockIsScrubbedAndFixedOnceItHasEnded(t *testing.T) {
	scenario := parse(t, `
pools: {p: {core: 1}}
loads: {main: {at: [0s, 0s, 0s], do: [{submit: p, wait: 1500ms, do: [sleep: 1s]}]}}`)
	launcher := &playback.Launcher{Footprint: func() watch.Footprint { return watch.Footprint{} }}
	open := func(watch.Clock) (tui.Playback, error) { return launcher.Open(scenario, scenarios.Options{}) }
	all := []tui.Entry{{Open: open}}
	onScreen(t, all, tui.Options{}, func(s *screen) {
		s.wait(time.Second).shows("REAL 1.0s").lacks("seek").keys("(").shows("real time only goes on")
		s.wait(4*time.Second).shows("ENDED", "( ) seek").keys("(").wait(frameTime).shows("VIRTUAL 0.0s PAUSED")
	})
	onScreen(t, all, tui.Options{}, func(s *screen) {
		s.wait(5 * time.Second).keys("!").wait(frameTime).shows("run again with it")
		s.keys("enter").shows("REAL 0.0s").wait(5*time.Second).shows("ENDED", "failed 0")
	})
}

func TestTheSpeedOfAnEndedRunStillSetsHowFarARewindGoes(t *testing.T) {
	on(t, "{duration: 30s, loads: {main: {rate: 1/s, arrivals: even, do: []}}}", func(s *screen) {
		s.keys("> > > > > >").wait(time.Second).shows("30.0s 1000× ENDED")
		s.keys("< < < < < < (").wait(time.Second).shows("25.0s PAUSED")
	})
}

func TestARunGoesNoFasterThanTheScreenReadsItsEvents(t *testing.T) {
	skipIfShort(t)
	const busy = `
pools: {p: {core: 4}}
loads: {main: {rate: 200/s, arrivals: even, do: [{submit: p, wait: 1s, do: [sleep: 10ms]}]}}
duration: 1h`
	on(t, busy, func(s *screen) {
		s.keys("> > > > > >").wait(frameTime).keys("space").wait(frameTime).shows("PAUSED", "users 200/s")
	})
}

func TestAFindingThatCameAndWentBetweenTwoFramesIsKept(t *testing.T) {
	const earlyTrouble = `
duration: 10m
pools: {p: {core: 1}}
loads:
  steady: {rate: 1/s, arrivals: even, do: []}
  once: {at: 10s, do: [{submit: p, wait: 1s, do: [block: 5s]}]}`
	for way, keys := range map[string]string{
		"a seek":     "space ) ) ) ) ) ) ) ) ) ) ) )",
		"high speed": "> > > > > > > > > >",
	} {
		t.Run(way, func(t *testing.T) {
			on(t, earlyTrouble, func(s *screen) {
				s.keys(keys).wait(3*frameTime).keys("4").shows("orphans", "11.0s")
			})
		})
	}
}
