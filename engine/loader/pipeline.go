package loader

import (
	"context"
	"errors"
	"slices"

	"github.com/pooltop/pooltop/engine"
)

// A Pipeline is what a loader does. It reads items of type R, and queues entries of
// type Q. A panic in any of its stages fails the run, as an error does.
type Pipeline[R, Q any] struct {
	Source Source[R]
	// Transform turns a page into entries, typically with [Chunks].
	Transform func(ctx context.Context, page []R) ([]Q, error)
	// Count returns how many items an entry holds. It is nil if that cannot be
	// known, and the loader then counts the entries themselves.
	Count   func(entry Q) int
	Consume func(ctx context.Context, entry Q) error
	// Executor, if not nil, makes each run's executor. The run always shuts it down.
	Executor func() (Executor, error)
}

// An Executor runs a loader's puts, one page at a time. An [*engine.Pool] is an Executor.
type Executor interface {
	Execute(ctx context.Context, task engine.Task) error
	Shutdown(ctx context.Context) error
}

// ItemsIn returns how many items an entry is expected to hold, or 0 if that cannot be known.
func (p Pipeline[R, Q]) ItemsIn(entry Q) int {
	if p.Count == nil {
		return 0
	}
	return p.Count(entry)
}

// Chunks returns a transform that cuts a page into chunks of up to size items,
// which must be at least 1.
func Chunks[R any](size int) func(context.Context, []R) ([][]R, error) {
	return func(_ context.Context, page []R) ([][]R, error) {
		return slices.Collect(slices.Chunk(page, size)), nil
	}
}

// An entry is a Q with its type hidden, so that a Loader need not be generic.
type entry struct {
	items   int64
	consume engine.Task
}

// read takes the source to its end, and hands each page's entries to the run.
func (p Pipeline[R, Q]) read(ctx context.Context, r *run) (err error) {
	pages, err := p.Source(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, pages.Close()) }()
	if p.Count != nil { // or the total would be in items, and the progress in entries
		r.expect(pages.Total())
	}
	for {
		page, err := pages.Next(ctx)
		if err != nil || len(page) == 0 {
			return err
		}
		r.countRead(ctx, len(page))
		transformed, err := p.Transform(ctx, page)
		if err != nil {
			return err
		}
		if err := r.handOver(ctx, p.entries(transformed)); err != nil {
			return err
		}
	}
}

func (p Pipeline[R, Q]) entries(transformed []Q) []entry {
	entries := make([]entry, len(transformed))
	for i, each := range transformed {
		entries[i] = entry{items: 1, consume: func(ctx context.Context) error { return p.Consume(ctx, each) }}
		if p.Count != nil {
			entries[i].items = int64(p.ItemsIn(each))
		}
	}
	return entries
}
