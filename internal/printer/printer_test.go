package printer_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/printer"
	"github.com/pooltop/pooltop/internal/study"
	"github.com/pooltop/pooltop/scenarios"
)

// contains fails unless text has each of the wanted parts, whatever the spacing.
func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	words := strings.Join(strings.Fields(text), " ")
	for _, want := range wanted {
		if !strings.Contains(words, want) {
			t.Errorf("there is no %q in\n%s", want, text)
		}
	}
}

func about(mean, margin float64) study.Estimate {
	return watch.Known(study.Interval{Mean: mean, Low: mean - margin, High: mean + margin})
}

type source struct{ watch.Hub }

func (*source) Snapshot() watch.Snapshot { return watch.Snapshot{} }

func TestTheLogPrintsEachEventOrFails(t *testing.T) {
	var out strings.Builder
	var s source
	log := printer.NewLog(&out, &s, 1)
	event := watch.Event{At: time.Hour + 62003*time.Millisecond, Kind: watch.Warned, Text: "a\x1bb"}
	s.Publish(&event)
	if err := log.Poll(0, true); err != nil {
		t.Fatal(err)
	}
	contains(t, out.String(), "01:01:02.003 [", `a\x1bb`)

	s.Publish(&event)
	s.Publish(&event)
	if err := log.Poll(0, true); err == nil {
		t.Error("the log lost an event, and did not say so")
	}
}

func TestASummaryHasTheTablesAndEachVerdict(t *testing.T) {
	report := &scenarios.Report{
		Scenario: "shop",
		Clock:    watch.VirtualClock,
		Elapsed:  1500,
		EndedBy:  watch.EndedStuck,
		Loads:    map[string]scenarios.LoadReport{"b": {Requests: 3, Dropped: 2}, "a": {P99: watch.Known(20.0)}},
		Expectations: []scenarios.Verdict{
			{Path: "loads.a.ok", Got: 0, Want: "0", Held: true},
			{Path: "loads.b.ok", Got: 1, Want: "> 2"},
		},
	}
	var out strings.Builder
	if err := printer.Summary(&out, report); err != nil {
		t.Fatal(err)
	}
	contains(t, out.String(),
		"shop, on the virtual clock with seed 0. Ended at 1.5s: nothing could move any more.",
		"OK DROPPED FALLBACKS",
		"a 0 0 0 0 0 0 - 20ms - b 3 0 2 0",
		"ok loads.a.ok is 0, expected 0 FAIL loads.b.ok is 1, expected > 2",
	)
}

func TestAComparisonMarksWhatExceedsTheNoise(t *testing.T) {
	comparison := &study.Comparison{Seeds: 2, Figures: []study.Difference{
		{Path: "rejected", Before: about(1, 0), After: about(9, 1), Change: about(8, 1), Significant: true},
		{Path: "zero", Before: about(0, 0), After: about(0, 0), Change: about(0, 0)},
		{Path: "ok", Before: about(5, 0), After: about(5, 0), Change: about(0, 0)},
	}}
	contains(t, printer.BeforeAndAfter(comparison, ""),
		"* rejected 1 ±0 9 ±1 +8 ±1 ok 5 ±0 5 ±0 same", "the noise: 1 of 2.", "Stopped early")
}

func TestASweepOfTwoSettingsPutsTheLongerDown(t *testing.T) {
	sweep := &study.Sweep{
		Vary: []study.Axis{{Path: "x", Values: []string{"a", "b"}}, {Path: "y", Values: []string{"c", "d", "e"}}},
		Show: []string{"n"},
	}
	for i := range 6 {
		sweep.Points = append(sweep.Points, study.Point{Figures: map[string]study.Estimate{"n": about(float64(i), 0)}})
	}
	sweep.Points[5].Over = "behind"
	contains(t, printer.Sweep(sweep), "n, with y down and x across", "c ·· 0 ▓▓ 3 d ░░ 1 ██ 4 e ▒▒ 2 ██!5")
}

