package study

import (
	"testing"
	"time"

	"github.com/pooltop/pooltop/scenarios"
)

func TestARunIsGivenUpOnlyIfItWouldMissItsGoal(t *testing.T) {
	// The pool refuses 100 of the 200 tasks.
	scenario, err := scenarios.Parse("test.yaml", []byte(`
duration: 20s
pools: {p: {core: 2, queue: 0}}
loads: {main: {rate: 10/s, arrivals: even, do: [{submit: p, do: [sleep: 350ms]}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		"pools.p.rejected<=10":         true,
		"pools.p.rejected=10":          true,
		"pools.p.peak_workers<2":       true,
		"pools.p.rejected_share<=10%":  true,
		"loads.main.failed_share<=10%": true,
		"pools.p.rejected<=100":        false,
		"pools.p.rejected=100":         false,
		"pools.p.rejected>10":          false,
		"pools.p.peak_workers<=2":      false,
		"pools.p.rejected_share<=50%":  false,
		"loads.main.p99_ms<=1":         false,
	} {
		goal, _ := ParseGoal(text)
		screening := measurement{sampleEvery: 100 * time.Millisecond, giveUpOn: []Goal{goal}}
		if got := (trial{scenario: scenario}).run(t.Context(), screening); got.givenUp != want {
			t.Errorf("%s: that the run is given up should be %v", text, want)
		}
	}
}
