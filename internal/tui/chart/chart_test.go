package chart_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/runtest"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/chart"
	"github.com/pooltop/pooltop/internal/tui/series"
)

func known(values ...float64) (all []watch.Maybe[float64]) {
	for _, v := range values {
		all = append(all, watch.Maybe[float64]{Value: max(v, 0), Known: v >= 0})
	}
	return all
}

func TestASparklineEndsAtTheRightAndLeavesUnknownsBlank(t *testing.T) {
	for want, line := range map[string]chart.Sparkline{
		" ▁ ▂▄▇": {Values: known(0, -1, 0.1, 5, 10)},
		"     ▄": {Values: known(5), MinScale: 10},
		"▇▇▇▇▇▇": {Values: known(100, 1, 1, 1, 1, 1, 1)},
	} {
		if got := canvastest.Lines(6, 1, line.Draw)[0]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAGaugeShowsOneOrphanAndIsFullOnlyWhenThePoolIs(t *testing.T) {
	for want, gauge := range map[string]chart.Gauge{
		"▁▁▁▁": {Limit: 100},
		"▦▇▁▁": {Busy: 50, Orphans: 1, Limit: 100},
		"▇▇▇▁": {Busy: 99, Limit: 100},
		"▦▦▦▦": {Busy: 120, Orphans: 120, Limit: 100},
	} {
		if got := canvastest.Lines(4, 1, gauge.Draw)[0]; got != want {
			t.Errorf("%+v: got %q, want %q", gauge, got, want)
		}
	}
}

// steady returns a line that has one value for the first four seconds.
func steady(name string, value float64, stroke chart.Stroke) chart.Line {
	return chart.Line{Name: name, Stroke: stroke, Value: func(from, _ time.Duration) watch.Maybe[float64] {
		return watch.Maybe[float64]{Value: value, Known: from < 4*time.Second}
	}}
}

func TestEachLineIsDrawnAtItsOwnHeight(t *testing.T) {
	c := chart.LineChart{Title: "T", MinScale: 4, Label: chart.Seconds, Lines: []chart.Line{
		steady("was", 4, chart.Dotted), steady("p50", 0.05, chart.Filled), steady("p99", 0.408, chart.Thin),
	}}
	axis := chart.Axis{Column: time.Second, Cursor: watch.Known(3 * time.Second)}
	got := canvastest.Lines(40, 6, func(a canvas.Area) { c.Draw(a, axis) })
	want := []string{
		"T  ⠒ p99 408ms  ⣶ p50 50ms  ⠂ was 4s",
		"    4s┤⠁⠁⠁⠁",
		"      │   │",
		"      │   │",
		"      │⣒⣒⣒⣒",
		"     0└0s────────10s───────20s───────30s",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestAGhostShowsThroughAFilledLine(t *testing.T) {
	lines := []chart.Line{steady("was", 2, chart.Dotted), steady("is", 4, chart.Filled)}
	c := chart.LineChart{MinScale: 4, Label: chart.Number, Lines: lines}
	got := canvastest.Lines(12, 5, func(a canvas.Area) { c.Draw(a, chart.Axis{Column: time.Second}) })
	if want := []string{"     4┤⣿⣿⣿⣿", "      │⠂⠂⠂⠂", "      │⣿⣿⣿⣿"}; !slices.Equal(got[1:4], want) {
		t.Errorf("got %q, want %q", got[1:4], want)
	}
}

func TestATimeNeverErasesAChange(t *testing.T) {
	axis := chart.Axis{Column: time.Second, Changes: []time.Duration{10 * time.Second, 21 * time.Second}}
	c := chart.LineChart{MinScale: 1, Label: chart.Number}
	got := canvastest.Lines(35, 4, func(a canvas.Area) { c.Draw(a, axis) })[3]
	if want := "     0└0s────────◆10s───────◆──────"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnAxisCoversItsSpanAndHasNowInSight(t *testing.T) {
	for _, now := range []time.Duration{0, 26 * time.Second, 70 * time.Second, 9 * time.Minute} {
		if axis := chart.AxisFor(50, now, now, nil); axis.Start != 0 || (50-chart.Gutter)*axis.Column <= now {
			t.Errorf("at %v the axis is %+v", now, axis)
		}
	}
}

const outage = `
duration: 20s
backends: {db: {latency: %s}}
pools: {p: {kind: hystrix, core: 4}}
commands: {c: {pool: p, breaker: {mode: disabled}}}
loads: {main: {rate: 4/s, arrivals: even, do: [{command: c, do: [http: db]}]}}
changes: [{at: 8s, set: {backends.db.latency: 10ms}}]`

func TestAPoolsChartsHaveTheEarlierRunsOutageAndNoEmptyQueue(t *testing.T) {
	const now = 18 * time.Second
	var history series.Set
	events, s := runtest.Start(t, fmt.Sprintf(outage, "10ms")).Until(now)
	history.Add(events, false, s, s.Pools)

	var ghost series.Ghost
	earlier := runtest.Start(t, fmt.Sprintf(outage, "3s"))
	feed := earlier.Subscribe(math.MaxInt)
	_, earlierState := earlier.Until(now)
	ghost.Follow(feed, earlierState)

	charts := chart.Pool(s.Pool("p"), history.Pool("p"), ghost.Pool("p"), true)
	var titles []string
	for _, c := range charts {
		titles = append(titles, c.Title)
	}
	if want := []string{"Workers", "Calls", "Latency"}; !slices.Equal(titles, want) {
		t.Errorf("the charts are %v, want %v", titles, want)
	}
	lines := canvastest.Lines(50, 6, func(a canvas.Area) { chart.DrawAll(a, charts, now, now, nil) })
	if !strings.Contains(lines[1], "⠁⠁⠁⠁⠁⠁⠁⠁") {
		t.Errorf("the earlier run's full pool is missing:\n%s", strings.Join(lines, "\n"))
	}
}
