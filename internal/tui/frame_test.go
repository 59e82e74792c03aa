package tui_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/internal/tui"
)

// chain is five pools in a chain, with a database that is slow from 2 s to 8 s.
const chain = `
name: chain
duration: 20s
backends: {db: {latency: 40ms}, price: {latency: 50ms}}
pools:
  gateway: {kind: tomcat, max: 50}
  bulkhead: {core: 20, queue: 20}
  svc: {kind: tomcat, max: 30}
  hikari: {kind: borrow, max: 10, max_wait: 30s}
  fanout: {core: 16}
commands: {orders: {pool: bulkhead, timeout: 1s}}
loads:
  users:
    rate: 40/s
    do:
      - submit: gateway
        wait: 5s
        do:
          - {command: orders, do: [{submit: svc, wait: 10s, do: [{borrow: hikari, do: [http: db]}]}]}
          - {submit: fanout, wait: 2s, do: [http: price]}
changes:
  - {at: 2s, set: {backends.db.latency: 700ms}}
  - {at: 8s, set: {backends.db.latency: 40ms}}`

// rowsOf returns the numbers of the rows that begin with a text.
func (s *screen) rowsOf(prefix string) (rows []int) {
	for y, line := range strings.Split(s.frame(), "\n") {
		if strings.HasPrefix(line, prefix) {
			rows = append(rows, y)
		}
	}
	return rows
}

// row returns the first row that has a text, with single spaces between its words.
func (s *screen) row(text string) string {
	s.Helper()
	lines := strings.Split(s.shows(text).frame(), "\n")
	i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, text) })
	return strings.Join(strings.Fields(lines[i]), " ")
}

func TestThePanesHoldStillFromStartToEnd(t *testing.T) {
	skipIfShort(t)
	scenarios := []string{"hystrix-timeout", "queue-exhaustion"}
	if slowtest.Enabled() {
		scenarios = append(scenarios, chain)
	}
	for _, scenario := range scenarios {
		for _, size := range [][2]int{{80, 24}, {120, 36}, {200, 60}} {
			on(t, scenario, func(s *screen) {
				first := s.resize(size[0], size[1]).rowsOf("╭")
				s.keys("> > >")
				for range 30 {
					if now := s.wait(frameTime).rowsOf("╭"); len(now) < 2 || !slices.Equal(now, first) {
						s.Fatalf("the panes began on rows %v, and are on rows %v:\n%s", first, now, s.frame())
					}
				}
			})
		}
	}
}

func TestEveryViewHasTheTabsAndTheBannerOnTheSameRows(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(5 * time.Second)
		for _, key := range []string{"1", "2", "3", "4", "5", "6", "?"} {
			lines := strings.Split(s.keys(key).frame(), "\n")
			if !strings.Contains(lines[1], "1 Timeline") || !strings.HasPrefix(lines[2], " ! ") {
				s.Errorf("after %s:\n%s", key, s.frame())
			}
		}
	})
}

func TestTheCursorFollowsTheTroubleUntilTheUserMovesIt(t *testing.T) {
	on(t, chain, func(s *screen) {
		s.wait(time.Second).shows("> gateway", "Threads: gateway")
		s.wait(5*time.Second).keys("space").shows("> svc", "Threads: svc", "svc-exec-1 ")
		s.keys("2").shows("Charts: svc").keys("1 tab").shows("> hikari", "Threads: hikari")
		s.click("fanout").wait(time.Second).shows("> fanout").keys("esc").shows("> svc")
		s.resize(80, 24).shows("> svc", "  gateway  ", "1 healthy pool").lacks("fanout  ")
		s.keys("]").shows("Set pools.svc.max=31")
	})
}

func TestAKeyThatChangesAPoolKeepsTheCursorOnIt(t *testing.T) {
	for _, key := range []string{"]", "P"} {
		on(t, chain, func(s *screen) {
			s.wait(time.Second).shows("> gateway").keys(key)
			s.wait(4 * time.Second).keys("space").shows("> gateway").keys("esc").shows("> svc")
		})
	}
}

func TestGrowingAddsAWorkerToAPoolThatIsAboveItsLimit(t *testing.T) {
	const shrunk = `
pools: {p: {core: 4}}
loads: {main: {at: 0s, count: 9, do: [{submit: p, do: [block: 1m]}]}}
changes: [{at: 500ms, set: {pools.p.core: 2}}]`
	on(t, shrunk, func(s *screen) {
		s.wait(time.Second).shows("4/2").keys("]").shows("Set pools.p.core=5", "5/5")
	})
}

