package actuator_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/actuator"
	"github.com/pooltop/pooltop/internal/dev/probetest"
)

// sample watches an application that has some replies, by address. Its own error handler answers anything else.
func sample(t *testing.T, replies map[string]string, otherStatus int) watch.Snapshot {
	t.Helper()
	client := probetest.Client(t, func(w http.ResponseWriter, r *http.Request) {
		address, _ := url.QueryUnescape(r.URL.RequestURI())
		reply, found := replies[address]
		if !found {
			w.WriteHeader(otherStatus)
			reply = `{"message": "No static resource"}`
		}
		fmt.Fprintln(w, reply)
	})
	return probetest.Watch(t, actuator.New(client, client.URL, time.Second, time.Second)).Snapshot()
}

// indexOf links to one endpoint, as an application does that is behind a proxy.
func indexOf(id, path string) string {
	const self = "http://10.0.0.7:8081/manage"
	return fmt.Sprintf(`{"_links": {"self": {"href": %q}, %q: {"href": %q}}}`, self, id, self+"/"+path)
}

func TestOnlyWhatTheIndexListsIsRead(t *testing.T) {
	const page = `executor_active_threads{name="mail"} 1`
	applications := map[string]map[string]string{
		"only metrics":  {"/": indexOf("prometheus", "prometheus"), "/prometheus": page},
		"only threads":  {"/": indexOf("threaddump", "threaddump"), "/threaddump": threadDump},
		"a mapped path": {"/": indexOf("prometheus", "metrics"), "/metrics": page},
		"a nested path": {"/": indexOf("threaddump", "jvm/threads"), "/jvm/threads": threadDump},
	}
	for name, replies := range applications {
		for _, status := range []int{http.StatusNotFound, http.StatusInternalServerError, http.StatusOK} {
			synctest.Test(t, func(t *testing.T) {
				s := sample(t, replies, status)
				if s.Stale || len(s.Pools) != 1 || s.Pools[0].Active != watch.Known(1) {
					t.Errorf("%s, with %d for the rest: %+v", name, status, s)
				}
				if explained := strings.Contains(s.Notice, "not exposed"); explained == s.Has().Stacks {
					t.Errorf("%s: the notice is %q", name, s.Notice)
				}
			})
		}
	}
}

func TestCountersAndDividedMetersAreReadFromTheMetricsEndpoint(t *testing.T) {
	const (
		connections = "/metrics/httpcomponents.httpclient.pool.total.connections"
		state       = "/metrics/resilience4j.circuitbreaker.state"
		client      = `{"tag": "httpclient", "values": ["rest"]}`
		breakers    = `{"tag": "name", "values": ["pay", "ship"]}`
		states      = `{"tag": "state", "values": ["open", "closed", "disabled"]}`
	)
	meter := func(value int, tags string) string {
		return fmt.Sprintf(`{"measurements": [{"value": %d}], "availableTags": [%s]}`, value, tags)
	}
	replies := map[string]string{
		"/": indexOf("metrics", "metrics"),
		"/metrics": `{"names": ["hikaricp.connections.timeout", "jetty.threads.jobs",
			"httpcomponents.httpclient.pool.total.connections", "resilience4j.circuitbreaker.state"]}`,
		"/metrics/hikaricp.connections.timeout": meter(7, `{"tag": "pool", "values": ["db"]}`),
		"/metrics/jetty.threads.jobs":           meter(70, ""),

		connections:                          meter(5, client+`, {"tag": "state", "values": ["leased", "available"]}`),
		connections + "?tag=state:leased":    meter(3, client),
		connections + "?tag=state:available": meter(2, client),

		state:                                     meter(2, breakers+", "+states),
		state + "?tag=state:disabled":             meter(0, breakers),
		state + "?tag=state:open":                 meter(1, breakers),
		state + "?tag=name:pay&tag=state:open":    meter(1, ""),
		state + "?tag=name:ship&tag=state:open":   meter(0, ""),
		state + "?tag=state:closed":               meter(1, breakers),
		state + "?tag=name:pay&tag=state:closed":  meter(0, ""),
		state + "?tag=name:ship&tag=state:closed": meter(1, ""),
	}
	synctest.Test(t, func(t *testing.T) {
		s := sample(t, replies, http.StatusInternalServerError)
		if len(s.Pools) != 3 || len(s.Commands) != 2 {
			t.Fatalf("%+v", s)
		}
		got := fmt.Sprintln(s.Pool("db").Timeouts, s.Pool("jetty").Queued, s.Pool("rest").Active, s.Pool("rest").Size,
			s.Commands[0].Breaker, s.Commands[1].Breaker)
		if want := "7 70 3 5 open closed\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestTheCoresAreReadFromTheMetricsEndpoint(t *testing.T) {
	replies := map[string]string{
		"/":                           indexOf("metrics", "metrics"),
		"/metrics":                    `{"names": ["jetty.threads.jobs", "system.cpu.count"]}`,
		"/metrics/jetty.threads.jobs": `{"measurements": [{"value": 1}]}`,
		"/metrics/system.cpu.count":   `{"measurements": [{"value": 3}]}`,
	}
	synctest.Test(t, func(t *testing.T) {
		if cores := sample(t, replies, http.StatusNotFound).Footprint.Cores; cores != watch.Known(3.0) {
			t.Errorf("the cores are %v, want 3", cores)
		}
	})
}
