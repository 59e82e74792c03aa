package trace_test

import (
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/dev/runtest"
	"github.com/pooltop/pooltop/internal/tui/trace"
)

func TestTheCallsOfAFanOutAreSiblings(t *testing.T) {
	events, s := runtest.Start(t, `
backends: {a: {latency: 1s}, b: {latency: 2s}}
pools: {front: {}, p: {core: 2}}
commands: {c: {pool: p, timeout: 5s}}
loads:
  l:
    at: 0s
    do: [{submit: front, wait: 5s, do: [parallel: [{submit: p, do: [http: b]}, {command: c, do: [http: a]}]]}]
`).Until(time.Minute)
	var log trace.Log
	log.Add(events, false)
	matches(t, draw(open(t, &log, events, 1), s.At),
		`^   ├ submit p +ok +2s`, `^   │ └ read b`, `^   └ command c +ok +1s`, `^     └ read a`)
}
