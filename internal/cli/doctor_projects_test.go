package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// A projectCase is a case of testdata/projects. An empty subject stands for any subject.
type projectCase struct {
	configCase
	Command  string
	IfShown  [][3]any `json:"if_shown"`
	NoRows   []string `json:"no_rows"`
	Mentions []string
	Never    []string `json:"never_says"`
	// Optional has the IDs of warnings that may be raised, or * for any.
	Optional []string
}

func projectCases(t *testing.T) []projectCase {
	t.Helper()
	t.Chdir("../../testdata/projects")
	var all struct{ Cases []projectCase }
	data, _ := os.ReadFile("expected.json")
	if err := json.Unmarshal(data, &all); err != nil || len(all.Cases) == 0 {
		t.Fatal("no cases:", err)
	}
	return all.Cases
}

func TestTheDoctorAgreesWithTheProjectCases(t *testing.T) {
	for _, c := range projectCases(t) {
		t.Run(c.ID, func(t *testing.T) {
			args := c.paths()
			if c.Command == "import" {
				if scenario, _ := output(t, append([]string{"import"}, args...)...); len(scenario) == 0 {
					t.Error("no scenario")
				}
				return
			}
			text, _ := output(t, append([]string{"doctor", "--json"}, args...)...)
			var got diagnosis
			if err := json.Unmarshal(text, &got); err != nil {
				t.Fatal(err)
			}
			c.checkText(t, string(text))
			c.checkRows(t, got)
			c.checkFindings(t, got.Findings)
		})
	}
}

func (c projectCase) checkText(t *testing.T, text string) {
	t.Helper()
	for _, phrase := range slices.Concat(c.Mentions, c.Never) {
		if got, want := strings.Contains(text, phrase), slices.Contains(c.Mentions, phrase); got != want {
			t.Errorf("mentions %s: %v, want %v", phrase, got, want)
		}
	}
}

func (c projectCase) checkRows(t *testing.T, got diagnosis) {
	t.Helper()
	for _, want := range c.Effective {
		found := false
		for _, row := range got.Effective {
			found = found || row.Field == want.Field && reflect.DeepEqual(row.Value, want.Value) &&
				(want.Subject == "" || want.Subject == row.Subject) && (want.From == "" || want.From == row.From)
		}
		if !found {
			t.Errorf("no %+v among %+v", want, got.Effective)
		}
	}
	for _, row := range got.Effective {
		contradicts := func(want [3]any) bool {
			return want[0] == row.Subject && want[1] == row.Field && fmt.Sprint(want[2]) != fmt.Sprint(row.Value)
		}
		isBanned := func(prefix string) bool { return strings.HasPrefix(row.Subject, prefix) }
		if slices.ContainsFunc(c.IfShown, contradicts) || slices.ContainsFunc(c.NoRows, isBanned) {
			t.Errorf("wrong row: %+v", row)
		}
	}
}

func (c projectCase) checkFindings(t *testing.T, got []diagnosed) {
	t.Helper()
	for _, want := range c.Findings {
		i := slices.IndexFunc(got, want.describes)
		if i < 0 {
			t.Fatalf("no %+v among %+v", want, got)
		}
		got = slices.Delete(got, i, i+1)
	}
	for _, f := range got {
		isBanned := slices.ContainsFunc(c.MustNot, func(banned diagnosed) bool { return banned.describes(f) })
		isAllowed := f.Severity == "info" || slices.Contains(c.Optional, f.ID) || slices.Contains(c.Optional, "*")
		if isBanned || !isAllowed {
			t.Errorf("false alarm: %+v", f)
		}
	}
}

// describes reports whether a finding has the ID, the data and, if one is given, the subject of d.
func (d diagnosed) describes(f diagnosed) bool {
	for name, value := range d.Data {
		if !reflect.DeepEqual(f.Data[name], value) {
			return false
		}
	}
	return f.ID == d.ID && (d.Subject == "" || d.Subject == f.Subject)
}
