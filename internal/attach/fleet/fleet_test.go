package fleet_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/fleet"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/dev/probetest"
	"github.com/pooltop/pooltop/internal/findings"
)

// A server answers as Prometheus does, with no history. Its series are lines of a metrics page.
type server struct {
	mu          sync.Mutex
	pools, down string
	warnings    []string
}

func (s *server) set(pools, down string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pools, s.down = pools, down
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	page := s.pools
	if strings.HasSuffix(r.FormValue("query"), "== 0") {
		page = s.down
	}
	data := map[string]any{"resultType": "vector", "result": samplesOf(page)}
	if strings.HasSuffix(r.URL.Path, "query_range") {
		data = map[string]any{"resultType": "matrix", "result": model.Matrix{}}
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"status": "success", "warnings": s.warnings, "data": data})
}

func samplesOf(page string) model.Vector {
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(page + "\n"))
	if err != nil {
		panic(err)
	}
	samples := model.Vector{}
	for _, family := range families {
		more, _ := expfmt.ExtractSamples(&expfmt.DecodeOptions{Timestamp: model.Now()}, family)
		samples = append(samples, more...)
	}
	return samples
}

func (s *server) watch(t *testing.T) *probe.Watcher {
	t.Helper()
	instances, err := fleet.Open(t.Context(), probetest.Client(t, s.ServeHTTP), "", time.Second)
	if err != nil {
		t.Fatal(err)
	}
	return probetest.Watch(t, instances)
}

// summary has each pool with its busy workers, and then each finding with its evidence.
func summary(s watch.Snapshot) (lines []string) {
	for _, p := range s.Pools {
		lines = append(lines, fmt.Sprint(p.Name, " ", p.Active))
	}
	for _, f := range findings.Of(&s) {
		lines = append(lines, string(f.ID)+": "+f.Why)
	}
	return lines
}

func TestNoLabelMergesTwoPools(t *testing.T) {
	for series, want := range map[string][]string{
		`executor_active_threads{job="shop",instance="a",cluster="east",zone="1",name="mail"} 8
		 executor_active_threads{job="shop",instance="a",cluster="west",zone="2",name="mail"} 0
		 executor_active_threads{job="shop",instance="b",cluster="west",zone="2",name="mail"} 1`: {
			"east/a/mail 8", "b/mail 1", "west/a/mail 0",
		},
		`executor_active_threads{job="shop",instance="a",name="mail"} 8
		 executor_active_threads{job="till",instance="a",name="mail"} 0`: {"shop/a/mail 8", "till/a/mail 0"},
		`executor_active_threads{instance="a",name="shop",exported_name="mail"} 8
		 executor_active_threads{instance="a",name="shop",exported_name="orders"} 0`: {"a/mail 8", "a/orders 0"},
		`hystrix_threadpool_threads_active_current_count{instance="a",type="web",key="stock"} 8`: {"a/stock 8"},

		`db_client_connections_usage{instance="a",otel_scope_name="hikari",pool_name="db",state="used"} 3
		 db_client_connections_usage{instance="a",otel_scope_name="hikari",pool_name="db",state="idle"} 7
		 jetty_threads_busy{instance="a"} 2`: {"a/jetty 2", "a/db 3"},
	} {
		synctest.Test(t, func(t *testing.T) {
			if got := summary((&server{pools: series}).watch(t).Snapshot()); !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestAnInstanceIsKeptForAsLongAsItIsDown(t *testing.T) {
	const (
		healthy = `executor_active_threads{job="shop",instance="a",application="shop",name="mail"} 1` + "\n"
		hanging = `executor_active_threads{job="shop",instance="b",application="shop",name="mail"} 8`
	)
	synctest.Test(t, func(t *testing.T) {
		prometheus := &server{pools: healthy + hanging}
		watcher := prometheus.watch(t)
		prometheus.set(healthy, `up{job="shop",instance="b"} 0
			up{job="shop",instance="c"} 0
			up{job="node",instance="d"} 0`)
		time.Sleep(30500 * time.Millisecond)
		want := []string{
			"b/mail 8", "a/mail 1",
			"instance-down: b does not answer Prometheus, so its pools are shown as they were 30s ago.",
			"instance-down: c does not answer Prometheus, so nothing is known of its pools.",
		}
		if s := watcher.Snapshot(); !slices.Equal(summary(s), want) || !strings.HasSuffix(s.Notice, "no pools: node.") {
			t.Errorf("%q, with notice %q", summary(s), s.Notice)
		}

		prometheus.set(healthy, "") // they have been scaled away
		time.Sleep(time.Second)
		if got := summary(watcher.Snapshot()); !slices.Equal(got, []string{"a/mail 1"}) {
			t.Errorf("%q", got)
		}
	})
}

func TestAPartialAnswerHasANotice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		prometheus := &server{pools: "executor_active_threads 1", warnings: []string{"store east is down"}}
		if notice := prometheus.watch(t).Snapshot().Notice; strings.Count(notice, "store east is down") != 1 {
			t.Error(notice)
		}
	})
}

func TestAServerThatWantsCredentialsSaysSo(t *testing.T) {
	client := probetest.Client(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
	})
	_, err := fleet.Open(t.Context(), client, "", time.Second)
	if got := fmt.Sprint(client.Sanitise(err)); !strings.HasPrefix(got, "it wants credentials") {
		t.Error(got)
	}
}

func TestAFailedQueryOfTheHistoryCostsOnlyTheHistory(t *testing.T) {
	for cause, history := range map[string]http.HandlerFunc{
		"too many samples": func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusUnprocessableEntity)
			fmt.Fprint(w, `{"status": "error", "errorType": "execution", "error": "too many samples"}`)
		},
		"403":             func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
		"no answer in 3s": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		synctest.Test(t, func(t *testing.T) {
			routes := http.NewServeMux()
			routes.Handle("/api/v1/query", &server{pools: "executor_active_threads 1"})
			routes.Handle("/api/v1/query_range", history)
			instances, err := fleet.Open(t.Context(), probetest.Client(t, routes.ServeHTTP), "", time.Second)
			if err != nil {
				t.Fatal(err)
			}
			watcher := probetest.Watch(t, instances)
			time.Sleep(4 * time.Second)
			if s := watcher.Snapshot(); s.Stale || len(s.Pools) != 1 || !strings.Contains(s.Notice, cause) {
				t.Errorf("%s: %+v", cause, s)
			}
		})
	}
}