func TestFailuresASecondFallToZeroAfterARecovery(t *testing.T) {
	on(t, chain, func(s *screen) {
		if row := s.wait(6 * time.Second).row("  gateway"); strings.Contains(row, " 0 ││") {
			s.Errorf("in the outage: %s", row)
		}
		if row := s.wait(13 * time.Second).row("  gateway"); !strings.Contains(row, " 0 ││") {
			s.Errorf("after it: %s", row)
		}
	})
}

func TestTheFailuresOfASingleLoadAreShown(t *testing.T) {
	const failing = `loads: {main: {at: [0s, 100ms, 200ms], do: [{submit: p, wait: 1s, do: [fail: boom]}]}}
pools: {p: {}}`
	on(t, failing, func(s *screen) {
		s.resize(80, 24).wait(time.Second).shows("ENDED", "requests 3  ok 0  failed 3")
	})
}

func TestOKNeverCountsAFallback(t *testing.T) {
	on(t, "hystrix-timeout", func(s *screen) {
		s.wait(6*time.Second).shows("ENDED", "ok 0  fallbacks 1").lacks("ok 1", "OK", "ok   ", "expected")
		s.shows("hystrix-queryData-1 ", "The lesson")
		s.resize(120, 50).keys("4 G").shows("held calls.0.ended_ms").lacks("ok   ")
		titles, row := s.row("LOAD "), s.row("main   ")
		if !strings.HasPrefix(titles, "│ LOAD REQUESTS OK FALLBACKS") || !strings.HasPrefix(row, "│ main 1 0 1 ") {
			s.Errorf("the summary has:\n%s\n%s", titles, row)
		}
	})
}

func TestAForkKeepsItsPoolInTheCharts(t *testing.T) {
	on(t, chain, func(s *screen) {
		s.wait(6 * time.Second).click("hikari  ").keys("f / hikari.max enter 30 enter esc space")
		s.wait(6*time.Second).keys("2").shows("FORK", "Charts: hikari", "/30", "before 10", "└◆0s")
	})
}

func TestAFindingThatEndedStaysAndEnterGoesThere(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(16*time.Second).keys("4").shows("No findings now", "At other times", "seen 3.0s to ")
		s.click("4 Findings").keys("G enter").wait(time.Second).shows("3.0s PAUSED", "[1 Timeline]", "ORPHANED")
	})
}

func TestAClickOnTheScrubBarSeeks(t *testing.T) {
	on(t, chain, func(s *screen) {
		s.wait(6*time.Second).shows("┤ 20s", "▓").click("◆").wait(time.Second).shows("VIRTUAL 1.", "PAUSED", "▓")
	})
}

func TestEventsFoldScrollFilterAndOpen(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(6900*time.Millisecond).keys("space 6").shows("×8 queryData timed out after 1s", "×2 rejected")
		s.keys("g").shows("set backends.data.latency=8s").keys("enter").shows("╭ Event ").keys("esc")
		s.keys("/ rejected enter").shows("1 of ").lacks("timed out after").keys("enter").shows("Request ")
	})
}

func TestEnterOnACallOpensItsTrace(t *testing.T) {
	on(t, chain, func(s *screen) {
		s.wait(time.Second).keys("space 3 g enter").shows("Request ", "gateway", "orders", "hikari", "db", "price")
		s.keys("esc 5").shows("Who calls whom", "fanout").keys("j enter").shows("[1 Timeline]", "> gateway")
	})
}

func TestThePaletteFindsActionsAndSettings(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(time.Second).keys(": grwpl enter").shows("Set pools.queryData.core=9")
		s.keys(": data space read enter 2s enter").shows("Set backends.data.read_timeout=2s").lacks("Settings")
		s.keys(": zzzz enter").shows("nothing matches")
	})
}

func TestTheEditorIsSearchedBesideTheTimeline(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {120, 36}} {
		on(t, "orphan-pileup", func(s *screen) {
			s.resize(size[0], size[1]).wait(time.Second).keys("e / read_t")
			s.shows("> read_timeout", "Threads", "Data-1 ")
			s.keys("enter 3s enter").shows("10s → 3s")
			s.keys("/ qqq").shows("No setting matches").keys("enter esc").shows("Settings").lacks("No setting")
		})
	}
}

func TestHelpHasOnlyWhatTheSourceCanDo(t *testing.T) {
	on(t, "queue-exhaustion", func(s *screen) {
		s.resize(120, 60).keys("?").shows("grow the pool", "fork the run")
		s.lacks("force the breaker", "hang the backend")
	})
	onDumps(t, "locks-jdk17-jstack.txt", func(s *screen) {
		s.resize(120, 60).keys("?").shows("save as a scenario").lacks("grow the pool", "rewind", "pause", "the map")
		s.keys("esc :").lacks("grow the pool")
	})
}

