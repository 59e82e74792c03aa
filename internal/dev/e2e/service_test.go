//go:build unix

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/printer"
)

var withToken = []string{"POOLTOP_TOKEN=open-sesame"}

// listening returns a run, and its URL.
func listening(t *testing.T, address string, args ...string) (*program, string) {
	t.Helper()
	run := startProgram(t, withToken, append([]string{"run", "--json", "--listen", address}, args...)...)
	return run, strings.TrimPrefix(run.says("^listening on "), "listening on ")
}

func TestTheServiceOfTheDocs(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	built := filepath.Join(t.TempDir(), "shop")
	output, err := exec.Command("go", "build", "-buildvcs=false", "-o", built, "../../../docs/shop").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	shop := start(t, built, withToken, "-listen", "127.0.0.1:0")
	pools := strings.TrimPrefix(shop.says("^pooltop attach "), "pooltop attach ")
	for range 3 {
		reply, err := http.Get(strings.TrimSuffix(pools, "pools") + "stock")
		if err != nil || reply.Body.Close() != nil {
			t.Fatal(err)
		}
	}
	for _, address := range []string{pools, pools + "/metrics"} {
		view := viewWhen(t, func(v *printer.View) bool { return poolOf(v, "stock").Orphans == watch.Known(3) }, address)
		if poolOf(view, "stock").Suspected || findingOf(view, findings.Orphans).Subject.Name != "stock" {
			t.Errorf("at %s its orphans should be exact: %+v", address, view)
		}
	}

	startProgram(t, []string{"POOLTOP_TOKEN=wrong"}, "set", pools, "pools.stock.core=1").exits(2)
	shop.says("refused a change")
	set := startProgram(t, withToken, "set", pools, "pools.stock.core=20", "commands.stock.timeout=2s")
	set.says("^pools.stock.core=20$")
	set.exits(0)
	shop.says("made a change.*pools.stock.core=20")

	cmd := exec.Command(binary, "attach", pools)
	cmd.Env = withToken
	screen := startInTerminal(t, cmd)
	screen.sees(`(?s) 3/20 .*ORPHANED`)
	screen.press("]]")
	screen.sees(` 3/22 `)
	screen.press("q")
	screen.sees(`(?s)pools.stock.core=22 \(was 20\).*To undo: pooltop set http://127.0.0.1:\d+/pools`)
	screen.exitsRestored(0)

	cmd = exec.Command(binary, "attach", pools, "--read-only")
	cmd.Env = withToken
	screen = startInTerminal(t, cmd)
	screen.sees(` 3/22 `)
	screen.press("]")
	screen.sees("this source is read-only")
}

func TestAWatchOutlivesARestartAndIsRecorded(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	file := filepath.Join(t.TempDir(), "watch.jsonl")
	run, address := listening(t, ":0", "orphan-pileup")
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Errorf("it listens on %s", address)
	}
	screen := startInTerminal(t, exec.Command(binary, "attach", address, "--record", file, "--header", "X-Key: s3cret"))
	screen.sees(`hystrix-queryData-1`)
	_ = run.cmd.Process.Kill()
	screen.sees(`(?s)STALE.*hystrix-queryData-1.*Trying again`)
	listening(t, strings.TrimPrefix(address, "http://"), "orphan-pileup", "--set", "pools.queryData.core=17")
	screen.sees(`LIVE [\d.]+s (?s).*/17`)
	screen.press("q")
	screen.exitsRestored(0)

	replay := startProgram(t, nil, "replay", file)
	replay.says(`^queryData +hystrix +\d+ +unknown +\d+ +17 `)
	replay.exits(0)
	recorded, _ := os.ReadFile(file)
	everything := string(recorded) + string(screen.raw) + replay.said
	if strings.Contains(everything, "s3cret") || strings.Contains(replay.said, "cut short") {
		t.Errorf("the header got out, or the recording is not whole: %s", replay.said)
	}
}

func TestAPortInUseIsAClearError(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	_, address := listening(t, ":0", "orphan-pileup")
	second := startProgram(t, nil, "run", "orphan-pileup", "--listen", strings.TrimPrefix(address, "http://"))
	second.says("address already in use")
	second.exits(2)

	request, _ := http.NewRequest(http.MethodGet, address+"/v1/snapshot", nil)
	request.Host = "a-web-page.example"
	if reply, err := http.DefaultClient.Do(request); err != nil || reply.StatusCode != http.StatusMisdirectedRequest {
		t.Errorf("a page that has pointed its name at loopback gets %v, %v", reply, err)
	}
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func TestAFleetThroughARealPrometheus(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	need(t, "prometheus")
	folder := t.TempDir()
	scenario := write(t, filepath.Join(folder, "s.yaml"), `
backends: {b: {latency: 10m}}
pools: {p: {kind: hystrix, core: 4}}
commands: {c: {pool: p, timeout: 10ms}}
loads: {main: {rate: 20/s, do: [{command: c, do: [http: b]}]}}
`)
	var instances []any
	var runs []*program
	for _, latency := range []string{"1ms", "10m", "1ms"} {
		run, address := listening(t, ":0", scenario, "--duration", "5m",
			"--set", "backends.b.latency="+latency, "--set", "commands.c.timeout=500ms")
		instances = append(instances, strings.TrimPrefix(address, "http://"))
		runs = append(runs, run)
	}
	config := write(t, filepath.Join(folder, "prometheus.yml"), fmt.Sprintf(`
global: {scrape_interval: 200ms}
scrape_configs:
  - {job_name: shop, static_configs: [targets: [%q, %q]]}
  - {job_name: mail, static_configs: [targets: [%q]]}
`, instances...))
	server := freeAddress(t)
	start(t, "prometheus", nil,
		"--config.file", config,
		"--storage.tsdb.path", filepath.Join(folder, "data"),
		"--web.listen-address", server,
		"--log.level", "error",
	)

	allScraped := func(v *printer.View) bool { return len(v.Pools) == 3 && len(v.Pools[0].History) > 0 }
	all := viewWhen(t, allScraped, "--prometheus", server)
	if worst := all.Pools[0]; worst.Name != fmt.Sprint(instances[1], "/p") || worst.Orphans != watch.Known(4) {
		t.Errorf("the worst should be first: %+v", all.Pools)
	}
	some := viewWhen(t, func(*printer.View) bool { return true }, "--prometheus", server, "--match", `{job="mail"}`)
	if len(some.Pools) != 1 {
		t.Errorf("one should match: %+v", some.Pools)
	}
	bad := startProgram(t, nil, "attach", "--prometheus", server, "--match", "job=mail")
	bad.says("--match should be like")
	bad.exits(2)

	_ = runs[1].cmd.Process.Kill()
	down := viewWhen(t, func(v *printer.View) bool { return findingOf(v, findings.InstanceDown).ID != "" },
		"--prometheus", server, "--match", `{job="shop"}`)
	if got := findingOf(down, findings.InstanceDown).Subject.Name; got != instances[1] {
		t.Errorf("%s is said to be down, not %s", got, instances[1])
	}
}

func TestPromtoolAcceptsTheAlertsAndTheMetrics(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	need(t, "promtool")
	_, address := listening(t, ":0", "orphan-pileup")
	page, err := http.Get(address + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer page.Body.Close()
	checks := []string{"check metrics", "check rules ../../../docs/alerts.yml", "test rules testdata/alerts_test.yml"}
	for _, args := range checks {
		cmd := exec.Command("promtool", strings.Fields(args)...)
		cmd.Stdin = page.Body
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("promtool %s: %v: %s", args, err, output)
		}
	}
}
