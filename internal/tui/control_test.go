package tui_test

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestANewcomerFixesTheOutageFromTheKeyboard(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.resize(80, 24).wait(7*time.Second).shows("8/8 FULL", "Press !")
		s.keys("!").wait(frameTime).shows("10s → 900ms").keys("enter").shows("Set backends.data.read_timeout=900ms")
		s.wait(frameTime).shows("Fixed from 17s on: 0 orphans")
		s.wait(15400*time.Millisecond).shows("data 900ms fails", "No pool is in trouble").lacks("FULL", "▦▦")
	})
}

func TestTheEditorRefusesInPlaceAndUndoes(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(time.Second).keys("e enter many enter")
		s.shows("Refused: pool queryData: core: expected a", `found "many"`)
		s.keys("esc j 20 enter").shows("8 → 20", "1/20").keys("k 30 enter").shows("max 20 is below")
		// Once max has been undone, it follows core again.
		s.keys("esc u").shows("Undone").keys("30 enter").shows("1/30")
		s.keys("tab j j j j j j j j j enter tab enter esc").shows("breaker closed")
		s.keys("u u").shows("1/8").keys("u").shows("Cannot undo a setting: no setting has been changed.")
		s.wait(time.Second).shows("◆").keys("2").shows("◆")
	})
}

func TestKeysResizeWhicheverLimitBoundsThePool(t *testing.T) {
	skipIfShort(t)
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(8*time.Second).keys("]").shows("Set pools.queryData.core=9", "8/9").keys("} [").shows("8/18")
		s.keys("{ { {").shows("queryData cannot be smaller than 1.")
	})
	on(t, "slow-http", func(s *screen) {
		s.wait(7 * time.Second).keys("]").shows("Set pools.connections.max=5")
		s.keys("tab ]").shows("Set pools.tomcat.max=11")
	})
	on(t, "max-never-reached", func(s *screen) {
		s.wait(time.Second).keys("]").shows("Set pools.async.core=3", "3/20")
	})
}

func TestOneKeyActions(t *testing.T) {
	on(t, `
duration: 1m
backends: {data: {latency: 100ms}}
pools: {p: {kind: hystrix, core: 4}}
commands: {c: {pool: p}}
loads: {main: {at: [], do: [{command: c, do: [http: data], fallback: []}]}}`, func(s *screen) {
		s.keys("a").wait(time.Second).shows("ok 1")
		s.keys("z a").wait(frameTime).shows("latency 5s")
		s.keys("g j j i").shows("Interrupted hystrix-p-2, which is deaf to it, and still reading")
		s.keys("Z A").wait(10*time.Second).shows("rejected 17", "3/4")
		s.keys("H").shows("Set backends.data.latency=100ms, backends.data.hangs=0%")
		s.keys("b").shows("FORCED OPEN").keys("b").shows("forced closed").keys("b").shows("mode=auto")
		s.keys("P").shows("Purged")
		s.keys("N p enter").shows("there is a pool named")
		s.keys("backspace spare space tomcat enter").shows("pools.spare", "0/200")
		s.keys("esc g D n").lacks("draining").keys("D y").shows("draining")
	})
}

func TestAKeyCancelsTheSelectedProcessAndNoOther(t *testing.T) {
	on(t, "process-pool", func(s *screen) {
		s.wait(2 * time.Second).keys("j j c").shows("Cancelled #3").keys("enter").shows("cancelled on request")
		s.keys("esc")
		s.keys("c").shows("call #3 is not under way.")
		s.keys("]").shows("Set pools.open.max=4")
		s.keys("tab j c").shows("Cancelled #1")
	})
}

func TestSavingAsksBeforeItOverwrites(t *testing.T) {
	t.Chdir(t.TempDir())
	holds := func(want string) {
		t.Helper()
		if text, err := os.ReadFile("mine.yaml"); !strings.Contains(string(text), want) {
			t.Errorf("the file (%v) is:\n%s", err, text)
		}
	}
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(time.Second).keys("] w mine.yaml enter").shows("Saved mine.yaml")
		holds("pools.queryData.core: 9")
		s.keys("] w mine.yaml enter").shows("mine.yaml exists").keys("n")
		if text, _ := os.ReadFile("mine.yaml"); strings.Contains(string(text), "core: 10") {
			t.Error("it was overwritten")
		}
		s.keys("w mine.yaml enter y")
		holds("pools.queryData.core: 10")
		s.keys("w nowhere/mine.yaml enter").shows("nowhere/mine.yaml: ")
		s.keys("esc w . enter").shows(". is a folder")
	})
	if files, _ := os.ReadDir("."); len(files) != 1 {
		t.Errorf("it left %v", files)
	}
}

func TestKeysActOnTheSelectedCall(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(5 * time.Second).keys("space 3 up up up i").shows("Interrupted hystrix-queryData-8")
	})
}

func TestSlowNeverSpeedsUpAndHealNeverSlows(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(3 * time.Second).keys("z").shows("latency=16s")
		s.keys("H H").shows("latency=100ms").keys("H").shows("the backend is healthy")
	})
}

func TestUndoFollowsTheRunsOwnHistory(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(5 * time.Second).keys("space ] )").wait(time.Second).keys("u (").wait(time.Second).shows("/9")
		s.keys("u").shows("Undone", "/8")
	})
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(5 * time.Second).keys("z").wait(5 * time.Second).keys("u").shows("the run has changed it since")
		s.shows("latency {min: 200ms")
	})
}

func TestAFixOffersAValueOrSaysWhatElseToDo(t *testing.T) {
	on(t, "slow-http", func(s *screen) {
		s.wait(7 * time.Second).keys("!").wait(frameTime).shows("connections.max 4 → ")
	})
	on(t, "nested-deadlock", func(s *screen) {
		s.wait(5*time.Second).keys("!").wait(frameTime).shows("Use another pool", "orders.core 3 → 6").lacks("Settings")
	})
}
