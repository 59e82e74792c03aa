package engine_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/engine"
)

func TestCallReturnsTheResultOrTheError(t *testing.T) {
	errDown := errors.New("down")
	r := newRig(t, engine.JDK, asIs)
	for wanted, want := range map[error]int{nil: 7, errDown: 0} {
		got, err := engine.Call(t.Context(), r.pool, func(context.Context) (int, error) { return 7, wanted })
		wantErr(t, err, wanted)
		equal(t, "the result", got, want)
	}
	_, err := engine.Call(t.Context(), r.engine.Pool("typo"), func(context.Context) (int, error) { return 7, nil })
	wantErr(t, err, engine.ErrNoPool)
}

func TestCallCancelsItsTaskWhenItsContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, pool := realPool(t, engine.Defaults(engine.JDK))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()

		_, err := engine.Call(ctx, pool, func(ctx context.Context) (int, error) { return 7, untilInterrupted(ctx) })

		wantErr(t, err, context.DeadlineExceeded)
		synctest.Wait()
		equal(t, "the active workers", pool.Stats().Active.Value, 0)
	})
}
