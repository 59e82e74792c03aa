package printer_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pooltop/pooltop/internal/doctor"
	"github.com/pooltop/pooltop/internal/printer"
)

// diagnose returns what the doctor prints of the folder that an archive holds.
func diagnose(t *testing.T, d printer.Diagnosis, archive string) string {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := txtar.Write(txtar.Parse([]byte(archive)), "."); err != nil {
		t.Fatal(err)
	}
	report, err := new(doctor.Doctor).Examine(t.Context(), []string{"."})
	if err != nil {
		t.Fatal(err)
	}
	return filepath.ToSlash(d.Text(report))
}

const orphans = `feign.hystrix.enabled=true
feign.client.config.default.readTimeout=30000
hystrix.command.default.execution.isolation.thread.timeoutInMilliseconds=3000
hystrix.threadpool.default.coreSize=20
spring.task.scheduling.pool.size=2
`

func TestADiagnosisHasTheVerdictThenTheCallPathsThenTheFindings(t *testing.T) {
	text := diagnose(t, printer.Diagnosis{}, "-- application.properties --\n"+orphans)
	contains(t, text, "Trouble: 1 warning. Call paths "+
		"! hystrix.command/default timeout 3s application.properties:3 "+
		"> hystrix.pool/default core 20, max 20 application.properties:4 queue 0 default "+
		"> feign/default connect 10s default read 30s application.properties:2 "+
		"boot.scheduler/taskScheduler core 2, max 2 application.properties:5 "+
		"WARNING orphan-window")
	if !strings.HasPrefix(text, "Trouble") || !strings.HasSuffix(text, "Trouble: 1 warning.") {
		t.Errorf("the verdict is not first and last:\n%s", text)
	}
	if strings.Contains(text, "keep_alive") {
		t.Errorf("a default that is no size or timeout is shown:\n%s", text)
	}
	contains(t, diagnose(t, printer.Diagnosis{All: true}, "-- application.properties --\n"+orphans), "keep_alive 1m")
}

func TestTheVerdicts(t *testing.T) {
	for properties, want := range map[string]string{
		"server.port=1":                      "No findings: these files set no pool",
		"server.tomcat.threads.max=50":       "No findings.",
		"server.tomcat.threads.max=${MOST}":  "No errors or warnings, and 1 note.",
		"server.tomcat.threads.max=too many": "The application will not start: 1 error.",
	} {
		text := diagnose(t, printer.Diagnosis{}, "-- application.properties --\n"+properties)
		if !strings.HasPrefix(text, want) {
			t.Errorf("%s: got\n%s\nwant %s", properties, text, want)
		}
	}
}

func TestApplicationsThatAreAlikeAreExplainedOnce(t *testing.T) {
	const file = "-- %s/src/main/resources/application.properties --\n%s\n"
	text := diagnose(t, printer.Diagnosis{},
		fmt.Sprintf(file, "a", orphans)+fmt.Sprintf(file, "b", orphans)+fmt.Sprintf(file, "c", "server.port=1"))
	contains(t, text,
		"Trouble in 2 of 3 applications: 2 warnings. a and b ! hystrix.command/default",
		"No pool or timeout is set in c.",
		"in a and b at a/src/main/resources/application.properties:2 at b/src/main/resources/application.properties:2")
}

func TestTwoFilesOfOneNameAreToldApart(t *testing.T) {
	text := diagnose(t, printer.Diagnosis{}, `
-- src/main/resources/application.yml --
server.tomcat.threads.max: 50
-- src/main/resources/config/application.yml --
server.tomcat.threads.min-spare: 5
`)
	contains(t, text, "core 5 config/application.yml:1", "max 50 src/main/resources/application.yml:1")
}

func TestADiagnosisFitsItsWidthAndKeepsNamesAsText(t *testing.T) {
	archive := "-- application.properties --\n" + orphans +
		`hystrix.threadpool.a-pool-with-a-very-long-name\u001b.coreSize=3`
	for _, width := range []int{60, 80, 120} {
		text := diagnose(t, printer.Diagnosis{Width: width}, archive)
		contains(t, text, `a-pool-with-a-very-long-name\x1b`)
		for line := range strings.SplitSeq(text, "\n") {
			if len(line) > width && !strings.HasPrefix(line, "  show") || strings.Contains(line, "\x1b") {
				t.Errorf("at %d columns: %q", width, line)
			}
		}
	}
}
