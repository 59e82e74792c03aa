package process_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/process"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type rig struct {
	*testing.T
	*engine.Engine
	manager *process.Manager
	log     strings.Builder
}

func newRig(t *testing.T, c clock.Clock) *rig {
	t.Helper()
	r := &rig{T: t, Engine: engine.New(c)}
	t.Cleanup(r.Close)
	r.SetLogger(slog.New(slog.NewTextHandler(&r.log, nil)))
	r.manager, _ = process.NewManager(r.Engine)
	return r
}

func sized(most, queue, perUser int) process.Config {
	c := process.Defaults()
	c.Max, c.Queue, c.PerUser = most, queue, perUser
	return c
}

func (r *rig) add(id string, config process.Config) *process.Pool {
	r.Helper()
	p, err := r.manager.AddPool(id, config)
	if err != nil {
		r.Fatal(err)
	}
	return p
}

func define(body engine.Task) process.Definition {
	return process.Definition{Name: "job", NewBody: func() engine.Task { return body }}
}

func (r *rig) takesAnHour() process.Definition {
	return define(func(ctx context.Context) error { return r.Sleep(ctx, time.Hour) })
}

func (r *rig) start(d process.Definition, user string, pools ...string) *process.Handle {
	r.Helper()
	h, err := r.manager.Start(r.Context(), d, user, pools...)
	if err != nil {
		r.Fatal(err)
	}
	return h
}

// are lets a second pass, and checks each handle's status and reason.
func (r *rig) are(want string, handles ...*process.Handle) {
	r.Helper()
	_ = r.Sleep(r.Context(), time.Second)
	var got []string
	for _, h := range handles {
		status, reason := h.Status()
		got = append(got, strings.TrimSuffix(fmt.Sprintf("%s: %s", status, reason), ": "))
	}
	if strings.Join(got, ", ") != want {
		r.Errorf("the processes are %q, want %s", got, want)
	}
}

func (r *rig) refuses(user string, want process.LimitError, pools ...string) {
	r.Helper()
	_, err := r.manager.Start(r.Context(), r.takesAnHour(), user, pools...)
	if got, ok := errors.AsType[*process.LimitError](err); !ok || *got != want || !errors.Is(err, engine.ErrRejected) {
		r.Errorf("the error is %v, want %+v", err, want)
	}
}

func TestARefusalSaysWhichLimitAndWhose(t *testing.T) {
	r := newRig(t, clock.NewVirtual())
	r.add("p", sized(1, 2, 2))
	first, second := r.start(r.takesAnHour(), "u1", "p"), r.start(r.takesAnHour(), "u1", "p")
	r.refuses("u1", process.LimitError{Limit: process.UserLimit, Pool: "p", User: "u1", Allowed: 2}, "p")
	r.start(r.takesAnHour(), "u2", "p")
	r.refuses("u3", process.LimitError{Limit: process.PoolLimit, Pool: "p", User: "u3", Allowed: 3}, "p")
	r.are("running, queued", first, second)
	if got := fmt.Sprint(r.Snapshot().ProcessPools[0].Users); got != "[{u1 1 1} {u2 0 1}]" {
		t.Errorf("the usage is %s", got)
	}

	second.Cancel()
	r.start(r.takesAnHour(), "u1", "p") // in the place that it freed, of both kinds
}

func TestStartTakesTheFirstPoolThatExistsAndAdmits(t *testing.T) {
	r := newRig(t, clock.NewVirtual())
	if _, err := r.manager.Start(t.Context(), r.takesAnHour(), "u", "a"); !errors.Is(err, process.ErrNoPool) {
		t.Errorf("with no pools the error is %v", err)
	}
	for _, id := range []string{"a", "b", engine.DefaultPool} {
		r.add(id, process.Defaults())
	}
	r.start(r.takesAnHour(), "u", "missing", "a", "b")
	r.start(r.takesAnHour(), "u", "missing", "a", "b")
	r.refuses("u", process.LimitError{Limit: process.PoolLimit, Pool: "a", User: "u", Allowed: 1}, "a", "b")
	r.start(r.takesAnHour(), "u", "missing")
	for i, want := range []string{"a", "b", engine.DefaultPool} {
		if got := r.Snapshot().Processes[i].Pool; got != want {
			t.Errorf("process %d is in %s, want %s", i, got, want)
		}
	}
}

type elsewhere struct{}

func (elsewhere) Name() string { return "far" }

func (elsewhere) Run(_ context.Context, d process.Definition, user string) error {
	return fmt.Errorf("%s of %s went elsewhere", d.Name, user)
}

