package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

// A Pending is a call that has been made, and whose caller has yet to take its answer. The caller ends it with either
// Collect or Leave, which publish what the caller met.
type Pending interface {
	Resource
	// Job returns the call's job.
	Job() *Job
	// OnAnswer has notify called once the call has its answer, which may be at once. notify may be called under a lock.
	OnAnswer(notify func())
	// Collect takes the answer.
	Collect(ctx context.Context) (watch.Outcome, error)
	// Leave stops waiting for the answer, for the reason why.
	Leave(ctx context.Context, how Abandonment, why error)
}

// An Answer is the Waiter of a call's caller, who may be waiting in a Join instead.
type Answer struct {
	Waiter
	notify atomic.Pointer[func()]
}

// Grant says that the call has its answer.
func (a *Answer) Grant() {
	a.Waiter.Grant()
	if a.notify.Load() != nil {
		a.notifyOnce()
	}
}

// OnAnswer implements that method of Pending.
func (a *Answer) OnAnswer(notify func()) {
	a.notify.Store(&notify)
	if a.verdict.Load() == granted {
		a.notifyOnce()
	}
}

func (a *Answer) notifyOnce() {
	if notify := a.notify.Swap(nil); notify != nil {
		(*notify)()
	}
}

// A Limit is how long a caller waits, and what it then does about the work.
type Limit struct {
	Timeout time.Duration
	Then    Abandonment
}

// A Join is the calls that one thread has made without waiting between them. Only that thread may call its methods,
// apart from Holders and parts.
type Join struct {
	rt *Runtime
	// firstErr is the error of the first call to fail. rejection is set once a call has been turned away.
	firstErr, rejection error
	thread              int64 // the ID of the joining thread

	// mu is taken after every other lock but the scheduler's.
	mu       sync.Mutex
	branches List[*branch] // that have not been settled
	news     []news
	wakeUp   *Waiter
}

// A branch is one of a Join's calls, with the call's own limit.
type branch struct {
	Pending
	limit Limit
	timer scheduler.Timer
	link  Link[*branch]
}

// news is the answer of a branch, or else the end of a time limit: the branch's own or, with no branch, the Join's.
type news struct {
	branch   *branch
	timeIsUp bool
}

// NewJoin returns an empty Join for the thread of ctx.
func (rt *Runtime) NewJoin(ctx context.Context) *Join {
	return &Join{rt: rt, thread: TaskOf(ctx).Thread().Ref().ID}
}

// Add adds a call, whose own limit counts from now. If any call has been rejected, Add leaves all the others, and
// returns the rejection.
func (j *Join) Add(ctx context.Context, call Pending, limit Limit) error {
	b := &branch{Pending: call, limit: limit}
	j.mu.Lock()
	j.branches.Push(&b.link, b)
	j.mu.Unlock()
	limit.expectInterrupt(call)
	j.startTimer(&b.timer, limit.Timeout, b)
	call.OnAnswer(func() { j.tell(news{branch: b}) })
	j.settleNews(ctx)
	return j.rejection
}

func (l Limit) expectInterrupt(call Pending) {
	if l.Then.Interrupt && l.Timeout != clock.Forever {
		call.Job().Context.ExpectInterrupt()
	}
}

func (j *Join) startTimer(timer *scheduler.Timer, timeout time.Duration, b *branch) (due time.Duration) {
	timer.Alarm = scheduler.AlarmFunc(func() { j.tell(news{branch: b, timeIsUp: true}) })
	return j.rt.clock.After(timer, timeout)
}

func (j *Join) tell(n news) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.news = append(j.news, n)
	if j.wakeUp != nil {
		j.wakeUp.Grant()
	}
}

