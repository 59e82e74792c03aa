package printer_test

import (
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/scenarios"
)

func TestLogLinesAreNotCalledDumps(t *testing.T) {
	titles := map[bool]string{true: "the last of 3 dumps", false: "the last of 3 instants in the log"}
	for hasStacks, want := range titles {
		snapshot := watch.Snapshot{Clock: watch.DumpClock, Capabilities: &watch.Capabilities{Stacks: hasStacks}}
		view := printer.NewView(&snapshot, nil)
		view.Samples = 3
		if text := printer.ViewText(view); !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func TestRequestsThatTookNoTimeAreNotAnsweredWithinZeroSeconds(t *testing.T) {
	report := &scenarios.Report{Loads: map[string]scenarios.LoadReport{"main": {Requests: 7, OK: 7}}}
	if got := printer.Lesson(report); got != "None of the 7 requests had to wait." {
		t.Error(got)
	}
}
