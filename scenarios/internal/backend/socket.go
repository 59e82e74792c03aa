package backend

import (
	"context"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// callBuiltIn hands the request to the model before it is written, so that the
// order of requests, and so their random draws, do not depend on the network.
func (b *Backend) callBuiltIn(ctx context.Context, settings *spec.Backend) (string, error) {
	x := &exchange{written: make(chan struct{})}
	ticket, forget := b.server.expect(x)
	defer forget()
	if err := b.model.accept(x); err != nil {
		return "", err
	}
	return b.read(ctx, settings, &x.answered, ticket)
}

// callExternal makes a request to the user's own server.
func (b *Backend) callExternal(ctx context.Context, settings *spec.Backend) (string, error) {
	defer b.model.countExternal()()
	return b.read(ctx, settings, &engine.Signal{}, "")
}

// read makes a request on a socket, from the calling thread, which the engine shows as reading
// meanwhile.
func (b *Backend) read(
	ctx context.Context, settings *spec.Backend, answered *engine.Signal, ticket string,
) (body string, err error) {
	socketCtx, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	dialTimeout := clock.Forever // the built-in server's connect time has been waited for already
	if b.server == nil {
		dialTimeout = settings.ConnectTimeout
	}
	activity := b.reading()
	activity.Abort = abort
	activity.Outside = b.server == nil
	activity.Block = func() { body, err = b.client.get(socketCtx, ticket, dialTimeout) }
	if ended := b.engine.Await(ctx, answered, settings.ReadTimeout, activity); ended != nil {
		return "", ended
	}
	return body, err
}
