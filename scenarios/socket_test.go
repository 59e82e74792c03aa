package scenarios_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/scenarios"
)

func TestAnOrphanIsAGoroutineStuckInASocketRead(t *testing.T) {
	slowtest.Skip(t) // the worker must be in its read before the timeout
	t.Setenv("GODEBUG", "tracebacklabels=1")
	const worker = "hystrix-stuck-1"
	run := start(t, parse(t, `
backends: {data: {hangs: 100%, read_timeout: 1m}}
pools: {stuck: {kind: hystrix}}
commands: {query: {pool: stuck, timeout: 500ms}}
loads: {main: {at: 0s, do: [{command: query, do: [http: data], fallback: []}]}}`), scenarios.Options{})
	for s := run.Snapshot(); s.Loads[0].OK == 0 || s.Pools[0].Orphans.Value == 0; s = run.Snapshot() {
		if !run.Step(t.Context(), clock.Forever) {
			t.Fatal("the run ended with no orphan")
		}
	}

	var binary, text bytes.Buffer
	_ = pprof.Lookup("goroutine").WriteTo(&binary, 0)
	_ = pprof.Lookup("goroutine").WriteTo(&text, 2)
	goroutines, err := profile.Parse(&binary)
	if err != nil {
		t.Fatal(err)
	}
	labelled := slices.DeleteFunc(goroutines.Sample, func(s *profile.Sample) bool {
		return !s.HasLabel("worker", worker) || !s.HasLabel("pool", "stuck")
	})
	if len(labelled) != 1 || !slices.ContainsFunc(labelled[0].Location, func(l *profile.Location) bool {
		return l.Line[0].Function.Name == "net.(*conn).Read"
	}) {
		t.Errorf("want one goroutine with the labels, in a read, but there are %v", labelled)
	}
	// Only the text form has the state.
	if !slices.ContainsFunc(strings.Split(text.String(), "\n"), func(line string) bool {
		return strings.Contains(line, "[IO wait") && strings.Contains(line, worker)
	}) {
		t.Errorf("%s is not in IO wait:\n%s", worker, &text)
	}
}

func TestABackendMayBeTheUsersOwnServer(t *testing.T) {
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		expect  string
	}{
		"that answers": {func(http.ResponseWriter, *http.Request) {}, "loads.main.ok: 2"},
		"that closes each connection": {
			func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Connection", "close") }, "loads.main.ok: 2",
		},
		"that fails": {http.NotFound, "loads.main.failed: 2"},
		"that hangs": {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "loads.main.failed: 2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			readTimeout := "1m"
			if name == "that hangs" {
				slowtest.Skip(t)
				readTimeout = "2s"
			}
			server := httptest.NewServer(test.handler)
			defer server.Close()
			check(t, parse(t, fmt.Sprintf(`
backends: {own: {url: %q, read_timeout: %s}}
loads: {main: {at: [0s, 50ms], do: [http: own]}}
expect: {backends.own.requests: 2, ended_by: done, %s}`, server.URL, readTimeout, test.expect)), scenarios.Options{})
		})
	}
}

func TestAnAddressOffLoopbackNeedsLeave(t *testing.T) {
	s := parse(t, "backends:\n  own: {url: http://shop.invalid/}")
	for want, options := range map[string]scenarios.Options{
		"test.yaml:2: backend own: shop.invalid is not on loopback": {},
		"test.yaml:2: backend own: a url needs the real clock":      {Virtual: true, AllowRemote: true},
		"samples must be at least 1ms apart":                        {Sample: time.Microsecond},
	} {
		if _, err := s.Start(options); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
}
