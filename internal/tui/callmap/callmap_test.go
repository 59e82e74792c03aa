package callmap_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/runtest"
	"github.com/pooltop/pooltop/internal/tui/callmap"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/series"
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

// A watched is a map and all that it draws from.
type watched struct {
	callmap.Map
	history  series.Set
	snapshot *watch.Snapshot
}

func (w *watched) add(events []watch.Event, s *watch.Snapshot) {
	w.Add(events, false, s)
	w.history.Add(events, false, s, s.Pools)
	w.snapshot = s
}

func (w *watched) draw(width, height int) string {
	lines := canvastest.Lines(width, height, func(a canvas.Area) { w.Draw(a, w.snapshot, &w.history) })
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

func (w *watched) path(width int) string {
	return canvastest.Lines(500, 1, func(a canvas.Area) { a.Print(0, w.SickPath(w.snapshot, &w.history, width)...) })[0]
}

func (w *watched) blame(kind watch.SubjectKind, name string) {
	w.snapshot.Findings = []watch.Finding{{Chain: []watch.Subject{{Kind: kind, Name: name}}}}
}

func sickShop(t *testing.T) *watched {
	t.Helper()
	w := &watched{}
	w.add(runtest.Start(t, shop).Until(5 * time.Second))
	w.blame(watch.BackendSubject, "db")
	return w
}

func matches(t *testing.T, got string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(got) {
			t.Errorf("no match for %s in\n%s", pattern, got)
		}
	}
}

func TestANarrowMapListsWhoCallsWhom(t *testing.T) {
	matches(t, sickShop(t).draw(78, 20), `\A>users +load +[\d.]+/s 100% fail.*
 └ gateway +pool .* \d+/50.*
   ├ orders +command .*timeout 1s
   │ └ bulkhead +pool .*
   │   └ svc +pool +▦+ 6/6 \+\d+ +6 orphaned
   │     └ hikari +pool .* 2/2 \+4.*
   │       └ db +backend +700ms ◀ cause +2 reading
   └ fanout +pool .* 0/4
     └ price +backend +50ms\z`)
}

func TestAWideMapHasBoxesAndMarksTheCause(t *testing.T) {
	matches(t, sickShop(t).draw(118, 12),
		`╭>users .*╭ gateway .*╭ orders .*╭ bulkhead .*╭ svc .*╭ hikari .*╭ db `,
		`│─┬▶│.*│──▶│ 700ms +│$`,
		`─ cause ╯$`,
		`^ ?│ 100% fail +│`,
		` ╰▶│ 0/4 +│──▶│ 50ms +│$`,
	)
}

func TestTheSickPathLeadsToTheCauseAtAnyWidth(t *testing.T) {
	w := sickShop(t)
	matches(t, w.path(200), `^users .* ▶ gateway .* ▶ orders ▶ bulkhead .* ▶ svc ▦▦▦▦ 6/6 .* ▶ hikari .* ▶ db 700ms`)
	for width := 45; width < 200; width++ {
		line := w.path(width)
		matches(t, line, `^users .*db 700ms ◀ cause$`)
		if got := utf8.RuneCountInString(line); got > width {
			t.Fatalf("%d cells in a width of %d: %s", got, width, line)
		}
	}
	w.blame(watch.WorkerSubject, "fanout")
	matches(t, w.path(200), `gateway .* ▶ fanout .* ◀ cause ▶ price`)
}

func TestWorkThatBeganUnseenAddsNoArrow(t *testing.T) {
	run := runtest.Start(t, shop)
	run.Until(3050 * time.Millisecond)
	var w watched
	w.add(run.Until(6 * time.Second))
	matches(t, w.draw(60, 20), `\A>users .*\n └ gateway `)
}

func TestABackendThatHasTurnedSlowHasALowerBoundBeforeItAnswers(t *testing.T) {
	var w watched
	w.add(runtest.Start(t, `
backends: {db: {latency: 10ms}}
loads: {main: {at: [0s, 2s, 4s], do: [http: db]}}
changes: [{at: 1s, set: {backends.db.latency: 1m}}]`).Until(5 * time.Second))
	matches(t, w.path(80), `▶ db ≥2s$`)
}

func TestAPoolThatCallsItselfIsListedOnceMore(t *testing.T) {
	var w watched
	w.add(runtest.Start(t, `
pools: {p: {core: 2}}
loads: {main: {at: [0s], do: [{submit: p, do: [{submit: p, do: [sleep: 2s]}]}]}}`).Until(time.Second))
	matches(t, w.draw(40, 9), `\A>main .*\n └ p .*\n   └ p .*↑ as`)
}

func TestMadeUpNamesDoNotGrowTheMapForEver(t *testing.T) {
	var events []watch.Event
	for i := range 5000 {
		events = append(events, watch.Event{Kind: watch.Sent, Target: fmt.Sprint("backend-", i)})
	}
	var w watched
	w.add(events, &watch.Snapshot{})
	w.Move(5000)
	if got := w.Selected(w.snapshot, &w.history).Name; got != "backend-499" {
		t.Errorf("the last node is %s", got)
	}
}

func TestAnyAreaCanBeDrawnIn(t *testing.T) {
	w := sickShop(t)
	for size := range 30 {
		if got := w.draw(4*size, size); size > 2 && !strings.Contains(got, "us") {
			t.Errorf("at size %d the load is missing:\n%s", size, got)
		}
	}
}
