package doctor_test

import (
	"slices"
	"testing"

	"github.com/pooltop/pooltop/internal/doctor"
	"github.com/pooltop/pooltop/internal/findings"
)

func idsFound(t *testing.T, scenario string, ignore ...findings.ID) []findings.ID {
	t.Helper()
	report, err := (&doctor.Doctor{Ignore: ignore}).Examine(t.Context(), []string{scenario})
	if err != nil {
		t.Fatal(err)
	}
	var ids []findings.ID
	for _, f := range report.Findings {
		ids = append(ids, f.ID)
	}
	return ids
}

func TestIgnoringADefectLeavesItOutUnderEitherID(t *testing.T) {
	for _, test := range []struct {
		scenario      string
		ignore, found findings.ID
	}{
		{"max-never-reached", findings.MaxNeverReached, findings.MaxUnreachable},
		{"max-never-reached", findings.MaxUnreachable, findings.MaxUnreachable},
		{"hystrix-timeout", findings.OrphanWindow, findings.Orphans},
	} {
		if got := idsFound(t, test.scenario, findings.Leak); !slices.Equal(got, []findings.ID{test.found}) {
			t.Errorf("%s has %q, want %s", test.scenario, got, test.found)
		}
		if got := idsFound(t, test.scenario, test.ignore); len(got) > 0 {
			t.Errorf("%s without %s still has %q", test.scenario, test.ignore, got)
		}
	}
}

func TestAMissingPoolIsReportedOnce(t *testing.T) {
	if got := idsFound(t, "spring-async", findings.UnknownPool, findings.MaxUnreachable); len(got) > 0 {
		t.Errorf("it still has %q", got)
	}
}

func TestAScenarioThatIsCutShortIsNotHealthy(t *testing.T) {
	doctor.LimitEvents(t, 3)
	if got := idsFound(t, "orphan-pileup"); !slices.Equal(got, []findings.ID{findings.PartlyChecked}) {
		t.Errorf("got %q", got)
	}
}