// Wait returns once every call has its answer, with the error of the first to fail. It leaves the calls that are still
// under way after a rejection, at the limit, or once ctx has ended the wait.
func (j *Join) Wait(ctx context.Context, limit Limit) error {
	for _, b := range j.unsettled() {
		limit.expectInterrupt(b)
	}
	var timer scheduler.Timer
	due := j.startTimer(&timer, limit.Timeout, nil)
	defer j.rt.clock.Stop(&timer)
	for {
		timeIsUp := j.settleNews(ctx)
		oldest, wakeUp := j.nextWait()
		switch {
		case oldest == nil:
			return cmp.Or(j.rejection, j.firstErr)
		case timeIsUp:
			err := fmt.Errorf("the parallel calls %w after %s", ErrTimeout, watch.Brief(limit.Timeout))
			j.giveUp(ctx, limit.Then, err)
			return cmp.Or(j.firstErr, err)
		}
		wait := WaitSpec{State: watch.Waiting, Detail: oldest.Job().Target(), Timeout: clock.Forever, On: j}
		if due != clock.Forever { // so that a watcher sees the limit
			wait.Timeout = max(due-j.rt.clock.Instant(), 0)
		}
		if err := j.rt.Wait(ctx, wakeUp, wait); err != nil && !errors.Is(err, ErrTimeout) {
			j.Leave(ctx, err)
			if errors.Is(err, ErrDeadline) {
				return cmp.Or(j.firstErr, err)
			}
			return err // an interrupt or a halt must not be hidden, or the caller might try again
		}
	}
}

// nextWait returns the oldest unsettled branch, if there is one, and a waiter that the next news grants.
func (j *Join) nextWait() (oldest *branch, wakeUp *Waiter) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.branches.Len() == 0 {
		return nil, nil
	}
	j.wakeUp = &Waiter{}
	if len(j.news) > 0 {
		j.wakeUp.Grant()
	}
	return j.branches.Front(), j.wakeUp
}

// settleNews settles the branches that have news, in the order of that news. It reports whether the Join's own time is
// up.
func (j *Join) settleNews(ctx context.Context) (timeIsUp bool) {
	j.mu.Lock()
	all := j.news
	j.news = nil
	j.mu.Unlock()
	for _, n := range all {
		b := n.branch
		switch {
		case b == nil:
			timeIsUp = true
		case !j.remove(b):
		case n.timeIsUp:
			err := fmt.Errorf("%s %w after %s", b.Job().Target(), ErrTimeout, watch.Brief(b.limit.Timeout))
			b.Leave(ctx, b.limit.Then, err)
			j.firstErr = cmp.Or(j.firstErr, err)
		default:
			j.collect(ctx, b)
		}
	}
	if j.rejection != nil {
		j.Leave(ctx, j.rejection)
	}
	return timeIsUp
}

func (j *Join) collect(ctx context.Context, b *branch) {
	outcome, err := b.Collect(ctx)
	j.firstErr = cmp.Or(j.firstErr, err)
	if outcome == watch.Rejected || outcome == watch.ShortCircuited {
		j.rejection = cmp.Or(j.rejection, err) // err is nil if a fallback has answered
	}
}

// remove takes a branch off the list, and reports false if the branch had been settled.
func (j *Join) remove(b *branch) bool {
	j.rt.clock.Stop(&b.timer)
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.branches.Remove(&b.link)
}

func (j *Join) unsettled() []*branch {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Collect(j.branches.All())
}

// Leave stops waiting for the calls that are under way, and leaves their work alone.
func (j *Join) Leave(ctx context.Context, why error) {
	j.giveUp(ctx, Abandonment{TimedOut: errors.Is(why, ErrDeadline)}, why)
}

// giveUp leaves each call that is under way. The latest goes first, so that no queued task starts on the worker of an
// earlier task that has been interrupted.
func (j *Join) giveUp(ctx context.Context, how Abandonment, why error) {
	for _, b := range slices.Backward(j.unsettled()) {
		j.remove(b)
		b.Leave(ctx, how, why)
	}
}

// Holders implements Resource. No thread holds a Join: its own thread needs all of its parts.
func (j *Join) Holders() (name string, list func() []int64) {
	return fmt.Sprintf("the parallel calls of thread %d", j.thread), func() []int64 { return nil }
}

// parts returns the calls under way that have no time limit of their own.
func (j *Join) parts() (calls []Resource) {
	for _, b := range j.unsettled() {
		if b.limit.Timeout == clock.Forever {
			calls = append(calls, b)
		}
	}
	return calls
}
