// Package probetest runs probes against handlers in memory, so that a test can use testing/synctest's time.
package probetest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"

	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/attach/web"
)

// Client returns a client whose every request is answered by handler.
func Client(t *testing.T, handler http.HandlerFunc) *web.Client {
	t.Helper()
	client, err := web.New("http://shop.test", nil)
	if err != nil {
		t.Fatal(err)
	}
	client.Transport = transport{handler}
	return client
}

type transport struct{ handler http.Handler }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	t.handler.ServeHTTP(recorder, request)
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

// Watch follows a probe until the test ends. It must be called in a synctest bubble, and returns
// once the probe has first come to wait.
func Watch(t *testing.T, p probe.Probe) *probe.Watcher {
	t.Helper()
	watcher := probe.NewWatcher(probe.Target{Probe: p, Name: "shop"})
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		watcher.Run(ctx)
	}()
	t.Cleanup(func() {
		stop()
		<-ended
	})
	synctest.Wait()
	return watcher
}
