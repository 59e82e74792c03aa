package engine_test

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A rig is one pool, named p, on the virtual clock.
type rig struct {
	*testing.T
	engine *engine.Engine
	pool   *engine.Pool
	config engine.Config
}

func newRig(t *testing.T, kind engine.Kind, adjust func(*engine.Config)) *rig {
	t.Helper()
	return rigOn(t, engine.New(clock.NewVirtual()), kind, adjust)
}

func newJavaRig(t *testing.T, kind engine.Kind, adjust func(*engine.Config)) *rig {
	t.Helper()
	return rigOn(t, engine.NewJavaModel(clock.NewVirtual()), kind, adjust)
}

func rigOn(t *testing.T, e *engine.Engine, kind engine.Kind, adjust func(*engine.Config)) *rig {
	t.Helper()
	r := &rig{T: t, engine: e, config: engine.Defaults(kind)}
	r.engine.SetLogger(slog.New(slog.DiscardHandler))
	t.Cleanup(r.engine.Close)
	adjust(&r.config)
	var err error
	r.pool, err = r.engine.NewPool("p", r.config)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func asIs(*engine.Config) {}

func sized(core, most, queue int) func(*engine.Config) {
	return func(c *engine.Config) { c.Core, c.Max, c.Queue = core, most, queue }
}

func (r *rig) sleeps(d time.Duration) engine.Task {
	return func(ctx context.Context) error { return r.engine.Sleep(ctx, d) }
}

func (r *rig) blocks(d time.Duration) engine.Task {
	return func(ctx context.Context) error { return r.engine.Sleep(context.WithoutCancel(ctx), d) }
}

func (r *rig) submit(task engine.Task) *engine.Future {
	r.Helper()
	future, err := r.pool.Submit(r.Context(), task)
	if err != nil {
		r.Fatal(err)
	}
	return future
}

func (r *rig) await(f *engine.Future) error {
	return f.Wait(r.Context(), clock.Forever, engine.ThenLeave)
}

func (r *rig) pass(d time.Duration) {
	r.Helper()
	wantErr(r.T, r.engine.Sleep(r.Context(), d), nil)
}

func (r *rig) now() time.Duration { return r.engine.Clock().Now() }

func (r *rig) configure(adjust func(*engine.Config)) {
	r.Helper()
	adjust(&r.config)
	wantErr(r.T, r.pool.Configure(r.config), nil)
}

func (r *rig) workerNames() (names []string) {
	for _, w := range r.engine.Snapshot().Pools[0].Workers {
		names = append(names, w.Name)
	}
	return names
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func wantErr(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("the error is %v, want %v", got, want)
	}
}
