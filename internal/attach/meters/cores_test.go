package meters_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/attach/meters"
	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/scenarios"
)

func TestADraftHasTheCoresThatAPageGives(t *testing.T) {
	for line, want := range map[string]string{
		`system_cpu_count{application="a"} 4.0`: "4",
		"go_sched_gomaxprocs_threads 2":         "2",
		"pooltop_cpu_cores 0.5":                 "0.5",
		"system_cpu_count NaN":                  "",
		"system_cpu_count 1e300":                "",
		"":                                      "",
	} {
		samples, err := meters.Parse("executor_active_threads{name=\"a\"} 2\n" + line)
		if err != nil {
			t.Fatal(err)
		}
		draft, err := importer.FromSnapshot(new(meters.Snapshot(samples)))
		if _, invalid := scenarios.Parse("draft", []byte(draft)); err != nil || invalid != nil {
			t.Fatal(err, invalid)
		}
		_, rest, _ := strings.Cut(draft, "\ncores: ")
		if got, _, _ := strings.Cut(rest, " "); got != want {
			t.Errorf("%s gives the cores %q, want %q", line, got, want)
		}
	}
}

func TestCoresAloneAreNoPool(t *testing.T) {
	if _, err := meters.Parse("system_cpu_count 4\n"); !errors.Is(err, meters.ErrNone) {
		t.Errorf("got %v, want ErrNone", err)
	}
}
