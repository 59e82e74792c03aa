package serve_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/resilience"
	"github.com/pooltop/pooltop/engine/serve"
)

func TestTheMetricsHaveOnlyTheLayersThatACommandHas(t *testing.T) {
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	command, err := resilience.New(e, "c", resilience.Config{
		Retry:     resilience.Retry{Attempts: 3},
		Breaker:   resilience.DefaultBreaker(),
		RateLimit: resilience.RateLimit{Limit: 2, Period: time.Second},
	})
	if err != nil {
		t.Fatal(err)
	}
	failing := func(context.Context) (int, error) { return 0, errors.New("down") }
	_, _ = resilience.Run(t.Context(), command, failing, nil)

	page := httptest.NewRecorder()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/metrics", nil)
	serve.Handler(e, serve.Config{}).ServeHTTP(page, request)
	for series, wanted := range map[string]bool{
		`retries_total{command="c"} 2`:            true,
		`window_failed_calls{command="c"} 3`:      true,
		`rate_limit_refused_total{command="c"} 1`: true,
		`permits`: false,
	} {
		if strings.Contains(page.Body.String(), "pooltop_command_"+series) != wanted {
			t.Errorf("%s: want %v in\n%s", series, wanted, page.Body)
		}
	}
}
