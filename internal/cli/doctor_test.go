package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/cli"
)

type diagnosis struct {
	Effective []struct {
		App, Subject, Field, From string
		Value                     any
	}
	Findings []diagnosed
}

type diagnosed struct {
	ID, Severity, Subject, At, Show string
	Data                            map[string]any
}

type configCase struct {
	diagnosis
	ID              string
	Files, Profiles []string
	Assume          struct {
		Stack   string
		CPUs    int
		Latency int `json:"latency_ms"`
	}
	MustNot []diagnosed `json:"must_not"`
}

func (c configCase) args() []string {
	latency := fmt.Sprint(c.Assume.Latency, "ms")
	args := append([]string{"doctor", "--json", "--stack", c.Assume.Stack, "--latency", latency}, c.Files...)
	if c.Assume.CPUs > 0 {
		args = append(args, "--cpus", fmt.Sprint(c.Assume.CPUs))
	}
	for _, profile := range c.Profiles {
		args = append(args, "--profile", profile)
	}
	return args
}

// paths returns the case's files, with its stack if it names one.
func (c configCase) paths() []string {
	if c.Assume.Stack == "" {
		return c.Files
	}
	return append([]string{"--stack", c.Assume.Stack}, c.Files...)
}

func configCases(t *testing.T) []configCase {
	t.Helper()
	t.Chdir("../../testdata/configs")
	var all struct{ Cases []configCase }
	data, _ := os.ReadFile("expected.json")
	if err := json.Unmarshal(data, &all); err != nil || len(all.Cases) == 0 {
		t.Fatal("no cases:", err)
	}
	return all.Cases
}

func output(t *testing.T, args ...string) (stdout []byte, code int) {
	t.Helper()
	var out, errOut bytes.Buffer
	code = cli.Main(args, &out, &errOut)
	if code == 2 {
		t.Fatalf("pooltop %v: %s", args, &errOut)
	}
	return out.Bytes(), code
}

func decoded[T any](t *testing.T, args ...string) (result T, code int) {
	t.Helper()
	data, code := output(t, args...)
	if err := json.Unmarshal(data, &result); err != nil {
		t.Fatal(err)
	}
	return result, code
}

func TestTheDoctorAgreesWithTheConfigurationCases(t *testing.T) {
	for _, c := range configCases(t) {
		t.Run(c.ID, func(t *testing.T) {
			got, code := decoded[diagnosis](t, c.args()...)
			rows := map[string]string{}
			for _, row := range got.Effective {
				rows[row.Subject+" "+row.Field] = fmt.Sprint(row.Value, " from ", row.From)
			}
			for _, want := range c.Effective {
				name, row := want.Subject+" "+want.Field, fmt.Sprint(want.Value, " from ", want.From)
				if rows[name] != row {
					t.Errorf("%s is %s, want %s", name, rows[name], row)
				}
			}
			wantCode := 0
			for _, want := range c.Findings {
				i := slices.IndexFunc(got.Findings, func(f diagnosed) bool {
					for name, value := range want.Data {
						if !reflect.DeepEqual(f.Data[name], value) {
							return false
						}
					}
					sameFinding := f.ID == want.ID && f.Subject == want.Subject
					return sameFinding && f.Severity == want.Severity && f.At == want.At
				})
				if i < 0 {
					t.Fatalf("no %+v among %+v", want, got.Findings)
				}
				got.Findings = slices.Delete(got.Findings, i, i+1)
				if want.Severity != "info" {
					wantCode = 1
				}
			}
			for _, f := range got.Findings {
				banned := func(m diagnosed) bool { return m.ID == f.ID && (m.Subject == "" || m.Subject == f.Subject) }
				if f.Severity != "info" || slices.ContainsFunc(c.MustNot, banned) {
					t.Errorf("false alarm: %+v", f)
				}
			}
			if code != wantCode {
				t.Errorf("exit %d, want %d", code, wantCode)
			}
		})
	}
}

// eachCase calls check with the doctor's arguments for each configuration case and each project case, in its folder.
func eachCase(t *testing.T, check func(t *testing.T, c configCase, args []string)) {
	t.Helper()
	t.Run("configs", func(t *testing.T) {
		for _, c := range configCases(t) {
			check(t, c, c.args())
		}
	})
	t.Run("projects", func(t *testing.T) {
		for _, c := range projectCases(t) {
			check(t, c.configCase, append([]string{"doctor", "--json"}, c.paths()...))
		}
	})
}

func TestEachFindingsCommandShowsIt(t *testing.T) {
	live := map[string][]string{
		"orphan-window":                {"orphans"},
		"retry-stacks-orphans":         {"orphans"},
		"retry-exceeds-timeout":        {"orphans"},
		"no-read-timeout":              {"orphans", "stuck"},
		"unbounded-queue":              {"queue-growing"},
		"max-never-reached":            {"max-unreachable", "saturated"},
		"queue-threshold-shadows-size": {"saturated"},
		"queue-wait-exceeds-timeout":   {"queue-wait-exceeds-timeout"},
		"silent-discard":               {"saturated"},
		"pool-exceeds-connections":     {"bottleneck"},
	}
	file, shown := filepath.Join(t.TempDir(), "shown.yaml"), map[string]bool{}
	eachCase(t, func(t *testing.T, c configCase, args []string) {
		t.Helper()
		got, _ := decoded[diagnosis](t, args...)
		for _, f := range got.Findings {
			command, _, found := strings.Cut(f.Show, " > ")
			if !found {
				continue
			}
			scenario, _ := output(t, strings.Fields(command)[1:]...)
			if err := os.WriteFile(file, scenario, 0o600); err != nil {
				t.Fatal(err)
			}
			report, _ := decoded[diagnosis](t, "run", file, "--clock", "virtual", "--json", "--duration", "20s")
			shown[f.ID] = true
			showsIt := func(l diagnosed) bool { return slices.Contains(live[f.ID], l.ID) }
			if !slices.ContainsFunc(report.Findings, showsIt) {
				t.Errorf("%s: %s shows %+v, and not %s", c.ID, command, report.Findings, f.ID)
			}
		}
	})
	if len(shown) != len(live) {
		t.Errorf("only these were shown: %v", shown)
	}
}

func TestEveryCaseIsImportedAsAScenarioThatRunsWithNoWarning(t *testing.T) {
	file := filepath.Join(t.TempDir(), "imported.yaml")
	eachCase(t, func(t *testing.T, c configCase, args []string) {
		t.Helper()
		got, _ := decoded[diagnosis](t, args...)
		apps := map[string]bool{}
		for _, row := range got.Effective {
			if row.Subject != "app" && !strings.Contains(row.Subject, "scheduler") { // which no load models
				apps[row.App] = true
			}
		}
		for app := range apps {
			scenario, _ := output(t, append([]string{"import", "--app", app}, c.paths()...)...)
			if err := os.WriteFile(file, scenario, 0o600); err != nil {
				t.Fatal(err)
			}
			var out, errOut bytes.Buffer
			code := cli.Main([]string{"run", file, "--clock", "virtual", "--json", "--duration", "5s"}, &out, &errOut)
			if code != 0 || errOut.Len() > 0 {
				t.Errorf("%s %s: exit %d: %s", c.ID, app, code, &errOut)
			}
		}
	})
}
