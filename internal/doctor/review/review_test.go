package review

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pooltop/pooltop/internal/doctor"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
)

const (
	orphans = "feign.hystrix.enabled=true\nfeign.client.config.default.readTimeout=30000\n"
	inRepo  = "services/orders/application.properties"
)

func write(t *testing.T, archive string) (root string) {
	t.Helper()
	root = t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(archive)), root); err != nil {
		t.Fatal(err)
	}
	return root
}

func reviewOf(t *testing.T, folder, path, workspace string) *Review {
	t.Helper()
	t.Chdir(folder)
	report, err := new(doctor.Doctor).Examine(t.Context(), []string{path})
	if err != nil {
		t.Fatal(err)
	}
	return New(report, path, workspace)
}

func onlyResult(t *testing.T, r *Review) result {
	t.Helper()
	run := r.SARIF("1").Runs[0]
	if len(run.Results) != 1 || run.Tool.Driver.Rules[run.Results[0].RuleIndex].ID != run.Results[0].RuleID {
		t.Fatalf("got %+v, want one result with its rule", run.Results)
	}
	return run.Results[0]
}

func TestAPathIsRelativeToTheRepositoryWhereverTheDoctorRuns(t *testing.T) {
	root := write(t, "-- .git/HEAD --\n-- "+inRepo+" --\n"+orphans+"-- docs/a.md --\n")
	want := physicalLocation{
		Artifact: artifactLocation{URI: inRepo, BaseID: "%SRCROOT%"},
		Region:   region{StartLine: 2, StartColumn: 1, EndLine: 2, EndColumn: 46},
	}
	for _, run := range []struct{ folder, path string }{
		{root, "."},
		{root, "services/orders"},
		{root + "/services/orders", "."},
		{root + "/docs", "../" + inRepo},
		{t.TempDir(), root},
	} {
		if got := onlyResult(t, reviewOf(t, run.folder, run.path, "")).Locations[0].Physical; got != want {
			t.Errorf("%+v: got %+v", run, got)
		}
	}
}

func TestWithoutGitTheWorkspaceIsTheRoot(t *testing.T) {
	root := write(t, "-- "+inRepo+" --\n"+orphans)
	if got := reviewOf(t, root+"/services/orders", ".", root).comments[0].path; got != inRepo {
		t.Errorf("got %s", got)
	}
}

func TestALinkIsFollowedToItsFile(t *testing.T) {
	root := write(t, "-- .git/HEAD --\n-- "+inRepo+" --\n"+orphans)
	if err := os.Symlink(filepath.Join(root, inRepo), filepath.Join(root, "link.properties")); err != nil {
		t.Skip(err)
	}
	if got := reviewOf(t, root, "link.properties", "").comments[0].path; got != inRepo {
		t.Errorf("got %s", got)
	}
}

func TestFingerprintsOutlastAMoveOfTheLine(t *testing.T) {
	fingerprints := func(properties string) map[string]string {
		root := write(t, "-- application.properties --\n"+properties)
		return onlyResult(t, reviewOf(t, root, ".", "")).PartialFingerprints
	}
	first := fingerprints(orphans)
	moved := fingerprints("# a comment\n\n" + orphans)
	other := fingerprints("server.tomcat.threads.max=many\n")
	for name, value := range first {
		if value == "" || moved[name] != value || other[name] == value {
			t.Errorf("%s is %s, once moved %s, and for another defect %s", name, value, moved[name], other[name])
		}
	}
}

// The hashes are those that GitHub's upload-sarif action gives.
func TestALinesHashIsTheUploadActions(t *testing.T) {
	for text, want := range map[string]string{
		"":                "c129715d7a2bc9a3:1",
		"a\r\n\tb \rc\nd": "271789c17abda88f:1 54703d4cd895b18:1 180aee12dab6264:1 a23a3dc5e078b07b:1",
	} {
		var got []string
		for _, line := range hashLines(text) {
			got = append(got, line.fingerprint)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
	if lines := hashLines(strings.Repeat("same\n", 50)); !strings.HasSuffix(lines[1].fingerprint, ":2") {
		t.Errorf("a repeated line has the hash %s", lines[1].fingerprint)
	}
}

func TestAFindingAboutDefaultsAloneStillHasALocation(t *testing.T) {
	t.Chdir(write(t, "-- application.yml --\n"))
	f := javaconf.Finding{ID: findings.NoReadTimeout, Severity: javaconf.Info}
	report := &doctor.Report{
		Findings:     []javaconf.Finding{f},
		Applications: []doctor.Application{{App: &javaconf.App{}, MainFile: "application.yml"}},
	}
	got := onlyResult(t, New(report, ".", ""))
	if at := got.Locations[0].Physical; at.Artifact.URI != "application.yml" || at.Region.StartLine != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestHostileNamesStayTextAndARepeatedFindingComesOnce(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no file has such a name")
	}
	t.Chdir(t.TempDir())
	f := javaconf.Finding{
		ID:       findings.IgnoredKey,
		Severity: javaconf.Warning,
		Subject:  javaconf.Subject{Name: "x\n::stop-commands::y\x1b"},
		At:       javaconf.Place{File: "a:b,line=9 #%0A\n.yml", Line: 3},
		Why:      `[click](1) {0} 5%0A`,
		Fix:      "Mend.",
	}
	first, second := f, f
	first.App, second.App = "one", "two"
	r := New(&doctor.Report{Findings: []javaconf.Finding{first, second}}, ".", "")

	const command = `::warning file=a%3Ab%2Cline=9 #%250A%0A.yml,line=3,title=pooltop ignored-key::` +
		`x\n::stop-commands::y\x1b: [click](1) {0} 5%250A%0AFix: Mend.%0AIn: one, two%0A` +
		`At: a:b,line=9 #%250A\n.yml:3` + "\n"
	if got := r.WorkflowCommands(); got != command {
		t.Errorf(" got %swant %s", got, command)
	}
	got := onlyResult(t, r)
	if uri := got.Locations[0].Physical.Artifact.URI; uri != "a%3Ab,line=9%20%23%250A%0A.yml" {
		t.Errorf("the URI is %s", uri)
	}
	if !strings.HasPrefix(got.Message.Text, `x\\n::stop-commands::y\\x1b: \[click\](1) {{0}} 5%0A`) {
		t.Errorf("the message is %s", got.Message.Text)
	}
}
