package service_test

import (
	"context"
	"log/slog"
	"net/http"
	"testing"
	"testing/synctest"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/serve"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/service"
	"github.com/pooltop/pooltop/internal/dev/controltest"
	"github.com/pooltop/pooltop/internal/dev/probetest"
)

// busyService returns the client of a service with the contract's pool, whose tasks run until they are interrupted.
func busyService(t *testing.T) *service.Service {
	t.Helper()
	e := engine.New(clock.NewReal())
	e.SetLogger(slog.New(slog.DiscardHandler))
	t.Cleanup(e.Close)
	config := engine.Defaults(engine.JDK)
	config.Core = controltest.Workers
	config.Max = controltest.Workers
	pool, err := e.NewPool(controltest.Pool, config)
	if err != nil {
		t.Fatal(err)
	}
	for i := range controltest.Workers + controltest.Queued {
		future, err := pool.Submit(t.Context(), func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		})
		if err != nil {
			t.Fatal(err)
		}
		if i >= controltest.Workers+controltest.Queued-controltest.Cancelled {
			future.Cancel(false)
		}
	}
	synctest.Wait()

	const token = "s3cret-s3cret-s3cret"
	handler := serve.Handler(e, serve.Config{Token: token, Logger: slog.New(slog.DiscardHandler)})
	client := probetest.Client(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/events" { // the client in memory cannot read a stream
			http.NotFound(w, r)
			return
		}
		handler.ServeHTTP(w, r)
	})
	client.URL.Scheme = "https"
	return service.New(client, client.URL, token)
}

func TestAServiceKeepsTheContractOfControls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { controltest.Run(t, busyService(t)) })
}

func TestAServicesWorkCanBeInterruptedAndCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := busyService(t)
		session := controltest.Follow(t, client)
		awaitQueued := func(want int) *watch.Pool {
			return session.Await(t, "the queue's depth", func(p *watch.Pool) bool { return p.Queued.Value == want })
		}
		workers := awaitQueued(controltest.Queued).Workers

		if err := client.Do(watch.Action{Verb: watch.Interrupt, Target: workers[0].Name}); err != nil {
			t.Fatal(err)
		}
		awaitQueued(controltest.Queued - 1)
		if err := client.Cancel(workers[1].Call); err != nil {
			t.Fatal(err)
		}
		awaitQueued(controltest.Queued - 2)
	})
}
