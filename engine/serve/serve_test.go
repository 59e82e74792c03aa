package serve_test

import (
	"bufio"
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/borrow"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/serve"
)

func newEngine(t *testing.T, pool string) (*engine.Engine, *engine.Pool) {
	t.Helper()
	e := engine.New(clock.NewReal())
	t.Cleanup(e.Close)
	p, err := e.NewPool(pool, engine.Defaults(engine.JDK))
	if err != nil {
		t.Fatal(err)
	}
	return e, p
}

func ask(h http.Handler, route, token, body string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(route, " ")
	w, r := httptest.NewRecorder(), httptest.NewRequest(method, path, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer "+token)
	h.ServeHTTP(w, r)
	return w
}

func TestAWriteNeedsTheTokenIsAllOrNothingAndIsLogged(t *testing.T) {
	e, p := newEngine(t, "p")
	_, _ = borrow.New(e, "db", borrow.Defaults())
	_, _ = hystrix.New(e, "c", hystrix.Defaults())
	const grow = `{"path":"pools.p.core","value":"5"}`
	for _, c := range []struct {
		has, given, body string
		status, core     int
	}{
		{"", "", "[" + grow + "]", http.StatusForbidden, 1},
		{"key", "", "[" + grow + "]", http.StatusUnauthorized, 1},
		{"key", "key", grow, http.StatusBadRequest, 1},
		{"key", "key", strings.Repeat(" ", 1<<20), http.StatusRequestEntityTooLarge, 1},
		{"key", "key", "[" + grow + `,{"path":"pools.db.max","value":"0"}]`, http.StatusUnprocessableEntity, 1},
		{"key", "key", "[" + grow + `,{"path":"pools.p.max","value":"2"}]`, http.StatusUnprocessableEntity, 1},
		{"key", "key", "[" + grow + `,{"path":"commands.c.timeout","value":"soon"}]`,
			http.StatusUnprocessableEntity, 1},
		{"key", "key", "[" + grow + `,{"path":"pools.q\n.core","value":"1"}]`, http.StatusUnprocessableEntity, 1},
		{"key", "key", "[" + grow + `,{"path":"commands.c.timeout","value":"forever"},` +
			`{"path":"pools.db.max","value":"3"}]`, http.StatusOK, 5},
	} {
		var log strings.Builder
		handler := serve.Handler(e, serve.Config{Token: c.has, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		w := ask(handler, "POST /v1/set", c.given, c.body)
		if w.Code != c.status || p.Stats().Max.Value != c.core || strings.Count(log.String(), "\n") != 1 {
			t.Errorf("%.80s: %d %s, with max %v and the log %q", c.body, w.Code, w.Body, p.Stats().Max, &log)
		}
	}
	if s := e.Snapshot(); s.Commands[0].Timeout.Value != clock.Forever || s.Pool("db").Max.Value != 3 {
		t.Errorf("%+v", s)
	}
}

func TestAnActionNeedsTheTokenAndIsLogged(t *testing.T) {
	e, _ := newEngine(t, "p")
	const purge = `{"verb":"purge","target":"p"}`
	tests := []struct {
		has, given, body string
		status           int
		logged           string
	}{
		{"", "", purge, http.StatusForbidden, "no token"},
		{"key", "other", purge, http.StatusUnauthorized, "wrong or missing"},
		{"key", "key", "[" + purge + "]", http.StatusBadRequest, "expected an action"},
		{"key", "key", `{"verb":"purge"}`, http.StatusBadRequest, "expected an action"},
		{"key", "key", strings.Repeat(" ", 1<<20), http.StatusRequestEntityTooLarge, "refused a change"},
		{"key", "key", `{"verb":"shutdown","target":"p"}`, http.StatusUnprocessableEntity, `action="shutdown p"`},
		{"key", "key", `{"verb":"cancel","target":"p"}`, http.StatusUnprocessableEntity, "the number of a call"},
		{"key", "key", `{"verb":"interrupt","target":"p\n"}`, http.StatusUnprocessableEntity, "no thread named"},
		{"key", "key", purge, http.StatusOK, `msg="made a change" from=192.0.2.1:1234 action="purge p"`},
	}
	for _, test := range tests {
		var log strings.Builder
		handler := serve.Handler(e, serve.Config{Token: test.has, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		w := ask(handler, "POST /v1/do", test.given, test.body)
		loggedOnce := strings.Count(log.String(), "\n") == 1 && strings.Contains(log.String(), test.logged)
		if w.Code != test.status || !loggedOnce {
			t.Errorf("%.80s: %d %s, with the log %q", test.body, w.Code, w.Body, &log)
		}
	}
}

func TestANameCannotForgeAMetric(t *testing.T) {
	e, _ := newEngine(t, "a\"} 1\nforged{x=\"\xff")
	page := ask(serve.Handler(e, serve.Config{}), "GET /metrics", "", "").Body.String()
	if strings.Contains(page, "\nforged") ||
		!strings.Contains(page, `pooltop_pool_orphaned_workers{kind="jdk",pool="a\"} 1\\nforged{x=\"\\xff"} 0`) {
		t.Error(page)
	}
}

// stalled is a client that takes nothing until it is let go.
type stalled struct {
	http.ResponseWriter
	writing, letGo chan struct{}
	rest           chan string
}

func (s stalled) Flush() {}

func (s stalled) Write(p []byte) (int, error) {
	select {
	case s.writing <- struct{}{}:
		<-s.letGo
	case s.rest <- string(p):
	}
	return len(p), nil
}

func TestAStalledClientHoldsNoPoolUpAndIsToldWhatItMissed(t *testing.T) {
	e, p := newEngine(t, "p")
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	client := stalled{httptest.NewRecorder(), make(chan struct{}), make(chan struct{}), make(chan string)}
	request := httptest.NewRequestWithContext(ctx, http.MethodGet, "/v1/events", nil)
	go serve.Handler(e, serve.Config{}).ServeHTTP(client, request)
	<-client.writing
	for range 5000 {
		future, err := p.Submit(ctx, func(context.Context) error { return nil })
		if err != nil || future.Wait(ctx, clock.Forever, "") != nil {
			t.Fatal(err)
		}
	}
	close(client.letGo)
	sent := <-client.rest
	if !strings.HasPrefix(sent, `data: {"at_ns":`) || !strings.Contains(sent, `"kind":"skipped"`) {
		t.Errorf("%.200s", sent)
	}
}

func TestStreamsAreBounded(t *testing.T) {
	e, _ := newEngine(t, "p")
	server := httptest.NewServer(serve.Handler(e, serve.Config{}))
	defer server.Close()
	for i := 1; ; i++ {
		reply, err := http.Get(server.URL + "/v1/events")
		if err != nil || i > 100 {
			t.Fatal(i, err)
		}
		defer reply.Body.Close()
		if line, _ := bufio.NewReader(reply.Body).ReadString('\n'); reply.StatusCode != http.StatusOK {
			if !strings.Contains(line, "limit of 16") || i != 17 {
				t.Errorf("client %d got %s", i, line)
			}
			return
		}
	}
}

func TestAnUnboundedLimitIsInfinite(t *testing.T) {
	e, _ := newEngine(t, "p")
	page := ask(serve.Handler(e, serve.Config{}), "GET /metrics", "", "").Body.String()
	if !strings.Contains(page, `pooltop_pool_queue_limit_tasks{kind="jdk",pool="p"} +Inf`) {
		t.Error(page)
	}
}
