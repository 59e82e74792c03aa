package trace_test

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
	"github.com/pooltop/pooltop/internal/tui/trace"
)

const shop = `
duration: 10s
backends: {db: {latency: 700ms}, price: {latency: 50ms}}
pools:
  gateway: {kind: tomcat, max: 50}
  bulkhead: {core: 20, queue: 20}
  svc: {kind: tomcat, core: 6, max: 6}
  hikari: {kind: borrow, max: 2, max_wait: 30s}
  fanout: {core: 4}
commands: {orders: {pool: bulkhead, timeout: 1s, breaker: {mode: disabled}}}
loads:
  users:
    rate: 10/s
    arrivals: even
    do:
      - submit: gateway
        wait: 5s
        do:
          - retry: 2
            backoff: 100ms
            do: [{command: orders, do: [{submit: svc, wait: 10s, do: [{borrow: hikari, do: [http: db]}]}]}]
          - {submit: fanout, wait: 2s, do: [http: price]}
`

func draw(w *trace.Waterfall, now time.Duration) string {
	return strings.Join(canvastest.Lines(110, 20, func(a canvas.Area) { w.Draw(a, now) }), "\n")
}

func matches(t *testing.T, got string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(got) {
			t.Errorf("no match for %s in\n%s", pattern, got)
		}
	}
}

// open returns the waterfall of a load's request.
func open(t *testing.T, log *trace.Log, events []watch.Event, request int64) *trace.Waterfall {
	t.Helper()
	i := slices.IndexFunc(events, func(e watch.Event) bool { return e.Call != 0 && e.Origin.Request == request })
	return trace.NewWaterfall(log.OfCall(events[i].Call), events[i].Call)
}

func TestAWaterfallHasARequestsWholeTree(t *testing.T) {
	var log trace.Log
	events, s := runtest.Start(t, shop).Until(20 * time.Second)
	log.Add(events, false)
	w := open(t, &log, events, 9)
	matches(t, draw(w, s.At), `Failed after 2.1s. Its work ran on for \S+ after it left.`, `^ request +2.1s +─+x
>└ submit gateway +failure +2.1s +▇+x
   ├ command orders +timeout .*x.*
   │ └ submit svc .*┄.*▦.*
   │   └ borrow hikari +too late .*┄.*▦.*
   │     └ read db +too late +700ms .*▦.*
   ├ retry: attempt 2 +↻ +│
   └ command orders +timeout .*x
     └ submit svc .*
       └ borrow hikari .*
         └ read db .* │ +▦+$`)
	w.Move(3)
	matches(t, draw(w, s.At), `^ #\d+ waited \S+ then held hikari-\S+ for 700ms, 700ms of that for nobody`)
	if got := w.Title(); got != "Request 9 of users" {
		t.Errorf("the title is %q", got)
	}
}

func TestAWaterfallGrowsWithItsRequest(t *testing.T) {
	var log trace.Log
	run := runtest.Start(t, shop)
	events, s := run.Until(300 * time.Millisecond)
	log.Add(events, false)
	w := open(t, &log, events, 1)
	matches(t, draw(w, s.At), `Waiting for 300ms so far`, `read db +under way`)
	events, s = run.Until(time.Second)
	log.Add(events, false)
	matches(t, draw(w, s.At), `Answered after 750ms.$`, `read db +ok +700ms +▂+▄+`, `^     └ read price +ok`)
}

func TestAFallbacksStepsAreNotOrphans(t *testing.T) {
	var log trace.Log
	events, s := runtest.Start(t, `
backends: {db: {latency: 3s}, cache: {latency: 400ms}}
pools: {p: {kind: hystrix}}
commands: {c: {pool: p, timeout: 1s}}
loads: {main: {at: [0s], do: [{command: c, do: [http: db], fallback: [http: cache]}]}}`).Until(time.Minute)
	log.Add(events, false)
	matches(t, draw(open(t, &log, events, 1), s.At),
		`A fallback answered after 1.4s. Its work ran on for 1.6s`,
		`command c +fallback +3s +▇+▞+▼▦+`,
		`read cache +ok +400ms +▂+│`,
	)
}

func TestSkippedEventsLeaveNoRequestUnderWay(t *testing.T) {
	var log trace.Log
	events, _ := runtest.Start(t, shop).Until(300 * time.Millisecond)
	log.Add(events, true)
	matches(t, draw(open(t, &log, events, 1), time.Hour), `Its end was not seen.*skipped`, `read db +unknown +0s`)
}

func TestOldRequestsAreForgottenButNotOpenOnes(t *testing.T) {
	const calls = 30_000
	var log trace.Log
	log.Add([]watch.Event{{Kind: watch.Called, Call: 1}}, false)
	for id := int64(2); id <= calls; id++ {
		log.Add([]watch.Event{{Kind: watch.Called, Call: id}, {Kind: watch.Returned, Call: id}}, false)
	}
	for id, want := range map[int64]bool{1: true, 2: false, calls: true} {
		if kept := log.OfCall(id) != nil; kept != want {
			t.Errorf("for call %d kept is %v", id, kept)
		}
	}
}

func TestAHugeRequestSaysWhatIsLeftOut(t *testing.T) {
	var log trace.Log
	for id := range int64(600) {
		log.Add([]watch.Event{{Kind: watch.Called, Call: id + 1, Origin: watch.Origin{Load: "l", Request: 1}}}, false)
	}
	w := trace.NewWaterfall(log.OfCall(1), 1)
	matches(t, draw(w, time.Second), `Later steps left out: 100`)
	for size := range 12 {
		canvastest.Lines(4*size, size, func(a canvas.Area) { w.Draw(a, time.Second) })
	}
}

func TestEachAttemptOfACallHasALineOfItsOwn(t *testing.T) {
	var log trace.Log
	events, s := runtest.Start(t, `
backends: {db: {latency: 5s}}
pools: {p: {kind: bulkhead, core: 2, max: 2, queue: 0}}
commands: {c: {kind: resilience4j, pool: p, timeout: 1s, retry: {}}}
loads: {l: {at: 0s, do: [{command: c, do: [http: db], fallback: []}]}}`).Until(time.Minute)
	log.Add(events, false)
	matches(t, draw(open(t, &log, events, 1), s.At), `A fallback answered after 3s. Its work ran on for 3.5s`, `
>├ command c +timeout +5s .*x▦.*
 │ └ read db +too late +5s .*
 ├ attempt 2 of c +timeout +5s .*x▦.*
 │ └ read db +too late +5s .*
 └ attempt 3 of c +fallback +0s +▼`)
}
