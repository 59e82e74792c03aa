package engine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/watch"
)

func TestEachKindNamesItsWorkers(t *testing.T) {
	for kind, want := range map[engine.Kind]string{
		engine.JDK: "p-thread-1", engine.Spring: "p-1", engine.Tomcat: "p-exec-1",
		engine.Hystrix: "hystrix-p-1", engine.PerTask: "Thread-1",
	} {
		r := newRig(t, kind, asIs)
		r.submit(r.sleeps(time.Second))
		equal(t, string(kind)+"'s first worker", r.workerNames()[0], want)
	}
}

func TestRaisingCoreStartsQueuedWorkAtOnce(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	for range 3 {
		r.submit(r.sleeps(time.Second))
	}
	r.configure(sized(5, 5, engine.Unbounded))
	equal(t, "the workers", r.pool.Stats().Size.Value, 3)
	equal(t, "the queue", r.pool.Stats().Queued.Value, 0)
}

func TestShrinkingInterruptsNothing(t *testing.T) {
	r := newRig(t, engine.JDK, sized(3, 3, 0))
	task := r.sleeps(time.Second)
	futures := []*engine.Future{r.submit(task), r.submit(task), r.submit(task)}
	r.configure(sized(1, 1, 0))
	for _, f := range futures {
		wantErr(t, r.await(f), nil)
	}
	equal(t, "the workers", r.pool.Stats().Size.Value, 1)
}

func TestIdleWorkersGoAfterKeepAlive(t *testing.T) {
	r := newRig(t, engine.JDK, sized(1, 2, 0))
	r.submit(r.sleeps(time.Second))
	r.submit(r.sleeps(time.Second))
	r.pass(time.Minute)
	equal(t, "the workers just before", r.pool.Stats().Size.Value, 2)
	r.pass(2 * time.Second)
	equal(t, "the workers just after", r.pool.Stats().Size.Value, 1)
	r.configure(func(c *engine.Config) { c.CoreTimeout = true })
	r.pass(61 * time.Second)
	equal(t, "the workers with CoreTimeout", r.pool.Stats().Size.Value, 0)
}

func TestABadConfigNamesEveryBrokenRuleAndChangesNothing(t *testing.T) {
	r := newRig(t, engine.JDK, asIs)
	bad := r.config
	bad.Core, bad.Max, bad.Queue = 5, 2, -1
	equal(t, "the error", r.pool.Configure(bad).Error(), "max 2 is below core 5\nqueue must not be negative")
	equal(t, "the error", r.pool.Configure(engine.Defaults(engine.Tomcat)).Error(), "kind cannot be changed")
	equal(t, "core", r.pool.Stats().Core.Value, 1)
	if _, err := r.engine.NewPool("p", r.config); err == nil || !strings.Contains(err.Error(), "already exists") {
		t.Errorf("a second pool p gave %v", err)
	}
}

func TestAShutdownThatGivesUpLeavesOrphans(t *testing.T) {
	r := newRig(t, engine.JDK, func(c *engine.Config) { c.AwaitTermination = time.Second })
	r.submit(r.blocks(time.Hour))
	wantErr(t, r.pool.ShutdownNow(t.Context()), engine.ErrTimeout)
	r.pass(time.Second)
	equal(t, "the status", r.pool.Stats().Status, watch.Draining)
	equal(t, "the orphans", r.pool.Stats().Orphans.Value, 1)
}
