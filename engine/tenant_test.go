package engine_test

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
)

func TestWhichTenantATaskGets(t *testing.T) {
	for policy, want := range map[engine.TenantPolicy]struct {
		seen, idle string
		wrong      int64
	}{
		engine.CallersTenant:   {"a,b,,c,", "", 0},
		engine.NoTenant:        {",,,,", "", 0},
		engine.InheritedTenant: {"a,a,a,a,", "a", 3},
	} {
		t.Run(string(policy), func(t *testing.T) {
			r := newRig(t, engine.JDK, func(c *engine.Config) { c.Tenant = policy })
			seen := ""
			for _, tenant := range []string{"a", "b", "", "c"} {
				future, _ := r.pool.Submit(engine.WithTenant(t.Context(), tenant), func(ctx context.Context) error {
					own, err := engine.Tenant(context.WithoutCancel(ctx))
					seen += own + ","
					if tenant == "b" {
						panic("boom") // which must leave nothing behind either
					}
					return err
				})
				_ = r.await(future)
			}
			equal(t, "what the tasks saw", seen, want.seen)
			equal(t, "the idle worker's", r.engine.Snapshot().Pools[0].Workers[0].Tenant, want.idle)
			equal(t, "the tasks with the wrong one", r.pool.Stats().WrongTenant.Value, want.wrong)
		})
	}
}

func TestErrorsThatNoCallerSeesAreLogged(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	var log strings.Builder
	r.engine.SetLogger(slog.New(slog.NewTextHandler(&log, nil)))
	fails := func(context.Context) error { return errors.New("down") }

	_ = r.await(r.submit(fails))
	equal(t, "the log of an error that a caller got", log.String(), "")
	_ = r.pool.Execute(t.Context(), fails)
	_ = r.pool.Execute(t.Context(), func(context.Context) error { panic("boom") })
	r.pass(time.Second)

	for _, want := range []string{"worker=p-thread-1 error=down", `worker=p-thread-1 error="panic: boom"`} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("the log lacks %s:\n%s", want, &log)
		}
	}
}

func TestAContextThatATaskKeepsStaysItsOwn(t *testing.T) {
	_, pool := realPool(t, engine.Defaults(engine.JDK))
	kept, handed := make([]context.Context, 100), make(chan context.Context)
	for i := range kept {
		wantErr(t, pool.Execute(engine.WithTenant(t.Context(), strconv.Itoa(i)), func(ctx context.Context) error {
			handed <- ctx
			return nil
		}), nil)
		kept[i] = <-handed
	}
	for i, ctx := range kept {
		tenant, _ := engine.Tenant(ctx)
		equal(t, "the tenant", tenant, strconv.Itoa(i))
	}
}
