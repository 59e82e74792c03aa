package doctor_test

import (
	"slices"
	"testing"

	"github.com/pooltop/pooltop/internal/doctor"
)

func idsFound(t *testing.T, scenario string, ignore ...findings.ID) []string {
	t.Helper()
	report, err := (&doctor.Doctor{Ignore: ignore}).Examine(t.Context(), []string{scenario})
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, f := range report.Findings {
		ids = append(ids, f.ID)
	}
	return ids
}

func TestIgnoringADefectLeavesItOutUnderEitherID(t *testing.T) {
	for _, test := range []struct{ scenario, ignore, found string }{
		{"max-never-reached", "max-never-reached", "max-unreachable"},
		{"max-never-reached", "max-unreachable", "max-unreachable"},
		{"hystrix-timeout", "orphan-window", "orphans"},
	} {
		if got := idsFound(t, test.scenario, "leak"); !slices.Equal(got, []string{test.found}) {
			t.Errorf("%s has %q, want %s", test.scenario, got, test.found)
		}
		if got := idsFound(t, test.scenario, test.ignore); len(got) > 0 {
			t.Errorf("%s without %s still has %q", test.scenario, test.ignore, got)
		}
	}
}

func TestAMissingPoolIsReportedOnce(t *testing.T) {
	if got := idsFound(t, "spring-async", "unknown-pool", "max-unreachable"); len(got) > 0 {
		t.Errorf("it still has %q", got)
	}
}

func TestAScenarioThatIsCutShortIsNotHealthy(t *testing.T) {
	doctor.LimitEvents(t, 3)
	if got := idsFound(t, "orphan-pileup"); !slices.Equal(got, []string{findings.PartlyChecked}) {
		t.Errorf("got %q", got)
	}
}
