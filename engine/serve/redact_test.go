package serve_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/loader"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/engine/serve"
	"github.com/pooltop/pooltop/internal/base/bearer"
)

var errSecret = &url.Error{Op: "Get", URL: "https://api.example/x?key=SECRET", Err: errors.New("EOF \u009b")}

// failInEveryWay gives errSecret to a task, a command, a fallback, a process and a loader.
func failInEveryWay(ctx context.Context, e *engine.Engine) {
	e.SetLogger(slog.New(slog.DiscardHandler))
	fails := func(context.Context) error { return errSecret }
	_ = e.Execute(ctx, "p", fails)
	_ = e.Execute(ctx, "p", func(context.Context) error { panic(errSecret) })

	command, _ := hystrix.New(e, "c", hystrix.Defaults())
	_, _ = hystrix.Run(ctx, command,
		func(context.Context) (int, error) { return 0, errSecret },
		func(context.Context, error) (int, error) { return 0, errSecret })

	manager, _ := process.NewManager(e)
	_, _ = manager.AddPool(engine.DefaultPool, process.Defaults())
	_, _ = manager.Start(ctx, process.Definition{NewBody: func() engine.Task { return fails }}, "u")

	l, _ := loader.New(e, "l", loader.Defaults(), loader.Pipeline[int64, []int64]{
		Source:    loader.IDs(1, 1),
		Transform: loader.Chunks[int64](1),
		Consume:   func(context.Context, []int64) error { return errSecret },
	})
	_, _ = l.Run(ctx)
}

// readAfterFailures returns the events and the snapshot that a reader with this header gets.
func readAfterFailures(t *testing.T, token string, header http.Header) (events, snapshot string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		e, _ := newEngine(t, "p")
		handler := serve.Handler(e, serve.Config{Token: token})
		get := func(ctx context.Context, path string) string {
			reply := httptest.NewRecorder()
			request := httptest.NewRequestWithContext(ctx, http.MethodGet, path, nil)
			request.Header = header
			handler.ServeHTTP(reply, request)
			return reply.Body.String()
		}
		ctx, stop := context.WithTimeout(t.Context(), time.Second)
		defer stop()
		time.AfterFunc(time.Millisecond, func() { failInEveryWay(ctx, e) })
		events = get(ctx, "/v1/events")
		snapshot = get(t.Context(), "/v1/snapshot")
	})
	return events, snapshot
}

func TestTheTextOfAnErrorNeedsTheToken(t *testing.T) {
	for name, test := range map[string]struct {
		token    string
		header   http.Header
		seesText bool
	}{
		"no token is set":    {"", http.Header{"Authorization": {"Bearer "}}, false},
		"none is given":      {"key", http.Header{}, false},
		"a wrong one":        {"key", http.Header{"Authorization": {"Bearer other"}}, false},
		"another's read key": {"key", http.Header{bearer.ReadKeyHeader: {bearer.ReadKey("other")}}, false},
		"the token":          {"key", http.Header{"Authorization": {"Bearer key"}}, true},
		"its read key":       {"key", http.Header{bearer.ReadKeyHeader: {bearer.ReadKey("key")}}, true},
	} {
		t.Run(name, func(t *testing.T) {
			events, snapshot := readAfterFailures(t, test.token, test.header)
			for _, reply := range []string{events, snapshot} {
				if strings.Contains(reply, "SECRET") != test.seesText || strings.Contains(reply, "\u009b") {
					t.Errorf("the reply is %s", reply)
				}
			}
			if !strings.Contains(events, `"work":"failed"`) || !strings.Contains(events, "started worker 1") {
				t.Errorf("the events lack the kind of error, or the engine's own words: %s", events)
			}
		})
	}
}

func TestEventsThatCannotBeFlushedAreRefusedWithTheReason(t *testing.T) {
	e, _ := newEngine(t, "p")
	reply := httptest.NewRecorder()
	withoutFlush := struct{ http.ResponseWriter }{reply}

	serve.Handler(e, serve.Config{}).ServeHTTP(withoutFlush, httptest.NewRequest(http.MethodGet, "/v1/events", nil))

	if reply.Code != http.StatusServiceUnavailable || !strings.Contains(reply.Body.String(), "Flush") {
		t.Errorf("got %d %s", reply.Code, reply.Body)
	}
}
