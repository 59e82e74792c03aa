package tui_test

import (
	"errors"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/internal/tui"
)

func TestFilterAndSort(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(4200 * time.Millisecond).keys("space")
		s.keys("o").shows("orphans only: 3 of 10", "queryData-7 ").lacks("queryData-1 ")
		s.keys("o / Data-1").shows("/Data-1: 1 of 10").keys("enter").shows("queryData-1 ").lacks("queryData-2 ")
		s.keys("esc / !idle enter").shows("5 of 10")
		s.keys("esc s g j").shows("by state", ">└ hystrix-queryData-5")
		s.keys("s s S g j").shows("by name, reversed", ">└ hystrix-queryData-8")
		s.keys("esc 3 / timeout enter").shows("3 of 9", "#7").lacks("#8")
		s.keys("esc S g").shows("reversed", "#9, command").keys("S s s g").shows("#5, command")
	})
}

func TestTheMouseSelectsAndScrolls(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(8 * time.Second).keys("space").click("hystrix-queryData-4 ").shows(">└ hystrix-queryData-4")
		s.send(tea.MouseMsg{Button: tea.MouseButtonWheelDown}).shows(">└ hystrix-queryData-5")
		s.click("3 Calls").click("main-6 ").shows("#6, command queryData at 2.5s")
	})
}

func TestPanningHoldsTheWindowStill(t *testing.T) {
	skipIfShort(t)
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(30*time.Second).lacks(" 18s ").keys("h h").shows("panned", " 18s ").wait(5 * time.Second).shows(" 18s ")
		s.keys("l l l l l").lacks("panned").shows(" 34s ")
	})
}

func TestDetailSaysWhoHoldsWhatAThreadWaitsFor(t *testing.T) {
	on(t, `
pools: {p: {core: 2}, db: {kind: borrow}}
loads: {l: {at: [0s, 100ms], 
  do: [{submit: p, do: [{borrow: db, do: [{lock: x, do: [sleep: 1m]}]}]}]}}`, func(s *screen) {
		s.wait(time.Second).keys("enter").shows("a worker of p, slot db-1, lock x")
		s.keys("esc j enter").shows("Waits for lock x, with no time limit", "Held by   p-thread-1")
	})
}

func TestACellOfTheMapOpensItsWorker(t *testing.T) {
	on(t, crowd, func(s *screen) {
		s.wait(5*time.Second).keys("space enter").shows("hystrix-big-", "Orphaned ")
		s.keys("esc / big-99 enter").shows("hystrix-big-990")
	})
}

func TestThePickerSearchesAndReplacesTheRun(t *testing.T) {
	all := entries(t, "hystrix-timeout", "retry-storm")
	all = append(all, tui.Entry{Name: "broken", Open: func(watch.Clock) (tui.Playback, error) {
		return nil, errors.New("no port left")
	}})
	onScreen(t, all, tui.Options{}, func(s *screen) {
		s.wait(4 * time.Second).shows("VIRTUAL 4.0s").keys("r").shows("VIRTUAL 0.0s")
		s.keys("p brok enter").shows("Cannot run it: no port left").keys("esc").wait(time.Second).shows("VIRTUAL 1.0s")
		s.keys("p spike").shows("1 of 3", "The backend can serve").keys("enter").shows("pooltop  retry-storm")
	})
}

func TestALoaderShowsItsProgress(t *testing.T) {
	on(t, "queue-loader", func(s *screen) {
		s.wait(5*time.Second).shows("/12000", "1000/s", "left 8s", "put blocked, try")
		s.keys("] ] ]").shows("Set loaders.products.consumers=6")
		s.wait(3300*time.Millisecond).shows("consumers 6/6", "left 1s")
	})
}

func TestTheMapOpensOnTheTrouble(t *testing.T) {
	slowtest.Skip(t)
	on(t, `
backends: {data: {latency: 3s}}
pools: {big: {kind: hystrix, core: 10000}}
commands: {c: {pool: big, breaker: {mode: disabled}}}
loads: {main: {rate: 1000/s, do: [{command: c, do: [http: data]}]}}`, func(s *screen) {
		s.resize(80, 24).wait(6 * time.Second)
		s.shows("▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦▦", "one cell a worker")
	})
}