func TestKeysThatArriveTogetherScrollAPageThatHasYetToBeDrawn(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) { s.resize(80, 24).keys("?G").shows("An orphan is a worker") })
}

func TestThePickerIsInTeachingOrder(t *testing.T) {
	all := entries(t, "retry-storm", "hystrix-timeout")
	all[0].Lesson = 1
	onScreen(t, all, tui.Options{}, func(s *screen) {
		frame := s.keys("p").frame()
		if strings.Index(frame, "> retry-storm") < strings.Index(frame, "hystrix-timeout") {
			s.Error(frame)
		}
	})
}

func TestASampleIsNeverCalledHealthy(t *testing.T) {
	snapshot := watch.Snapshot{
		Clock:        watch.LiveClock,
		At:           10 * time.Second,
		Capabilities: &watch.Capabilities{Stacks: true},
		Pools: []watch.Pool{
			{Name: "calm", Active: watch.Known(0), Stuck: watch.Known(0)},
			{Name: "slow", Active: watch.Known(1), Stuck: watch.Known(1)},
		},
	}
	snapshot.Doubts = []watch.Doubt{{Seen: "slow-1 is reading.", Unknown: "For how long?"}}
	onScreen(t, only(&still{snapshot: snapshot}), tui.Options{}, func(s *screen) {
		s.shows("STUCK", "? No finding, but: slow-1 is reading.", "> slow").lacks("● No", "healthy")
		if frame := s.frame(); strings.Index(frame, "> slow") > strings.Index(frame, "calm") {
			s.Errorf("the sick pool is not first:\n%s", frame)
		}
	})
}

// still is a source that never changes.
type still struct {
	watch.Hub
	snapshot watch.Snapshot
}

func (s *still) Snapshot() watch.Snapshot { return s.snapshot }
func (*still) Play()                      {}
func (*still) Close()                     {}

func TestTheCursorGoesToThePoolNearestTheCause(t *testing.T) {
	const checkout = `
backends: {psp: {latency: 80ms}}
pools: {front: {core: 20}, payments: {core: 3}}
loads: {pay: {rate: 5/s, do: [{submit: front, wait: 1s, do: [{submit: payments, wait: 2s, do: [http: psp]}]}]}}
changes: [{at: 2s, set: {backends.psp.latency: 9s}}]`
	on(t, checkout, func(s *screen) {
		s.wait(6*time.Second).shows("psp takes", "front workers", "> payments", "Threads: payments")
	})
}

func TestShortCircuitsAreNoFailuresOfThePool(t *testing.T) {
	const open = `
pools: {idle: {kind: hystrix}}
commands: {query: {pool: idle, breaker: {mode: open}}}
loads: {main: {rate: 5/s, do: [command: query]}}`
	on(t, open, func(s *screen) {
		row := s.wait(2 * time.Second).shows("100% fail").row("> idle")
		if !strings.HasSuffix(row, " 0 │") {
			s.Error(row)
		}
	})
}

func TestABlamedBackendIsNotShownWithItsTimeFromBeforeTheTrouble(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) { s.wait(3*time.Second).shows("▶ data ≥", "◀ cause") })
}

func TestThePathNamesACommandAndItsPoolOnce(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) { s.wait(time.Second).shows("▶ queryData ").lacks("queryData ▶ queryData") })
}

func TestTheChartOfRequestsHasThoseThatAFallbackAnswered(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		if title := s.wait(7 * time.Second).keys("2").row("Requests "); !strings.Contains(title, "fallbacks 3/s") {
			s.Error(title)
		}
	})
}

func TestAPoolThatWaitsForItselfIsOnThePathOnce(t *testing.T) {
	on(t, "nested-deadlock", func(s *screen) { s.wait(5 * time.Second).shows("◀ cause ▶ itself") })
}

func TestTheSharesOfTheHeaderAndThePathMakeAWhole(t *testing.T) {
	on(t, "retry-storm", func(s *screen) { s.wait(5*time.Second).shows("ok 87%", "13% fail") })
}

func TestAnEmptyQueueHasNoTrend(t *testing.T) {
	on(t, "spring-async", func(s *screen) { s.wait(5*time.Second).shows("29↑").lacks(" 0↑", " 0↓") })
}

func TestTheStubOfABarHasNoCaption(t *testing.T) {
	on(t, "spring-async", func(s *screen) {
		s.resize(80, 24).wait(10*time.Second).shows("ENDED", "globex▇").lacks("acglobex", "glacme")
	})
}
