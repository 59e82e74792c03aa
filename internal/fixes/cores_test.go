package fixes_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/fixes"
)

func TestTheFixesOfAServiceOfToday(t *testing.T) {
	const blackHole = `
backends: {b: {connect: forever, connect_timeout: 30s}}
pools: {p: {}}
loads: {l: {at: 0s, do: [{submit: p, wait: 1s, do: [http: b]}]}}`
	for scenario, want := range map[string][]string{
		"cpu-limit":      {"cores 2 → 4", "render.core 40 → 4"},
		"fan-out":        {"shared.core 8 → 16"},
		"deadline":       {"budget.deadline forever → 1s"},
		"scheduled-jobs": {"scheduling.core 1 → 2"},
		blackHole:        {"b.connect_timeout 30s → 900ms"},
	} {
		var got []string
		for _, fix := range fixes.Report(t.Context(), runTo(t, scenario, end)).Findings[0].Fixes {
			got = append(got, fix.Summary)
		}
		if !slices.Equal(got[:min(len(got), len(want))], want) {
			t.Errorf("%s has the fixes %q, want first %q", scenario, got, want)
		}
	}
}

// More workers would turn fewer callers away here, by keeping them all waiting.
func TestNothingAdvisesMoreWorkersWhereCoresAreTheLimit(t *testing.T) {
	const pod = `
cores: 1
duration: 5s
pools:
  front: {core: 10, queue: 5}
  back: {core: 2, max: 20}
  slots: {kind: borrow, max: 1}
loads:
  l: {rate: 15/s, do: [{submit: front, wait: forever, do: [{submit: back, wait: forever, do: [%s]}]}]}`
	for _, steps := range []string{"cpu: 100ms", "{borrow: slots, do: [cpu: 100ms]}"} {
		report := fixes.Report(t.Context(), runTo(t, fmt.Sprintf(pod, steps), end))
		for _, f := range report.Findings {
			grows := func(fix watch.TriedFix) bool {
				return strings.Contains(fix.Summary, ".core") || strings.Contains(fix.Summary, ".max ")
			}
			saysSo := strings.Contains(f.Fix, "Raise") || strings.Contains(f.Fix, "capacity")
			if saysSo || slices.ContainsFunc(f.Fixes, grows) {
				t.Errorf("%s: %+v", steps, f)
			}
		}
		namesCores := func(f watch.Finding) bool { return f.ID == "cpu-bound" && strings.Contains(f.Fix, "cores") }
		if !slices.ContainsFunc(report.Findings, namesCores) {
			t.Errorf("%s: no finding advises more cores: %+v", steps, report.Findings)
		}
	}
}

func TestNothingAdvisesMorePermitsWhereCoresAreTheLimit(t *testing.T) {
	f := fixes.Report(t.Context(), runTo(t, `
cores: 1
duration: 5s
commands: {c: {kind: resilience4j, permits: 2}}
loads: {l: {rate: 15/s, arrivals: even, do: [{command: c, do: [cpu: 100ms]}]}}`, end)).Findings
	if advice := fmt.Sprint(f[len(f)-1].Fix, f[len(f)-1].Fixes); strings.Contains(advice, "permits") ||
		!strings.Contains(advice, "cores 1 → 2") {
		t.Errorf("the findings are %+v", f)
	}
}
