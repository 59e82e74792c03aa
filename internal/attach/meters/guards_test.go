package meters_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/attach/meters"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/scenarios"
)

const guardsPage = `
resilience4j_bulkhead_core_thread_pool_size{app="shop",name="pay"} 3
resilience4j_bulkhead_max_thread_pool_size{app="shop",name="pay"} 4
resilience4j_bulkhead_queue_capacity{app="shop",name="pay"} 20
resilience4j_circuitbreaker_state{app="shop",name="pay",state="open"} 1
resilience4j_circuitbreaker_state{app="shop",name="pay",state="closed"} 0
resilience4j_circuitbreaker_buffered_calls{app="shop",kind="successful",name="pay"} 9
resilience4j_circuitbreaker_buffered_calls{app="shop",kind="failed",name="pay"} 1
resilience4j_circuitbreaker_slow_calls{app="shop",kind="successful",name="pay"} 8
resilience4j_timelimiter_calls_total{app="shop",kind="timeout",name="pay"} 0
resilience4j_retry_calls_total{app="shop",kind="failed_with_retry",name="pay"} 2
resilience4j_bulkhead_max_allowed_concurrent_calls{app="shop",name="geo"} 7
resilience4j_bulkhead_available_concurrent_calls{app="shop",name="geo"} 6
resilience4j_ratelimiter_available_permissions{app="shop",name="sms"} -4
resilience4j_ratelimiter_waiting_threads{app="shop",name="sms"} 4
resilience4j_circuitbreaker_state{app="shop",name="sms",state="metrics_only"} 1`

func TestTheGuardsOfOneNameAreOneCommandWithItsFindings(t *testing.T) {
	samples, _ := meters.Parse(guardsPage)
	s := meters.Snapshot(samples)
	var got []string
	for _, c := range s.Commands {
		got = append(got, c.Name, "on "+c.Pool, string(c.Breaker))
	}
	for _, f := range findings.Of(&s) {
		got = append(got, f.Why, f.Cause)
	}
	const want = "geo|on geo|none|pay|on pay|open|sms|on |forced closed|The rate limit of sms holds 4 threads.|"
	if all := strings.Join(got, "|"); !strings.HasPrefix(all, want) || !strings.Contains(all, "of them were slow") {
		t.Errorf("got %s", all)
	}
}

func TestADraftHasTheGuardsThatTheMetricsShow(t *testing.T) {
	samples, _ := meters.Parse(guardsPage)
	s := meters.Snapshot(samples)
	draft, err := importer.FromSnapshot(&s)
	if err != nil {
		t.Fatal(err)
	}
	if scenario, err := scenarios.Parse("draft", []byte(draft)); err != nil || len(scenario.Warnings()) > 0 {
		t.Fatalf("%v:\n%s", err, draft)
	}
	words := strings.Join(strings.Fields(regexp.MustCompile(`#.*`).ReplaceAllString(draft, "")), " ")
	for _, want := range []string{
		"pools: pay: kind: bulkhead core: 3 max: 4 queue: 20 commands:",
		"geo: kind: resilience4j permits: 7 pay:",
		"pay: kind: resilience4j pool: pay retry: {} breaker: {} timeout: 1s",
		"sms: kind: resilience4j breaker: mode: closed rate_limit: limit:",
	} {
		if !strings.Contains(words, want) {
			t.Errorf("no %q in\n%s", want, draft)
		}
	}
}
