package cli_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	httppprof "net/http/pprof"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/cli"
	"github.com/pooltop/pooltop/internal/printer"
)

func serving(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// withPages serves each under its path and query, and holds a stream open.
func withPages(t *testing.T, pages map[string]string) string {
	t.Helper()
	return serving(t, func(w http.ResponseWriter, r *http.Request) {
		page, found := pages[r.URL.RequestURI()]
		if !found {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, page)
		if strings.HasSuffix(r.URL.Path, ".stream") {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	})
}

func attached(t *testing.T, args ...string) printer.View {
	t.Helper()
	view, _ := decoded[printer.View](t, append([]string{"attach", "--json"}, args...)...)
	return view
}

func refused(t *testing.T, want string, args ...string) string {
	t.Helper()
	var out, errOut bytes.Buffer
	if code := cli.Main(args, &out, &errOut); code != 2 || !strings.Contains(errOut.String(), want) {
		t.Errorf("%v: exit %d, and %q lacks %q", args, code, &errOut, want)
	}
	return out.String() + errOut.String()
}

func TestAHystrixStreamGivesAwayItsOrphans(t *testing.T) {
	server := withPages(t, map[string]string{"/hystrix.stream": read(t, "../../testdata/hystrix/hystrix.stream.txt")})
	for _, address := range []string{server, server + "/hystrix.stream"} {
		view := attached(t, address)
		p := view.Pools[0]
		if p.Name != "inventory" || p.Orphans != watch.Known(10) || p.Queued != watch.Known(0) || !p.Suspected ||
			view.Findings[0].Fix != "Set a read timeout below 1s." {
			t.Errorf("%+v", view)
		}
	}
}

func TestTurbinesSumsAreReadAsSums(t *testing.T) {
	view := attached(t, withPages(t, map[string]string{"/turbine.stream?cluster=shop": `: ping
data: {"type":"meta","name":"meta","reportingHostsLast10Seconds":2}

data: {"type":"HystrixThreadPool","name":"p","reportingHosts":2,"currentActiveCount":15,"currentPoolSize":20}

data: {"type":"HystrixCommand","name":"a","group":"p","reportingHosts":2,"currentConcurrentExecutionCount":4,` +
		`"isCircuitBreakerOpen":"true:1,false:1","propertyValue_executionIsolationThreadTimeoutInMilliseconds":6000}

data: {"type":"HystrixCommand","name":"b","threadPool":"p","currentConcurrentExecutionCount":5,` +
		`"isCircuitBreakerOpen":{"false":2},"propertyValue_executionIsolationStrategy":{"SEMAPHORE":2}}

`})+"/turbine.stream?cluster=shop")
	if view.Pools[0].Orphans != watch.Known(11) || view.Findings[0].Fix != "Set a read timeout below 3s." ||
		view.Commands[0].Breaker != watch.BreakerOpen || view.Commands[1].Breaker != watch.BreakerClosed {
		t.Errorf("%+v", view)
	}
}

func TestActuatorJoinsItsThreadsToItsMetrics(t *testing.T) {
	dump := read(t, dumps+"mix-jdk17-threadinfo.json")
	meter := func(value int) string {
		const tags = `"availableTags":[{"tag":"name","values":["orders-async","mail"]}]`
		return fmt.Sprintf(`{"measurements":[{"statistic":"VALUE","value":%d.0}],%s}`, value, tags)
	}
	for how, metrics := range map[string]map[string]string{
		"scraped": {
			"/actuator/prometheus": "executor_queued_tasks{name=\"orders-async\"} 7\n" +
				"executor_queued_tasks{name=\"mail\"} 2\n",
		},
		"one by one": {
			"/actuator/metrics": `{"names":["jvm.threads.live","executor.queued","executor.active"]}`,

			"/actuator/metrics/executor.active": `{"measurements":[{"value":"NaN"}],` +
				`"availableTags":[{"tag":"name","values":["gone"]}]}`,

			"/actuator/metrics/executor.queued":                         meter(9),
			"/actuator/metrics/executor.queued?tag=name%3Aorders-async": meter(7),
			"/actuator/metrics/executor.queued?tag=name%3Amail":         meter(2),
		},
	} {
		metrics["/actuator"], metrics["/actuator/threaddump"] = `{"_links":{}}`, dump
		server := withPages(t, metrics)
		for _, address := range []string{server, server + "/actuator", server + "/actuator/threaddump"} {
			var got []string
			for _, p := range attached(t, address).Pools {
				got = append(got, fmt.Sprint(p.Name, " ", len(p.Workers), " ", p.Queued))
			}
			missing := func(pool string) bool { return !slices.Contains(got, pool) }
			if missing("orders-async 6 7") || missing("mail 0 2") || missing("db 5 unknown") {
				t.Errorf("%s, at %s: %q", how, address, got)
			}
		}
	}
	refused(t, "exposure.include", "attach", withPages(t, map[string]string{"/actuator": `{"_links":{}}`}))
}

func TestPprofShowsThisProcesssLabelledPool(t *testing.T) {
	jobs := make(chan int)
	defer close(jobs)
	var started sync.WaitGroup
	for range 3 {
		started.Add(1)
		go pprof.Do(t.Context(), pprof.Labels("pool", "resize"), func(context.Context) {
			for started.Done(); <-jobs != 0; {
				continue
			}
		})
	}
	started.Wait()
	server := serving(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/debug/pprof/") {
			http.NotFound(w, r)
			return
		}
		httppprof.Index(w, r)
	})
	for _, address := range []string{server, server + "/debug/pprof/goroutine?debug=2"} {
		view := attached(t, address)
		isResize := func(p printer.PoolView) bool { return p.Name == "resize" && len(p.Workers) == 3 }
		if !slices.ContainsFunc(view.Pools, isResize) {
			t.Errorf("%+v", view.Pools)
		}
	}
}

