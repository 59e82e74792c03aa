package timeline_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/runtest"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/filter"
	"github.com/pooltop/pooltop/internal/tui/timeline"
)

// played returns the timeline of a scenario that is looked at only at the instants.
func played(t *testing.T, yaml string, instants ...time.Duration) string {
	t.Helper()
	var tl timeline.Timeline
	run := runtest.Start(t, yaml)
	for _, instant := range instants {
		events, s := run.Until(instant)
		tl.Add(events, false, s)
		tl.Show(s, filter.Filter{})
	}
	return draw(&tl, 20)
}

func draw(tl *timeline.Timeline, height int) string {
	return strings.Join(canvastest.Lines(110, height, func(a canvas.Area) { tl.Draw(a, true) }), "\n")
}

func matches(t *testing.T, got string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(got) {
			t.Errorf("no match for %s in\n%s", pattern, got)
		}
	}
}

func TestLanesShowTheirPoint(t *testing.T) {
	for name, test := range map[string]struct {
		yaml string
		at   []time.Duration
		want []string
	}{
		"work, a short wait and a long wait differ": {`
backends: {quick: {latency: 400ms}, slow: {latency: 2s}}
pools: {p: {core: 1}}
loads: {main: {at: [0s], do: [{submit: p, do: [sleep: 1s, http: quick, sleep: 1s, http: slow, sleep: 9s]}]}}`,
			[]time.Duration{5 * time.Second}, []string{`p-thread-1 .* ▇+▂+▇+▂+▄+▇+│`}},
		"a queue is a sparkline with its peak": {`
pools: {p: {core: 1}}
loads: {main: {at: [0s], count: 25, do: [{submit: p, do: [sleep: 200ms]}]}}`,
			[]time.Duration{3 * time.Second}, []string{`p +queue \d+, peak 24 +▇+▆+▅+▄+│`}},
		"a wrong tenant is marked in the bar": {`
pools: {p: {context: inherit}}
loads: {main: {at: [0s, 3s], tenant: [acme, globex], do: [{submit: p, do: [sleep: 2s]}]}}`,
			[]time.Duration{4900 * time.Millisecond}, []string{` acme▇+·+≠acme▇+`}},
		"a process has its user": {`
pools: {default: {kind: process, max: 1}}
processes: {export: {do: [sleep: 5s]}}
loads: {main: {at: [0s], user: ann, do: [start: export]}}`,
			[]time.Duration{4 * time.Second}, []string{` ann export▇+│`}},
		"a thread that no snapshot had keeps its lane": {`
pools: {p: {kind: per-task}}
loads: {main: {at: [0s], do: [{submit: p, do: [sleep: 1s]}, sleep: 9s]}}`,
			[]time.Duration{3 * time.Second, 5 * time.Second}, []string{` ended +▇+ +│`}},
		"a loader's threads keep their lanes": {`
loaders: {l: {items: 200, page: 100, read: 200ms, chunk: 100, consumers: 1, do: [sleep: 1s]}}
loads: {main: {at: [0s], do: [populate: l, sleep: 9s]}}`,
			[]time.Duration{300 * time.Millisecond, time.Second, 5 * time.Second}, []string{`l-consumer-1 +ended .*▇`}},
		"a loader's time between distant snapshots is unseen": {`
loaders: {l: {items: 400, page: 100, read: 200ms, chunk: 100, consumers: 1, do: [sleep: 1s]}}
loads: {main: {at: [0s], do: [populate: l, sleep: 9s]}}`,
			[]time.Duration{time.Second, 8 * time.Second}, []string{`l-consumer-1 +ended +·?▇+\?{12,} +│`}},
		"a loader's read has no timeout": {`
loaders: {l: {items: 200, page: 100, read: 1s, do: [sleep: 1s]}}
loads: {main: {at: [0s], do: [populate: l]}}`,
			[]time.Duration{500 * time.Millisecond}, []string{`l-reader +reading .*┤ until 1.0s$`}},
		"a backend's read has": {`
backends: {db: {latency: 9s, read_timeout: 2s}}
pools: {p: {core: 1}}
loads: {main: {at: [0s], do: [{submit: p, do: [http: db]}]}}`,
			[]time.Duration{time.Second}, []string{`┤ read timeout at 2.0s$`}},
		"a slot that an orphan held stays orphaned in the past": {`
backends: {db: {latency: 3s}}
pools: {p: {kind: hystrix}, slots: {kind: borrow, max: 1}}
commands: {c: {pool: p, timeout: 1s}}
loads: {main: {at: [0s], do: [{command: c, do: [{borrow: slots, do: [http: db]}], fallback: []}, sleep: 9s]}}`,
			[]time.Duration{4 * time.Second}, []string{`slots-\S+ +idle .* ▂+▄+▦+·+│`}},
	} {
		t.Run(name, func(t *testing.T) { matches(t, played(t, test.yaml, test.at...), test.want...) })
	}
}

