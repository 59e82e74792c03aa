package remote_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/engine/process/remote"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const token = "secret"

var quiet = slog.New(slog.DiscardHandler)

// A host runs one process at a time. Its definitions are the words below.
type host struct {
	*testing.T
	*httptest.Server
	runs            atomic.Int64
	began, released chan struct{}
	ended           chan error
}

func newHost(t *testing.T) *host {
	t.Helper()
	h := &host{T: t, began: make(chan struct{}, 9), released: make(chan struct{}), ended: make(chan error, 9)}
	bodies := map[string]engine.Task{
		"tenant": func(ctx context.Context) error {
			tenant, _ := engine.Tenant(ctx)
			panic(tenant)
		},
		"deaf": func(ctx context.Context) error {
			h.began <- struct{}{}
			<-h.released
			return ctx.Err()
		},
		"hold": func(ctx context.Context) error {
			h.runs.Add(1)
			h.began <- struct{}{}
			select {
			case <-h.released:
			case <-ctx.Done():
			}
			h.ended <- ctx.Err()
			return ctx.Err()
		},
	}
	decode := func(word string) (process.Definition, error) {
		if bodies[word] == nil {
			return process.Definition{}, errors.New("no such word")
		}
		return process.Definition{NewBody: func() engine.Task { return bodies[word] }}, nil
	}
	server, err := remote.NewServer(remote.ServerConfig{Token: token, Max: 1, Logger: quiet, Decode: decode})
	if err != nil {
		t.Fatal(err)
	}
	h.Server = httptest.NewServer(server)
	t.Cleanup(h.Close)
	t.Cleanup(server.Close)
	return h
}

// start starts a process in a pool of its own, whose host is at that address.
func start(t *testing.T, address, token, word string) *process.Handle {
	t.Helper()
	e := engine.New(clock.NewReal())
	t.Cleanup(e.Close)
	e.SetLogger(quiet)
	manager, _ := process.NewManager(e)
	config := process.Defaults()
	config.Host, _ = remote.NewClient(e, address, token)
	_, _ = manager.AddPool(engine.DefaultPool, config)
	definition := process.Definition{Encode: func() (string, error) { return word, nil }}
	handle, err := manager.Start(engine.WithTenant(t.Context(), "acme"), definition, "u")
	if err != nil {
		t.Fatal(err)
	}
	return handle
}

func failsWith(t *testing.T, handle *process.Handle, want string) {
	t.Helper()
	_ = handle.Wait(t.Context())
	if status, reason := handle.Status(); status != "failed" || !strings.Contains(reason, want) {
		t.Errorf("it is %s: %s; want it failed with %s", status, reason, want)
	}
}

func (h *host) send(method, id, body string) *http.Response {
	h.Helper()
	request, _ := http.NewRequestWithContext(h.Context(), method, h.URL+"/v1/processes/"+id, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := h.Client().Do(request)
	if err != nil {
		h.Fatal(err)
	}
	h.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func TestEachWayToFailHasItsReason(t *testing.T) {
	h := newHost(t)
	failsWith(t, start(t, h.URL, token, "tenant"), "panic: acme")
	failsWith(t, start(t, h.URL, "wrong", "hold"), "refused the token")
	failsWith(t, start(t, h.URL, "", "hold"), "needs a token")
	failsWith(t, start(t, h.URL, token, "nonsense"), "refused the process: no such word")
	failsWith(t, start(t, h.URL, token, strings.Repeat("x", 2<<20)), "")

	held := start(t, h.URL, token, "hold")
	<-h.began
	failsWith(t, start(t, h.URL, token, "hold"), "limit of 1 running at once")
	h.CloseClientConnections()
	failsWith(t, held, "host "+h.Listener.Addr().String())
	h.Close()
	failsWith(t, start(t, h.URL, token, "hold"), "cannot be reached")
	if h.runs.Load() != 1 {
		t.Errorf("the body ran %d times", h.runs.Load())
	}
}

func TestAServerThatIsNoHostFailsTheProcess(t *testing.T) {
	t.Parallel()
	for want, handler := range map[string]http.HandlerFunc{
		"does not answer as a pooltop host": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "<html>") },
		"refused the process: 307": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		},
		"in mid-process: it was silent for 3s": func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			fmt.Fprintln(w, `{"status":"running"}`)
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		},
	} {
		server := httptest.NewServer(handler)
		failsWith(t, start(t, server.URL, token, "hold"), want)
		server.Close()
	}
}

func TestCancellingReachesTheHost(t *testing.T) {
	h := newHost(t)
	handle := start(t, h.URL, token, "hold")
	<-h.began
	handle.Cancel()
	if <-h.ended == nil {
		t.Error("the body was not interrupted")
	}
}

func TestAProcessWaitsForThePlaceOfOneThatWasCancelled(t *testing.T) {
	h := newHost(t)
	h.send(http.MethodPut, "a", `{"definition": "deaf"}`)
	<-h.began
	h.send(http.MethodDelete, "a", "")
	next := h.send(http.MethodPut, "b", `{"definition": "deaf"}`)
	close(h.released)
	text, _ := io.ReadAll(next.Body)
	if !strings.HasPrefix(string(text), `{"status":"queued"}`) || !strings.Contains(string(text), "succeeded") {
		t.Errorf("the stream is %s", text)
	}
}

func TestAStartSentTwiceRunsOnce(t *testing.T) {
	const order = `{"definition": "hold"}`
	h := newHost(t)
	first, second := h.send(http.MethodPut, "a", order), h.send(http.MethodPut, "a", order)
	close(h.released)
	for _, response := range []*http.Response{first, second, h.send(http.MethodPut, "a", order)} {
		if text, _ := io.ReadAll(response.Body); !strings.HasSuffix(string(text), `{"status":"succeeded"}`+"\n") {
			t.Errorf("the stream is %s", text)
		}
	}
	h.send(http.MethodDelete, "b", "")
	for id, body := range map[string]string{"a": `{"definition": "tenant"}`, "b": order} {
		if code := h.send(http.MethodPut, id, body).StatusCode; code != http.StatusConflict {
			t.Errorf("starting %s gave %d", id, code)
		}
	}
	if h.runs.Load() != 1 {
		t.Errorf("the body ran %d times", h.runs.Load())
	}
}

func TestALostConnectionCancelsOnlyWhatAsksForThat(t *testing.T) {
	h := newHost(t)
	hangUp := func(id, order string) {
		response := h.send(http.MethodPut, id, order)
		<-h.began
		_ = response.Body.Close()
	}
	hangUp("a", `{"definition": "hold", "auto_cancel": true}`)
	if <-h.ended == nil {
		t.Error("the body was not interrupted")
	}

	h = newHost(t)
	hangUp("b", `{"definition": "hold"}`)
	lines := bufio.NewScanner(h.send(http.MethodPut, "b", `{"definition": "hold"}`).Body)
	lines.Scan()
	if !lines.Scan() || lines.Text() != `{"status":"running"}` {
		t.Errorf("a heartbeat later it is %s", lines.Text())
	}
}

func TestTheTokenIsNeitherOptionalNorSentInTheClear(t *testing.T) {
	if _, err := remote.NewServer(remote.ServerConfig{Max: 1}); err == nil {
		t.Error("a server started without a token")
	}
	_, err := remote.NewClient(nil, "http://jobs.invalid", token)
	if err == nil || !strings.Contains(err.Error(), "needs https") {
		t.Errorf("the error is %v", err)
	}
}
