package backend

import (
	"context"

	"github.com/pooltop/pooltop/engine"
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

func (b *Backend) callOutside(ctx context.Context, settings *spec.Backend) (string, error) {
	defer b.model.visit()()
	return b.read(ctx, settings, &engine.Signal{}, "")
}

func (b *Backend) read(ctx context.Context, settings *spec.Backend, answered *engine.Signal, ticket string) (body string, err error) {
	socketCtx, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	activity := b.reading()
	activity.Abort, activity.Outside = abort, b.server == nil
	activity.Block = func() { body, err = b.client.get(socketCtx, ticket) }
	if ended := b.engine.Await(ctx, answered, settings.ReadTimeout, activity); ended != nil {
		return "", ended
	}
	return body, err
}
