package attach_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/attach"
	"github.com/pooltop/pooltop/internal/attach/service"
	"github.com/pooltop/pooltop/internal/dev/probetest"
)

func TestASourceIsRecognisedByItsAnswer(t *testing.T) {
	tests := map[string]struct {
		// The server answers only at path, with body. header, if not empty, is set too.
		path, header, body string
		want               string // the probe's type, or a part of the error
	}{
		"a Go service":               {"/v1/snapshot", service.Header, "{}", "*service.Service"},
		"a service's metrics":        {"/metrics", service.Header, "pooltop_pool_workers 1\n", "meters.Endpoint"},
		"Actuator's index":           {"/actuator", "", `{"_links": {}}`, "*actuator.Actuator"},
		"an index at the root":       {"/", "", `{"_links": {"href": "/health"}}`, "*actuator.Actuator"},
		"other links":                {"/", "", `{"_links": {"href": "/orders"}}`, "nothing there is"},
		"a lone thread dump":         {"/actuator/threaddump", "", `{"threads": []}`, "*actuator.Actuator"},
		"a Hystrix stream":           {"/hystrix.stream", "", "ping: \n", "hystrixstream.Stream"},
		"pprof":                      {"/debug/pprof/", "", "<title>/debug/pprof/</title>", "*pprof.Profile"},
		"a digit in a metric's name": {"/metrics", "", "resilience4j_bulkhead_queue_depth 1\n", "meters.Endpoint"},
		"metrics of no pool": {
			"/metrics", "", "up 1\n", "no metric of an executor, Tomcat, Jetty, Hikari, HttpClient,",
		},
	}
	for name, test := range tests {
		client := probetest.Client(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != test.path {
				http.NotFound(w, r)
				return
			}
			if test.header != "" {
				w.Header().Set(test.header, "1")
			}
			fmt.Fprint(w, test.body)
		})
		found, err := attach.Recognise(t.Context(), client, attach.Options{})
		if got := fmt.Sprintf("%T, %v", found, err); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestTheURLOfADumpIsRecognisedWithoutARequest(t *testing.T) {
	for path, want := range map[string]string{"/goroutine": "*pprof.Profile", "/threaddump": "*actuator.Actuator"} {
		client := probetest.Client(t, func(_ http.ResponseWriter, r *http.Request) { t.Error("it fetched", r.URL) })
		client.URL.Path = path
		found, err := attach.Recognise(t.Context(), client, attach.Options{})
		if got := fmt.Sprintf("%T", found); got != want {
			t.Errorf("%s gives %s and %v, want %s", path, got, err, want)
		}
	}
}
