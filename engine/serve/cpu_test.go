package serve_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/cpu"
	"github.com/pooltop/pooltop/engine/serve"
)

func TestTheCoresAreExportedOnlyUnderALimit(t *testing.T) {
	e := engine.New(clock.NewVirtual())
	defer e.Close()
	cores := cpu.New(e)
	scrape := func() string { return ask(serve.Handler(e, serve.Config{}), "GET /metrics", "", "").Body.String() }
	if page := scrape(); strings.Contains(page, "pooltop_cpu") {
		t.Error(page)
	}
	if cores.SetLimit(0.5) != nil || cores.Use(t.Context(), 2*time.Second) != nil {
		t.Fatal("cannot compute")
	}
	for _, line := range []string{"cpu_cores 0.5\n", "cpu_runnable_threads 0\n", "cpu_used_seconds_total 2\n"} {
		if page := scrape(); !strings.Contains(page, "\npooltop_"+line) {
			t.Errorf("no %q in\n%s", line, page)
		}
	}
}
