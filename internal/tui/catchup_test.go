package tui_test

import (
	"strings"
	"testing"
	"time"
)

// tenMinutesIn runs a test on orphan-pileup, paused at 10m10s after it has played the last ten seconds.
func tenMinutesIn(t *testing.T, test func(*screen)) {
	t.Helper()
	on(t, "orphan-pileup", func(s *screen) {
		s.keys("space > > > > ) ) ) ) < < < < ) ) ) ) ) ) ) ) ) ) ) ) ) ) ) ) ) ) ) )").wait(time.Second)
		s.shows("10m00.0s PAUSED").keys("space").wait(10 * time.Second).keys("space").wait(frameTime)
		test(s.shows("10m10.0s PAUSED"))
	})
}

// lanes returns the lines of the workers and their callers.
func (s *screen) lanes() string {
	_, lanes, _ := strings.Cut(s.frame(), "THREAD")
	lanes, _, _ = strings.Cut(lanes, "╰")
	return lanes
}

func TestAStepBackShowsAtOnceWhatTheRunThenConfirms(t *testing.T) {
	tenMinutesIn(t, func(s *screen) {
		fromHistory := s.keys("(").shows("10m05.0s HISTORY", "Catching up to 10m05.0s", "Showing").lanes()
		fromRun := s.wait(time.Second).shows("10m05.0s PAUSED").lacks("Showing").lanes()
		if fromHistory != fromRun || !strings.Contains(fromRun, "▦") {
			s.Errorf("history has:\n%s\nbut the run has:\n%s", fromHistory, fromRun)
		}
	})
}

func TestStepsWhileTheRunCatchesUpAddUp(t *testing.T) {
	tenMinutesIn(t, func(s *screen) {
		s.keys("( ( (").shows("HISTORY", "Catching up to 9m55.0s").keys(")").shows("10m00.0s HISTORY")
		s.keys(") ) ) )").lacks("HISTORY").wait(time.Second).shows("10m20.0s PAUSED")
		s.keys("( 0").shows(" 0.0s PAUSED")
	})
}

func TestHistorySaysWhenItIsCoarser(t *testing.T) {
	tenMinutesIn(t, func(s *screen) {
		s.keys("space").wait(300 * time.Millisecond).keys("space").wait(frameTime)
		s.keys("> > > > (").shows("Catching up to 8m05.3s", "Showing 8m05.0s")
		s.wait(time.Second).shows("8m05.3s 25× PAUSED")
	})
}

func TestTheNoticeOfHistoryFitsIn80Columns(t *testing.T) {
	tenMinutesIn(t, func(s *screen) {
		s.keys("> > > > > > space").wait(time.Second).keys("space < < < < < < (").resize(80, 24)
		if notice := s.shows("HISTORY", "calls since").frame(); !strings.HasSuffix(strings.TrimSpace(notice), "s.") {
			s.Errorf("the notice is cut short:\n%s", notice)
		}
	})
}

func TestKeysThatNeedTheRunWaitForIt(t *testing.T) {
	for keys, want := range map[string][]string{
		"] ]":            {"10m05.0s FORK PAUSED", "/10"},
		"f 11 enter":     {"10m05.0s FORK PAUSED", "/11"},
		"] esc":          {"10m05.0s PAUSED", "/8"},
		"space":          {"VIRTUAL 10m05.9s  "},
		"space space":    {"10m05.0s PAUSED"},
		".":              {"VIRTUAL 10m05.", "PAUSED"},
		"n":              {"VIRTUAL 10m1", "PAUSED"},
		"m a-note enter": {"10m05.0s a-note"},
		"m quiet enter":  {"10m05.0s quiet"},
	} {
		t.Run(keys, func(t *testing.T) {
			tenMinutesIn(t, func(s *screen) { s.keys("( " + keys).shows("HISTORY").wait(time.Second).shows(want...) })
		})
	}
}

func TestHistoryHasNothingOfTheRunThatAForkLeft(t *testing.T) {
	tenMinutesIn(t, func(s *screen) {
		s.keys("( (").wait(time.Second).keys("} > > ) < <").wait(time.Second).shows("10m25.0s FORK PAUSED")
		s.keys("( ( ( (").shows("HISTORY", "/18").lacks("/8")
	})
}
