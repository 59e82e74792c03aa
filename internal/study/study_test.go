package study_test

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/study"
	"github.com/pooltop/pooltop/scenarios"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A longer queue first cures the rejections, and then makes the callers time out.
var queueing = must(scenarios.Parse("queueing.yaml", []byte(`
pools: {p: {core: 2, queue: 0}}
loads:
  main: {rate: 22/s, do: [{submit: p, wait: 1s, do: [sleep: {mean: 100ms}]}]}
duration: 60s`)))

func vary(texts ...string) (axes []study.Axis) {
	for _, text := range texts {
		axes = append(axes, must(study.ParseAxis(text)))
	}
	return axes
}

func goal(text string) []study.Goal { return []study.Goal{must(study.ParseGoal(text))} }

func TestRanges(t *testing.T) {
	for text, want := range map[string]string{
		"p=1..4":                  "1 2 3 4",
		"p=1s,2s, 5s":             "1s 2s 5s",
		"p=500ms..2s":             "500ms 1s 1.5s 2s",
		"p=10/s..30/s":            "10/s 20/s 30/s",
		"p=0..0.3:0.1":            "0 0.1 0.2 0.3",
		"p=1..2,unbounded":        "1 2 unbounded",
		"p={min: 1s, max: 2s},1s": "{min: 1s, max: 2s} 1s",
	} {
		if got := strings.Join(must(study.ParseAxis(text)).Values, " "); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{"p", "p=", "p=4..1", "p=1..2s", "p=1..5:0", "p=1..99999999", "p=a..b"} {
		if _, err := study.ParseAxis(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	on := func(cores int) []any {
		runtime.GOMAXPROCS(cores)
		s := &study.Study{Seeds: 3}
		return []any{
			must(s.Sweep(t.Context(), queueing, vary("pools.p.core=1..4"), nil)),
			must(s.Tune(t.Context(), queueing, vary("pools.p.core=1..9"), goal("pools.p.rejected_share<=5%"), nil)),
		}
	}
	if one, five := on(1), on(5); !reflect.DeepEqual(one, five) {
		t.Errorf("on one core %+v, and on five %+v", one, five)
	}
}

func TestCompareMarksOnlyWhatExceedsTheNoise(t *testing.T) {
	larger := []watch.Change{{Path: "pools.p.core", Value: "4"}}
	c := must((&study.Study{Seeds: 5}).Compare(t.Context(), queueing, queueing, larger))
	at := func(path string) study.Difference {
		return c.Figures[slices.IndexFunc(c.Figures, func(d study.Difference) bool { return d.Path == path })]
	}
	if d := at("pools.p.rejected_share"); !d.Significant || d.Change.Value.High >= 0 {
		t.Errorf("rejections: %+v", d)
	}
	if d := at("loads.main.requests"); d.Significant || d.Change.Value.Margin() != 0 || d.Before.Value.Margin() == 0 {
		t.Errorf("the arrivals should differ by seed, and not by variant: %+v", d)
	}
}

func TestTuneDoesNotAssumeThatMoreIsBetter(t *testing.T) {
	s := &study.Study{Seeds: 3}
	queues := vary("pools.p.queue=0,10,100,1000")
	tuned := must(s.Tune(t.Context(), queueing, queues, goal("loads.main.failed_share<=20%"), nil))
	if tuned.Best["pools.p.queue"] != 10 {
		t.Errorf("got %+v", tuned)
	}
	missed := must(s.Tune(t.Context(), queueing, queues, goal("loads.main.failed_share<=1%"), nil))
	if missed.Best != nil || missed.Nearest["pools.p.queue"] != 10 || len(missed.Findings) == 0 {
		t.Errorf("got %+v", missed)
	}
}

func TestASweepMarksWhereItTipsOver(t *testing.T) {
	const rate = "loads.main.rate"
	unbounded := must(queueing.With(watch.Change{Path: "pools.p.queue", Value: "unbounded"}))
	sweep := must((&study.Study{Seeds: 3}).Sweep(t.Context(), unbounded, vary(rate+"=5/s,10/s,25/s,30/s"), nil))
	if len(sweep.Tips) != 1 || sweep.Tips[0].Copes[rate] != "10/s" || sweep.Tips[0].Over[rate] != "25/s" {
		t.Errorf("got %+v", sweep.Tips)
	}
}

func TestAnInterruptedStudyReturnsWhatIsDone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var runs atomic.Int32
	s := &study.Study{Seeds: 2, Ran: func() {
		if runs.Add(1) == 20 {
			cancel()
		}
	}}
	sweep := must(s.Sweep(ctx, queueing, vary("pools.p.core=1..500"), nil))
	someAreDone := slices.ContainsFunc(sweep.Points, func(p study.Point) bool { return p.Figures != nil })
	if sweep.Complete || !someAreDone || sweep.Points[499].Figures != nil {
		t.Errorf("complete is %v, after %d runs", sweep.Complete, runs.Load())
	}
}

func FuzzAxisAndGoal(f *testing.F) {
	for _, text := range []string{
		"pools.p.core=1..40", "a=1s..5s:500ms", "a=1s,2s,5s", "a=10%..90%:20%", "a=5/s..50/s",
		"loads.main.failed_share<=2%",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		axis, err := study.ParseAxis(text)
		if err == nil && (len(axis.Values) == 0 || len(axis.Values) > limits.Variants.Max) {
			t.Errorf("%q has %d values", text, len(axis.Values))
		}
		if goal, err := study.ParseGoal(text); err == nil && goal.Path == "" {
			t.Errorf("%q is a goal for nothing", text)
		}
	})
}

func TestNoVariantOfASweepCopesWhileItsQueueGrows(t *testing.T) {
	overloaded := steady("pools: {p: {}}", handOver)
	sweep := must((&study.Study{Seeds: 2}).Sweep(t.Context(), overloaded, vary("pools.p.core=1..3"), nil))
	for _, point := range sweep.Points {
		if point.Over == "" {
			t.Errorf("it copes at %v", point.Set)
		}
	}
}

func TestAHopelessLoadHidesNoOtherLoadsTippingPoint(t *testing.T) {
	const rate = "loads.main.rate"
	for _, test := range []struct{ other, queue, work, why string }{
		{"fail: broken", "0", "100ms", "of the work of loads.main is not served"},
		{"sleep: 20s", "0", "100ms", "of the work of loads.main is not served"},
		{"sleep: 20s", "unbounded", "{mean: 45ms}", "the usual wait of loads.main is"},
	} {
		scenario := must(scenarios.Parse("two.yaml", fmt.Appendf(nil, `
duration: 60s
pools: {p: {core: 1, queue: %s}}
loads:
  main: {rate: 1/s, arrivals: even, do: [{submit: p, wait: forever, do: [sleep: %s]}]}
  other: {rate: 1/s, do: [%s]}`, test.queue, test.work, test.other)))
		sweep := must((&study.Study{Seeds: 2}).Sweep(t.Context(), scenario, vary(rate+"=1/s,5/s,20/s"), nil))
		tips := sweep.Tips
		if len(tips) != 1 || tips[0].Over[rate] != "20/s" || !strings.Contains(tips[0].Why, test.why) {
			t.Errorf("%+v: got %+v", test, tips)
		}
	}
}