func TestCSVHoldsNoFormula(t *testing.T) {
	sweep := &study.Sweep{Show: []string{"n", "unknown"}, Points: []study.Point{
		{Figures: map[string]study.Estimate{"n": about(2, 1)}, Error: "=1+1"},
	}}
	contains(t, printer.SweepCSV(sweep), "n,n.low,n.high,", " 2,1,3,,,,,'=1+1")
}

func TestATuningSaysWhatIsInTheWay(t *testing.T) {
	tuning := &study.Tuning{
		Nearest:  study.Settings{"pools.p.core": 4},
		AtEnd:    []watch.Path{"pools.p.core"},
		Findings: []watch.Finding{{Why: "Full.", Setting: "pools.p.core"}, {Why: "Slow.", Setting: "timers"}},
	}
	contains(t, printer.Tuning(tuning), "pools.p.core is at the end of its range. Full. Slow. Vary timers too.")
}

func TestAViewTellsUnknownFromUnbounded(t *testing.T) {
	snapshot := &watch.Snapshot{At: 3 * time.Second, Pools: []watch.Pool{{
		Name: "p",
		Max:  watch.Known(watch.Unbounded),
		Workers: []watch.Thread{
			{State: watch.Idle}, {State: watch.Blocked}, {State: watch.Reading}, {State: watch.Reading},
		},
	}}}
	view := printer.NewView(snapshot, []watch.Snapshot{{At: time.Second, Pools: snapshot.Pools}})
	contains(t, printer.ViewText(view), "unknown unbounded unknown", "No findings.", "2 reading, 1 blocked")
	data, err := json.Marshal(view)
	if err != nil {
		t.Fatal(err)
	}
	contains(t, string(data), `"core":null,"max":-1`, `"ago_ms":2000`, `"commands":[],"stacks":[]`)

	view.Stale = true
	if text := printer.ViewText(view); strings.Contains(text, "No findings") {
		t.Errorf("a stale view claims to have no findings:\n%s", text)
	}
}

func TestAViewListsOnlyTheStacksOfBusyThreads(t *testing.T) {
	busy := strings.Fields("a b c d e f g")
	text := printer.ViewText(&printer.View{Stacks: []printer.StackView{
		{State: watch.Reading, Frames: []watch.Frame{{Function: "Socket.read"}}, Threads: busy},
		{State: watch.Idle, Frames: []watch.Frame{{Function: "Queue.take"}}, Threads: []string{"h"}},
	}})
	contains(t, text, "7 reading in Socket.read a, b, c, d, e, f and 1 more")
	if strings.Contains(text, "Queue.take") {
		t.Errorf("an idle stack is listed:\n%s", text)
	}
}

func TestAViewBeginsWithTheVerdictAndTheSickPool(t *testing.T) {
	longName := "Handling " + strings.Repeat("/long", 100) + " end"
	text := printer.ViewText(printer.NewView(&watch.Snapshot{
		Pools: []watch.Pool{{Name: longName}, {Name: "slow", Stuck: watch.Known(1)}, {Name: "sick"}},
		Findings: []watch.Finding{{
			ID:        "pinned",
			Subject:   watch.Subject{Kind: watch.PoolSubject, Name: "sick"},
			Certainty: watch.Likely,
			Confirm:   "Look again.",
		}},
		Doubts: []watch.Doubt{{Seen: "One reads.", Unknown: "For how long?"}},
	}, nil))
	order := `(?s)^finding pinned: sick \(likely\).*To be sure: Look again.*cannot tell\n  One reads. For how long\?` +
		`.*STUCK.*\nsick .*\nslow .*\nHandling \S+…\S+ end `
	if !regexp.MustCompile(order).MatchString(text) || strings.Contains(text, strings.Repeat("/long", 8)) {
		t.Errorf("got:\n%s", text)
	}
}
