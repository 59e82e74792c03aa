package doctor_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/doctor"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// findingsOf checks one file of that name. Each word of the content goes on a line of its own.
func findingsOf(t *testing.T, d *doctor.Doctor, name, content string) []javaconf.Finding {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile(name, []byte(strings.Join(strings.Fields(content), "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	report, err := d.Examine(t.Context(), []string{name})
	if err != nil {
		t.Fatal(err)
	}
	return report.Findings
}

const (
	// feignInHystrix has a timeout of one second, and a pool of ten workers.
	feignInHystrix = "feign.hystrix.enabled=true "
	feignRead      = feignInHystrix + "feign.client.config.default.readTimeout="
	queueOf        = "hystrix.threadpool.default.queueSizeRejectionThreshold=%d " +
		"hystrix.threadpool.default.maxQueueSize=%d"
)

func TestEachRuleAtItsBoundary(t *testing.T) {
	const (
		quickRibbon = feignInHystrix + "ribbon.ConnectTimeout=100 ribbon.ReadTimeout="
		retried     = `resilience4j.timelimiter.instances.a.timeoutDuration=1s
			resilience4j.retry.instances.a.maxAttempts=5 feign.client.config.a.readTimeout=`
		hikari = "server.tomcat.threads.max=10 spring.datasource.hikari.maximum-pool-size="
	)
	for _, test := range []struct {
		properties string
		want       []string
	}{
		{feignRead + "1000", nil},
		{feignRead + "1001", []string{`warning orphan-window {"read_ms":1001,"timeout_ms":1000,"window_ms":1}`}},
		{feignRead + "${unknown}", []string{`info unresolved-placeholder {"name":"unknown"}`}},
		{feignRead + "3000 hystrix.command.default.execution.isolation.strategy=SEMAPHORE",
			[]string{`warning timeout-not-enforced {"read_ms":3000,"timeout_ms":1000,"window_ms":2000}`}},
		{"feign.client.config.a.readTimeout=0 feign.client.config.a.timeout=1",
			[]string{"error no-read-timeout {}", `warning ignored-key {"key":"feign.client.config.a.timeout"}`}},
		{feignRead + "3000 feign.client.config.a.readTimeout=2000", // no finding for a client that may not exist
			[]string{`warning orphan-window {"read_ms":2000,"timeout_ms":1000,"window_ms":1000}`}},
		{quickRibbon + "400", nil},
		{quickRibbon + "401",
			[]string{`warning retry-exceeds-timeout {"attempts":2,"budget_ms":1002,"timeout_ms":1000}`}},
		{"ribbon.OkToRetryOnAllOperations=true ribbon.MaxAutoRetriesNextServer=0", nil},
		{"ribbon.OkToRetryOnAllOperations=true",
			[]string{`warning retry-non-idempotent {"attempts":2,"key":"ribbon.OkToRetryOnAllOperations"}`}},
		{retried + "3001", []string{
			`warning orphan-window {"read_ms":3001,"timeout_ms":1000,"window_ms":2001}`,
			`warning retry-stacks-orphans {"workers_per_request":3}`,
		}},
		{fmt.Sprintf(queueOf, 50, 50), nil},
		{fmt.Sprintf(queueOf, 50, 51),
			[]string{`warning queue-threshold-shadows-size {"configured":51,"effective":50}`}},
		{fmt.Sprintf(queueOf, 51, 51),
			[]string{`warning queue-wait-exceeds-timeout {"queue":51,"threads":10,"timeout_ms":1000,"wait_ms":1200}`}},
		{"spring.task.execution.pool.max-size=9",
			[]string{"warning unbounded-queue {}", `warning max-never-reached {"configured":9,"effective":8}`}},
		{hikari + "10", nil},
		{hikari + "9", []string{`info pool-exceeds-connections {"connections":9,"threads":10}`}},
	} {
		d := &doctor.Doctor{Latency: 200 * time.Millisecond}
		var got []string
		for _, f := range findingsOf(t, d, "a.properties", test.properties) {
			data, err := json.Marshal(f.Data)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, fmt.Sprintf("%s %s %s", f.Severity, f.ID, data))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s\n got %q\nwant %q", test.properties, got, test.want)
		}
	}
}

func TestTheCommandThatShowsAFinding(t *testing.T) {
	for _, test := range []struct{ file, properties, want string }{
		{"it's.properties", feignRead + "5000", `pooltop import 'it'\''s.properties' --only main --hangs 20% ` +
			"> orphan-window.pooltop.yaml && pooltop run orphan-window.pooltop.yaml"},
		{"-a.properties", "spring.task.execution.pool.core-size=2", "pooltop import ./-a.properties " +
			"--only applicationTaskExecutor --hangs 0% --rate 30/s --latency 100ms " +
			"> unbounded-queue.pooltop.yaml && pooltop run unbounded-queue.pooltop.yaml"},
		{"a.properties", "spring.datasource.hikari.maximum-pool-size=2 server.tomcat.threads.max=99",
			"pooltop import a.properties --only database --hangs 0% --rate 30/s --latency 100ms " +
				"> pool-exceeds-connections.pooltop.yaml && pooltop run pool-exceeds-connections.pooltop.yaml"},
		{"will-not-start.properties", feignRead + "5000 server.tomcat.threads.max=many", ""},
	} {
		found := findingsOf(t, &doctor.Doctor{}, test.file, test.properties)
		if len(found) == 0 || found[len(found)-1].Show != test.want {
			t.Errorf("%s: got %+v, want %s", test.file, found, test.want)
		}
	}
}

func TestTheLongestQueueLeavesTimeForTheCallItself(t *testing.T) {
	d := &doctor.Doctor{Latency: 200 * time.Millisecond}
	found := findingsOf(t, d, "a.properties", fmt.Sprintf(queueOf, 99, 99))
	const want = "Keep the queue at or below 40, or add workers."
	if len(found) != 1 || found[0].Fix != want {
		t.Errorf("got %+v, want %s", found, want)
	}
}

func TestEitherDiscardPolicyIsSilent(t *testing.T) {
	for policy, want := range map[string]bool{"DISCARD": true, "DISCARD_OLDEST": true, "ABORT": false} {
		found := findingsOf(t, &doctor.Doctor{}, "beans.xml", `<beans xmlns:task="http://x/task">
			<task:executor pool-size="1" queue-capacity="1" rejection-policy="`+policy+`"/></beans>`)
		if got := len(found) == 1 && found[0].ID == findings.SilentDiscard; got != want {
			t.Errorf("%s: got %+v", policy, found)
		}
	}
}

func TestAPoolThatMayNotExistGivesOnlyNotes(t *testing.T) {
	for condition, want := range map[string]javaconf.Severity{"true": javaconf.Warning, "Flags.on()": javaconf.Info} {
		folder := t.TempDir()
		code := "class A { Executor e; A() { if (" + condition + ") { e = Executors.newFixedThreadPool(3); } } }"
		if err := os.WriteFile(folder+"/A.java", []byte(code), 0o600); err != nil {
			t.Fatal(err)
		}
		report, err := new(doctor.Doctor).Examine(t.Context(), []string{folder})
		if err != nil {
			t.Fatal(err)
		}
		if len(report.Findings) != 1 || report.Findings[0].Severity != want {
			t.Errorf("if (%s): got %v, want one %v", condition, report.Findings, want)
		}
	}
}