func TestEveryAttributeCanChangeWhileProcessesRun(t *testing.T) {
	r := newRig(t, clock.NewVirtual())
	pool := r.add("p", sized(1, 2, 3))
	long := r.takesAnHour()
	a, b, c := r.start(long, "u", "p"), r.start(long, "u", "p"), r.start(long, "u", "p")

	_ = pool.Configure(sized(2, 2, 3))
	r.are("running, running, queued", a, b, c)

	lowered := sized(1, 0, 1)
	lowered.Host = elsewhere{}
	err := errors.Join(pool.Configure(lowered), pool.Rename("q"))
	if err != nil || r.manager.Pool("p") != nil || r.Pool("q") == nil {
		t.Errorf("after the renaming: %v", err)
	}
	r.are("running, running, queued", a, b, c)
	r.refuses("u", process.LimitError{Limit: process.UserLimit, Pool: "q", User: "u", Allowed: 1}, "q")

	_ = c.Wait(t.Context())
	r.are("succeeded, succeeded, failed: job of u went elsewhere", a, b, c)
}

func TestTheEnvironmentsInitializersRunInOrderBeforeANewBody(t *testing.T) {
	r := newRig(t, clock.NewVirtual())
	r.add(engine.DefaultPool, process.Defaults())
	ran := ""
	note := func(word string) engine.Task {
		return func(ctx context.Context) error {
			status, _ := process.Current(ctx).Status()
			ran += word + " while " + string(status) + "; "
			return nil
		}
	}
	d := define(note("body"))
	d.Environment = process.Backend
	d.Initializers = map[process.Environment][]engine.Task{
		process.Backend:    {note("one"), note("two")},
		process.Standalone: {note("other")},
	}
	err := r.start(d, "u").Wait(t.Context())
	if err != nil || ran != "one while running; two while running; body while running; " {
		t.Errorf("it ran %q, and gave %v", ran, err)
	}
}

