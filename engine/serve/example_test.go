package serve_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/serve"
)

// A service mounts the handler beside its own routes. "pooltop attach http://HOST/pools" then shows its pools, and
// Prometheus scrapes /pools/metrics.
func ExampleHandler() {
	e := engine.New(clock.NewReal())
	defer e.Close()
	_, _ = e.NewPool("mail", engine.Config{Core: 4, Max: 4})
	routes := http.NewServeMux()
	routes.Handle("/pools/", http.StripPrefix("/pools", serve.Handler(e, serve.Config{})))
	server := httptest.NewServer(routes)
	defer server.Close()

	reply, err := http.Get(server.URL + "/pools/metrics")
	if err != nil {
		log.Panic(err)
	}
	defer reply.Body.Close()
	page, _ := io.ReadAll(reply.Body)
	for line := range strings.Lines(string(page)) {
		if strings.HasPrefix(line, "pooltop_pool_max_workers") {
			fmt.Print(line)
		}
	}
	// Output: pooltop_pool_max_workers{kind="jdk",pool="mail"} 4
}