func TestCredentialsStayWithTheirHostAndOutOfTheOutput(t *testing.T) {
	t.Setenv("POOLTOP_TOKEN", "s3cret-token")
	t.Setenv("POOLTOP_BEARER", "s3cret-bearer")
	elsewhere := serving(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(fmt.Sprint(r.Header), "s3cret") || r.Method != http.MethodGet {
			t.Errorf("another host got %s %v", r.Method, r.Header)
		}
		fmt.Fprintln(w, `executor_active_threads{name="a"} 1`)
	})
	server := serving(t, func(w http.ResponseWriter, r *http.Request) {
		want := map[string]string{"GET": "Bearer s3cret-bearer", "POST": "Bearer s3cret-token"}[r.Method]
		if r.Header.Get("Authorization") != want || r.Header.Get("X-Key") != "s3cret-key" {
			t.Errorf("%s has %v", r.Method, r.Header)
		}
		http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
	})
	text, _ := output(t, "attach", server+"/?key=s3cret", "--header", "X-Key: s3cret-key")
	if bytes.Contains(text, []byte("s3cret")) {
		t.Errorf("%s", text)
	}
	refused(t, "it redirects", "set", server, "a=1", "--header", "X-Key: s3cret-key")

	echo := serving(t, func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		w.WriteHeader(http.StatusBadRequest)
		const reply = `{"status":"error","errorType":"bad_data","error":"%s %s"}`
		fmt.Fprintf(w, reply, password, r.Header.Get("Authorization"))
	})
	withPassword := strings.Replace(echo, "//", "//me:s3cret@", 1)
	said := refused(t, "***", "attach", "--prometheus", withPassword) + refused(t, "400", "attach", withPassword) +
		refused(t, "NAME: VALUE", "attach", echo, "--header", "s3cret") +
		refused(t, "expected a URL", "attach", "ftp://me:s3cret@127.0.0.1")
	if strings.Contains(said, "s3cret") || strings.Contains(said, "bWU6") {
		t.Error(said)
	}
}

func TestAMistypedURLIsNeverEchoedWithItsPassword(t *testing.T) {
	for _, args := range [][]string{
		{"attach", "http://127.0.0.1:1/s3cret@127.0.0.1"},
		{"attach", "http:/me:s3cret@127.0.0.1"},
		{"attach", "http://me:s3cret/@127.0.0.1"},
		{"attach", "-prometheus=http://me:s3cret@127.0.0.1"},
		{"attach", "--every", "http://me:s3cret@127.0.0.1"},
		{"dump", "http://me:s3cret@127.0.0.1/actuator/threaddump"},
		{"http://me:s3cret@127.0.0.1"},
	} {
		if said := refused(t, "", args...); strings.Contains(said, "s3cret") {
			t.Errorf("%v: %s", args, said)
		}
	}
}

func TestAWatchThatEndsStaleSaysSoAndFails(t *testing.T) {
	var failing atomic.Bool
	server := serving(t, func(w http.ResponseWriter, _ *http.Request) {
		if failing.Load() {
			w.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprintln(w, `executor_active_threads{name="a"} 1`)
	})
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	out := &tripwire{on: map[string]func(){"No findings.": func() { failing.Store(true) }, "Stale:": interrupt}}
	root := cli.NewRoot()
	root.SetArgs([]string{"attach", server, "--every", "1ms", "--duration", "1h"})
	root.SetOut(out)
	err := root.ExecuteContext(ctx)
	text := out.String()
	endsUnknown := strings.LastIndex(text, "How it is now is unknown.") > strings.LastIndex(text, "No findings")
	if err == nil || !strings.Contains(err.Error(), "502") || !endsUnknown {
		t.Errorf("%v, after:\n%s", err, out)
	}
}

// A tripwire is a buffer that calls a function when its text is written to it.
type tripwire struct {
	bytes.Buffer
	on map[string]func()
}

func (w *tripwire) Write(text []byte) (int, error) {
	for awaited, tripped := range w.on {
		if bytes.Contains(text, []byte(awaited)) {
			tripped()
		}
	}
	return w.Buffer.Write(text)
}

func TestAttachCountsItsSamples(t *testing.T) {
	server := withPages(t, map[string]string{"/metrics": "executor_active_threads 1\n"})
	if view := attached(t, server); view.Samples < 1 {
		t.Errorf("%+v", view)
	}
}

func TestATargetThatIsNoSourceSaysWhy(t *testing.T) {
	refused(t, "nothing there is a pooltop service", "attach", serving(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<html>\x1b[2J")
	}))
	refused(t, "401 Unauthorized", "attach", serving(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
	}))
	noExecutors := withPages(t, map[string]string{"/metrics": "# TYPE up gauge\nup 1\n"})
	refused(t, "no metric of an executor", "attach", noExecutors)
	refused(t, "not a frame", "attach", withPages(t, map[string]string{"/hystrix.stream": "data: rubbish\n\n"}))
	refused(t, "limit of", "attach", serving(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "999999999")
	}))
	refused(t, "needs --prometheus", "attach", "--match", "{}")
	refused(t, "--agent needs the pid", "attach", "--agent")
	refused(t, "--agent needs the pid", "attach", "http://shop.test", "--agent")
}
