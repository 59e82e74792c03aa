package tui_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/scenarios"
)

func TestAfterTheEndAFixRunsTheScenarioAgain(t *testing.T) {
	on(t, "hystrix-timeout", func(s *screen) {
		s.wait(6*time.Second).shows("ENDED", "Press ! to rerun").lacks("space ")
		s.keys("!").wait(frameTime).shows("> data.read_timeout 10s → ", "orphans 1 → 0", "run again with it")
		s.keys("enter").shows("VIRTUAL 0.0s", "Running again with backends.data.read_timeout=")
		s.wait(6*time.Second).shows("ENDED", "Fixed").lacks("▦▦")
	})
}

func TestEnterBeforeTheTrialsEndTakesTheBestFix(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(5 * time.Second).keys("space !")
		s.keys("enter").wait(frameTime).shows("Set backends.data.read_timeout=900ms")
		s.wait(frameTime).shows("CHANGED data.read_timeout 10s → 900ms at 5.0s. Fixed")
	})
}

func TestWhereNoSettingHelpsTheScreenSaysSo(t *testing.T) {
	const hopeless = `
duration: 5s
pools: {p: {}}
loads: {main: {rate: 5/s, do: [{submit: p, wait: 1s, do: [fail: boom]}]}}`
	on(t, hopeless, func(s *screen) {
		s.wait(3*time.Second).lacks("Press !", "! fix")
		s.keys("!").wait(frameTime).shows("No setting").lacks("enter apply")
		s.keys("enter").lacks("Fixes, tried", "Set ")
		s.wait(3 * time.Second).shows("ENDED").lacks("Press !")
	})
}

func TestAForkSaysWhatWasChangedAndWhatItDid(t *testing.T) {
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(9 * time.Second).keys("f 11 enter esc").wait(frameTime).shows("FORK queryData.core 8 → 11 at 0.0s. ")
		s.lacks("Working out")
	})
}

func TestAKeyTriesWhatTheStorySuggests(t *testing.T) {
	skipIfShort(t)
	for _, name := range scenarios.Names() {
		if !strings.Contains(parse(t, name).Story(), "--set") {
			continue
		}
		on(t, name, func(s *screen) { s.keys("space T").shows("Running again with ") })
	}
	on(t, "retry-storm", func(s *screen) { s.keys("T").shows("steps.attempts.retry=1").lacks("retry=1.") })
	on(t, "nested-deadlock", func(s *screen) { s.lacks("try it").keys("T").shows("the story suggests no change") })
}

func TestNothingOnTheScreenDeniesAFixThatWorked(t *testing.T) {
	skipIfShort(t)
	on(t, "orphan-pileup", func(s *screen) {
		s.wait(5*time.Second).keys("! enter").wait(2*time.Second).shows("Fixed", "came too late")
		s.keys("!").wait(frameTime).lacks("No setting").keys("esc")
		for range 150 {
			if path := s.wait(frameTime).lacks("No setting").row(" ▶ "); strings.Contains(path, "◀ cause ▶") {
				s.Fatalf("the load is blamed: %s", path)
			}
		}
	})
}
