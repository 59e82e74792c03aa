// Package backend is the servers that a scenario calls, and the client that calls them. Package
// scenarios makes a [Backend] for each entry, and the http step calls [Backend.Get].
//
// On the real clock a worker writes its own request to a socket and reads the response, so an orphan
// is a goroutine that is truly stuck in a read. On the virtual clock the same requests get the same
// answers without a socket.
package backend

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
	"github.com/pooltop/pooltop/scenarios/internal/random"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// A Backend is one server and its client. It is safe for concurrent use on a real clock.
type Backend struct {
	engine       *engine.Engine
	name         string
	model        *model
	connectTimes *random.Stream
	// client is nil on the virtual clock. server is nil there too, and for a backend with a url.
	client *client
	server *server

	retries        atomic.Int64
	retrySetting   atomic.Value
	failedCommands commandCounts
}

var errServer = errors.New("500 Internal Server Error")

// New returns a backend. With sockets it listens on loopback, unless it has a url.
func New(e *engine.Engine, settings *spec.Backend, seed int64, sockets bool) (*Backend, error) {
	stream := func(of string) *random.Stream { return random.New(seed, "backends."+settings.Name+"."+of) }
	b := &Backend{engine: e, name: settings.Name, model: &model{
		clock:    scheduler.Of(e.Clock()),
		settings: settings,
		latency:  stream("latency"),
		errors:   stream("errors"),
		hangs:    stream("hangs"),
		bodies:   stream("bodies"),
	}}
	b.connectTimes = stream("connect")
	b.model.health = newHealth(settings)
	switch {
	case settings.URL != nil:
		b.client = &client{url: settings.URL}
	case sockets:
		server, err := serve(b.model)
		if err != nil {
			return nil, fmt.Errorf("backend %s: %w", b.name, err)
		}
		b.server = server
		b.client = &client{url: server.url}
	}
	return b, nil
}

// Configure changes the backend for the requests that it has not begun to serve.
func (b *Backend) Configure(settings *spec.Backend) { b.model.configure(settings) }

// Close ends the backend's connections and its server.
func (b *Backend) Close() {
	if b.client != nil {
		b.client.close()
	}
	if b.server != nil {
		b.server.close()
	}
}

type retryKey struct{}

// Retrying marks the requests made with ctx as retries. setting is the path of the retry step's number
// of attempts, or empty if that step has no id.
func Retrying(ctx context.Context, setting watch.Path) context.Context {
	return context.WithValue(ctx, retryKey{}, setting)
}

// Get makes one request, and returns the body of the response.
func (b *Backend) Get(ctx context.Context) (body string, err error) {
	settings := b.model.current()
	waitCtx := ctx
	if !settings.Cancellable {
		waitCtx = context.WithoutCancel(ctx)
	} else if ctx.Err() != nil {
		return "", engine.ErrInterrupted
	}
	if setting := ctx.Value(retryKey{}); setting != nil {
		b.retries.Add(1)
		b.retrySetting.Store(setting)
	}
	b.publish(ctx, watch.Sent, nil)
	err = b.connect(waitCtx, settings)
	switch {
	case err != nil:
	case b.client == nil:
		body, err = b.simulate(waitCtx, settings)
	case b.server == nil:
		body, err = b.callExternal(waitCtx, settings)
	default:
		body, err = b.callBuiltIn(waitCtx, settings)
	}
	if errors.Is(err, engine.ErrTimeout) {
		err = b.asFailure(fmt.Errorf("read from %s timed out after %s", b.name, watch.Brief(settings.ReadTimeout)))
	} else if err != nil {
		err = b.asFailure(fmt.Errorf("%s: %w", b.name, err))
	}
	b.publish(ctx, watch.Received, err)
	return body, err
}

// connect waits for the backend's connect time. The server sees no request that fails here.
func (b *Backend) connect(ctx context.Context, settings *spec.Backend) error {
	needed := b.connectTimes.Time(settings.Connect)
	if needed == 0 || settings.URL != nil {
		return nil
	}
	connecting := engine.Activity{State: watch.Reading, Detail: watch.ConnectingTo(b.name)}
	err := b.engine.Await(ctx, nil, min(needed, settings.ConnectTimeout), connecting)
	switch {
	case !errors.Is(err, engine.ErrTimeout):
		return err
	case needed >= settings.ConnectTimeout:
		return errors.New("connect timed out after " + watch.Brief(settings.ConnectTimeout))
	default:
		return nil
	}
}

func (b *Backend) simulate(ctx context.Context, settings *spec.Backend) (string, error) {
	x := &exchange{}
	if err := b.model.accept(x); err != nil {
		return "", err
	}
	if err := b.engine.Await(ctx, &x.answered, settings.ReadTimeout, b.reading()); err != nil {
		return "", err
	}
	if x.answer.failed {
		return "", errServer
	}
	return x.answer.body, nil
}

func (b *Backend) reading() engine.Activity {
	return engine.Activity{State: watch.Reading, Detail: b.name}
}

func (b *Backend) publish(ctx context.Context, kind watch.EventKind, err error) {
	if !b.engine.Watched(kind) {
		return
	}
	event := watch.Event{Kind: kind, Target: b.name, Outcome: watch.Success}
	if err != nil {
		event.Outcome = watch.Failure
		event.Text = err.Error()
	}
	b.engine.Publish(ctx, &event)
}

// Describe returns the backend's state.
func (b *Backend) Describe() watch.Backend {
	m := b.model
	m.mu.Lock()
	defer m.mu.Unlock()
	view := watch.Backend{
		Name: b.name, ReadTimeout: m.settings.ReadTimeout, Cancellable: m.settings.Cancellable,
		Requests: m.requests, Serving: m.serving, Waiting: len(m.waiting), PeakServing: m.peak,
	}
	view.FailedCommands = b.failedCommands.clone()
	view.Retries = b.retries.Load()
	view.RetrySetting, _ = b.retrySetting.Load().(watch.Path)
	if m.settings.URL == nil {
		view.Latency = m.settings.Latency.String()
		view.PeakWaiting = m.peakWaiting
		view.Usual = m.health.usual
		view.Slowdown = m.health.slowdown
	}
	return view
}
