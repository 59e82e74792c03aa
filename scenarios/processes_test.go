package scenarios_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/scenarios"
)

func TestAProcessOnAHostHasItsInitializersTenantAndEntries(t *testing.T) {
	s := parse(t, `
backends: {b: {errors: 100%, latency: {min: 1ms, max: 2ms}}}
pools:
  default: {kind: process, max: 3, host: local}
  inner: {kind: hystrix}
commands: {c: {pool: inner, timeout: 1m, breaker: {volume: 5}}}
loaders: {l: {items: 3, do: [db: 1ms]}}
initializers: {backend: [db: 1ms]}
processes:
  all: {environment: backend, do: [populate: l, {command: c, do: [http: b], fallback: [{id: last, fail: "null"}]}]}
  endless: {auto_cancel: true, do: [sleep: forever]}
loads:
  known: {at: 0s, tenant: "a: 'b'", do: [start: all]}
  unknown: {at: 0s, do: [start: all]}
  leaver: {at: 0s, user: u, do: [start: endless, sleep: 300ms, leave: u]}
expect:
  calls.0.why: "b: 500 Internal Server Error; fallback failed: null"
  ended_by: done
  pools.default.failed: 3`)
	check(t, s, virtual)

	slowtest.Skip(t) // the leaver's process must reach the host within its sleep
	got := map[string]string{}
	for _, call := range finish(t, start(t, s, scenarios.Options{})).Calls {
		got[call.Load] = call.Why
	}
	want := map[string]string{
		"known":   "b: 500 Internal Server Error; fallback failed: null",
		"unknown": "no tenant active",
		"leaver":  "interrupted",
	}
	if !maps.Equal(got, want) {
		t.Errorf("on the host the processes ended with %q", got)
	}
}

func TestAHostRefusesADefinitionThatWouldReachBeyondIt(t *testing.T) {
	const request = "loads: {process: {at: 0s, do: []}}\n"
	if _, err := scenarios.DecodeProcess(request); err != nil {
		t.Fatal(err)
	}
	for definition, want := range map[string]string{
		request + "backends: {b: {url: 'http://localhost'}}":    "url cannot be used",
		request + "loaders: {l: {file: ids.txt}}":               "file cannot be used",
		request + "pools: {p: {kind: process, host: local}}":    "host cannot be used",
		request + "changes: [{at: 0s, fire: process}]":          "a definition is one request",
		"loads: {process: {rate: 9/s, do: []}}":                 "a definition is one request",
		"loads: {process: {at: 0s, do: [slep: 1s]}}":            `there is no step "slep"`,
		"loads: {process: {at: 0s, do: [leave: someone else]}}": "leave cannot be used",
	} {
		if _, err := scenarios.DecodeProcess(definition); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n gives %v, want %s", definition, err, want)
		}
	}
}

func TestATaskThatFailsOnTheLocalHostIsInTheRunsLog(t *testing.T) {
	run := start(t, parse(t, `
pools:
  default: {kind: process, host: local}
  inner: {}
processes: {job: {do: [{submit: inner, do: [fail: lost]}]}}
loads: {l: {at: 0s, do: [start: job]}}`), scenarios.Options{})
	warnings := run.Subscribe(10, watch.Warned)
	finish(t, run)

	events, _ := warnings.Read()
	const want = `on the local host: msg="task failed" pool=inner worker=inner-thread-1 error=lost`
	if len(events) != 1 || events[0].Text != want {
		t.Errorf("the warnings are %+v, want %s", events, want)
	}
}