func TestNothingEscapesToTheStarter(t *testing.T) {
	r := newRig(t, clock.NewVirtual())
	r.add(engine.DefaultPool, sized(1, 9, 9))
	fails := func(context.Context) error { return errors.New("down") }
	unready := r.takesAnHour()
	unready.Initializers = map[process.Environment][]engine.Task{process.Standalone: {fails}}
	r.are("failed: down, failed: panic: boom, "+
		"failed: initializing standalone: down, failed: the definition has no body",
		r.start(define(fails), "u"),
		r.start(process.Definition{NewBody: func() engine.Task { panic("boom") }}, "u"),
		r.start(unready, "u"),
		r.start(process.Definition{}, "u"))
	log := r.log.String()
	if strings.Count(log, "process failed") != 4 ||
		!strings.Contains(log, "user=u worker=default-process-1 error=down") {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestACancelledBodyThatRunsOnKeepsItsPlace(t *testing.T) {
	r := newRig(t, clock.NewVirtual())
	pool := r.add(engine.DefaultPool, sized(2, 0, 1))
	ignoresInterrupts := func(ctx context.Context) error { return r.Sleep(context.WithoutCancel(ctx), time.Minute) }
	deaf := r.start(define(ignoresInterrupts), "u")
	r.are("running", deaf)

	if !deaf.Cancel() || deaf.Cancel() || !errors.Is(deaf.Wait(t.Context()), engine.ErrCancelled) {
		t.Error("only the first Cancel should count, and end the wait")
	}

	r.are("cancelled: cancelled on request", deaf)
	r.refuses("u", process.LimitError{Limit: process.UserLimit, Pool: engine.DefaultPool, User: "u", Allowed: 1})
	_ = r.Sleep(t.Context(), time.Minute)
	r.are("cancelled: cancelled on request, running", deaf, r.start(r.takesAnHour(), "u"))
	if wasted := pool.Stats().Wasted.Value; wasted != 59*time.Second {
		t.Errorf("it wasted %v", wasted)
	}
}

func TestAutoCancellationFollowsTheOwnersScope(t *testing.T) {
	const left = "cancelled: cancelled because its owner left"
	r := newRig(t, clock.NewVirtual())
	r.add(engine.DefaultPool, sized(9, 0, 9))
	auto := r.takesAnHour()
	auto.AutoCancel = true
	ctx, endScope := context.WithCancel(t.Context())
	scoped, _ := r.manager.Start(ctx, auto, "u1")
	lasting, _ := r.manager.Start(ctx, r.takesAnHour(), "u1")
	mine, theirs := r.start(auto, "u1"), r.start(auto, "u2")

	endScope()
	r.are(left+", running, running, running", scoped, lasting, mine, theirs)
	if _, err := r.manager.Start(ctx, auto, "u1"); !errors.Is(err, engine.ErrCancelled) {
		t.Errorf("a start for an owner who has left gave %v", err)
	}
	r.manager.Leave("u1")
	r.are("running, "+left+", running", lasting, mine, theirs)
}

func TestAShutdownThatInterruptsEndsEveryHandle(t *testing.T) {
	r := newRig(t, clock.NewVirtual())
	r.add("p", sized(1, 1, 2))
	running, queued := r.start(r.takesAnHour(), "u", "p"), r.start(r.takesAnHour(), "u", "p")
	_ = r.Pool("p").ShutdownNow(t.Context())
	_, err := r.manager.Start(t.Context(), r.takesAnHour(), "u", "p")
	if err == nil || !strings.Contains(err.Error(), "shut down") {
		t.Errorf("the next start gave %v", err)
	}
	r.are("cancelled: cancelled by an interrupt, cancelled: cancelled: dropped by the pool's shutdown", running, queued)
}

func TestATerminatedPoolFreesItsIdentifier(t *testing.T) {
	r := newRig(t, clock.NewVirtual())
	first := r.add("p", sized(1, 1, 2))
	if err := r.Pool("p").Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}

	second := r.add("p", sized(1, 1, 2))

	if err := first.Rename("q"); err == nil {
		t.Error("the terminated pool was renamed")
	}
	if pools := r.Snapshot().ProcessPools; len(pools) != 1 || r.manager.Pool("p") != second {
		t.Errorf("the pools are %+v", pools)
	}
}

func TestAnUnknownPoolAnswersWithAnError(t *testing.T) {
	missing := newRig(t, clock.NewVirtual()).manager.Pool("typo")
	for _, err := range []error{missing.Configure(process.Defaults()), missing.Rename("p")} {
		if !errors.Is(err, engine.ErrNoPool) || missing.Stats().Size.Known {
			t.Errorf("the error is %v", err)
		}
	}
}

func TestAStartWithADoneContextIsRefused(t *testing.T) {
	r := newRig(t, clock.NewVirtual())
	r.add(engine.DefaultPool, sized(1, 1, 2))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := r.manager.Start(ctx, r.takesAnHour(), "u"); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestTheLimitsHoldUnderConcurrentUse(t *testing.T) {
	const perUser = 2
	r := newRig(t, clock.NewReal())
	pool := r.add(engine.DefaultPool, sized(3, 2, perUser))
	var running [3]atomic.Int64
	var starters sync.WaitGroup
	for seed := range uint64(8) {
		starters.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 200 {
				user := random.IntN(len(running))
				d := define(func(ctx context.Context) error {
					defer running[user].Add(-1)
					if n := running[user].Add(1); n > perUser {
						t.Errorf("user %d has %d running", user, n)
					}
					return r.Sleep(ctx, 20*time.Microsecond)
				})
				d.AutoCancel = true
				ctx, endScope := context.WithCancel(t.Context())
				if h, err := r.manager.Start(ctx, d, fmt.Sprint(user)); err == nil {
					[]func(){
						endScope,
						func() { h.Cancel() },
						func() { r.manager.Leave(fmt.Sprint(user)) },
						func() { r.Snapshot() },
						func() { _ = pool.Configure(sized(1+random.IntN(4), 2, perUser)) },
					}[random.IntN(5)]()
					_ = h.Wait(t.Context())
				}
				endScope()
			}
		})
	}
	starters.Wait()
	for pool.Stats().Active.Value > 0 { // a cancelled process keeps its place until its body ends
		runtime.Gosched()
	}
	s := pool.Stats()
	if len(r.Snapshot().ProcessPools[0].Users) > 0 || s.Completed.Value+s.Cancelled.Value+s.Rejected.Value != 8*200 {
		t.Errorf("places are still held, or a process was lost: %+v", r.Snapshot())
	}
}

func TestOnlyItsOwnCancellationMakesAProcessCancelled(t *testing.T) {
	r := newRig(t, clock.NewVirtual())
	r.add(engine.DefaultPool, sized(2, 1, 9))
	handles := []*process.Handle{r.start(define(func(context.Context) error { return engine.ErrCancelled }), "u")}
	r.are("failed: cancelled", handles...)
	for range 3 {
		handles = append(handles, r.start(r.takesAnHour(), "u"))
	}
	r.Close()
	for _, h := range handles[1:] {
		if status, _ := h.Status(); status != "cancelled" {
			t.Errorf("after Close a process is %s", status)
		}
	}
}

func TestAPlaceIsFreeByTheTimeTheStatusIsFinal(t *testing.T) {
	r := newRig(t, clock.NewReal())
	r.add(engine.DefaultPool, sized(1, 0, 1))
	for range 5000 {
		h := r.start(define(func(context.Context) error { return nil }), "u")
		for status, _ := h.Status(); !status.Final(); status, _ = h.Status() {
			runtime.Gosched()
		}
	}
}