func TestARemoteProcessIsDrawnOnItsHostsLane(t *testing.T) {
	events := call(watch.Success, 4*time.Second)
	s := poolAt(5*time.Second, worker(1))
	s.Pools[0].Kind = watch.ProcessKind
	s.ProcessPools = []watch.ProcessPool{{Name: "p", Host: "far:80"}}
	s.Processes = []watch.Process{{Call: 1, User: "ann", Name: "job"}}
	events = slices.DeleteFunc(events, func(e watch.Event) bool { return e.Kind == watch.Orphaned })
	matches(t, show(new(timeline.Timeline), s, events...), `┌ w1 .* ─+• +│\n └ on the host +far:80 +ann job▇+·+│`)
}

func TestASampledLaneShowsHowLongAThreadHasBeenInOnePlace(t *testing.T) {
	s := poolAt(20*time.Second, watch.Thread{ThreadRef: worker(1).ThreadRef, State: watch.Running})
	s.Capabilities = &watch.Capabilities{Stacks: true}
	seen := func(at time.Duration) watch.Event {
		running := &watch.Sighting{State: watch.Running}
		return watch.Event{At: at, Kind: watch.Sighted, Worker: worker(1).ThreadRef, Sighting: running}
	}
	var tl timeline.Timeline
	tl.Add([]watch.Event{seen(0), seen(4 * time.Second)}, false, s)
	tl.Show(s, filter.Filter{})
	matches(t, draw(&tl, 5), ` ▇+▄+▇+▄+■+$`)
}

func TestACrowdedTimelineShowsTheSelectedPoolAlone(t *testing.T) {
	s := &watch.Snapshot{Pools: []watch.Pool{
		{Name: "front", Workers: []watch.Thread{worker(1), worker(2), worker(3), worker(4)}},
		{Name: "middle", Workers: []watch.Thread{worker(5), worker(6)}},
		{Name: "back", Workers: []watch.Thread{worker(7)}},
	}}
	var tl timeline.Timeline
	tl.Add(nil, false, s)
	tl.Prefer("middle")
	tl.Show(s, filter.Filter{})
	matches(t, draw(&tl, 30), `front`, `middle`, `back`)
	matches(t, draw(&tl, 8), `\A.*THREAD  .*\n +middle .*\n ┌.*\n>└ w5 .*\n ┌.*\n └ w6 .*\n*\z`)

	matches(t, draw(&tl, 30), `front`, `back`)

	tl.SelectPool("back")
	tl.Show(s, filter.Filter{})
	matches(t, draw(&tl, 8), `\A.*\n> +back `)
	tl.Release()
	tl.Show(s, filter.Filter{})
	if got := tl.Pool().Name; got != "middle" {
		t.Errorf("%s is selected after the user has let go", got)
	}
}

func TestAGaplessHistoryLeavesNothingUnseen(t *testing.T) {
	var tl timeline.Timeline
	tl.Gapless = true
	for at, state := range []watch.State{watch.Running, watch.Waiting} {
		since := time.Duration(at) * 3 * time.Second
		thread := watch.Thread{ThreadRef: worker(1).ThreadRef, State: state, Since: since}
		s := &watch.Snapshot{At: since, Loaders: []watch.Loader{{Name: "l", Threads: []watch.Thread{thread}}}}
		tl.Add(nil, false, s)
		tl.Show(s, filter.Filter{})
	}
	matches(t, draw(&tl, 5), ` w1 .* ▇{12,}▂│`)
}
