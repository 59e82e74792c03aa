package tui_test

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/scenarios"
)

var threeTimeouts = []string{"hystrix-no-timeout", "hystrix-read-timeout", "hystrix-timeout"}

// onLineup runs a test on a screen of 80x24 that has several scenarios, on the virtual clock.
func onLineup(t *testing.T, namesOrYAML []string, test func(*screen)) {
	t.Helper()
	lineup := &scenarios.Lineup{Name: "together"}
	for _, each := range namesOrYAML {
		lineup.Scenarios = append(lineup.Scenarios, parse(t, each))
	}
	launcher := &playback.Launcher{Footprint: func() watch.Footprint { return watch.Footprint{} }}
	entry := tui.Entry{
		Name:    lineup.Name,
		Members: entries(t, namesOrYAML...),
		Open: func(watch.Clock) (tui.Playback, error) {
			return launcher.OpenLineup(lineup, scenarios.Options{Virtual: true})
		},
	}
	onScreen(t, []tui.Entry{entry}, tui.Options{}, func(s *screen) { test(s.resize(80, 24)) })
}

func TestTheThreeTimeoutsFitASmallScreenToTheEnd(t *testing.T) {
	onLineup(t, threeTimeouts, func(s *screen) {
		s.wait(6*time.Second).shows("ENDED",
			"No timeout: the caller has its answer at 5 s.",
			"The read times out first, and frees the worker too.",
			"Hystrix times out first: the worker is stuck until 5 s.",
			"[main] get result=9ec81d19-19ad-4c3f-86b1-ce475b526dc8",
			"[hystrix-queryData-1] read from data timed out after 3s · fallback",
			"[HystrixTimer-1] queryData timed out after 3s",
			"[hystrix-queryData-1] interrupted, but still reading",
			"[HystrixTimer-1] fallback",
			"[hystrix-queryData-1] orphaned: the caller of #1 has left",
		).fits()
		for text, want := range map[string]int{
			"execute command": 3, "send request": 3, "get response": 2, "get result=null": 2,
			"┌ main": 3, "└ hystrix-queryData-1": 3, "…": 0,
		} {
			if got := strings.Count(s.frame(), text); got != want {
				t.Errorf("%q is on screen %d times, want %d:\n%s", text, got, want, s.frame())
			}
		}
	})
}

func TestALineupHasOneTimeAxis(t *testing.T) {
	const longNames = `
pools: {a-pool-with-a-long-name: {kind: hystrix}}
commands: {c: {pool: a-pool-with-a-long-name, timeout: 3s}}
loads: {l: {at: [0s], tenant: acme, do: [{command: c, do: [block: 20s], fallback: []}]}}`
	onLineup(t, []string{"hystrix-read-timeout", longNames}, func(s *screen) {
		var columns []int
		for line := range strings.Lines(s.wait(21 * time.Second).frame()) {
			if before, _, found := strings.Cut(line, "─▼"); found {
				columns = append(columns, ansi.StringWidth(before))
			}
		}
		if len(columns) != 2 || columns[0] != columns[1] {
			t.Errorf("the two fallbacks at 3s are in columns %v:\n%s", columns, s.frame())
		}
	})
}

func TestALineupMovesThroughTimeAsOne(t *testing.T) {
	onLineup(t, threeTimeouts, func(s *screen) {
		s.keys("n").wait(time.Second).shows("3.0s PAUSED", "goes on waiting", "still reading").lacks("get response")
		s.keys("J").wait(time.Second).shows("5.0s ENDED")
		s.keys("K").wait(time.Second).shows("3.0s PAUSED").lacks("get response")
		s.keys("]").shows("Cannot grow the pool: first open one run")
		s.keys("j m here enter 0").wait(time.Second).lacks("here")
		s.keys("J").wait(time.Second).shows("frees the worker too. · here")
		s.keys("j enter").wait(frameTime).shows("pooltop  hystrix-timeout  VIRTUAL 3.", "Threads: queryData")
	})
}

func TestALineupFitsAnyScreen(t *testing.T) {
	skipIfShort(t)
	mixed := []string{"{}", captioned, "queue-loader", "process-pool", "spring-async", "borrow-vs-queue", "slow-http"}
	onLineup(t, mixed, func(s *screen) {
		for _, keys := range []string{"j", "j", "j", "G", "g"} {
			s.keys(keys).wait(time.Second)
			for _, width := range []int{0, 1, 20, 80, 200} {
				for _, height := range []int{0, 1, 3, 6, 11, 24, 70} {
					s.resize(width, height).fits()
				}
			}
		}
		s.resize(80, 24).lacks("slow-http").keys("G").shows("> slow-http")
	})
}
