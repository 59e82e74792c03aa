package engine

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// The causes of a drop, beside a discard.
var (
	errEvicted     = fmt.Errorf("%w from the head of a full queue, to make room", ErrDropped)
	errShutDownNow = fmt.Errorf("%w by the pool's shutdown", ErrDropped)
	errClosed      = fmt.Errorf("%w because the engine was closed: %w", ErrDropped, clock.ErrHalted)
)

// A discard is the cause of dropping a new task, with the decision that found no room.
type discard struct{ decision }

func (d *discard) Error() string { return "dropped " + d.why() }
func (d *discard) Unwrap() error { return ErrDropped }

type droppedJob struct {
	job   *core.Job
	cause error
}

// drop throws away a job that has not begun. The pool's lock must be held, and must be
// released by unlockAndTellDropped.
func (p *Pool) drop(job *core.Job, cause error) {
	p.queue.Remove(&job.Link)
	if job.Phase == core.Over {
		return
	}
	job.Phase = core.Over
	job.Expiry.Stop(p.rt.Clock())
	p.counters.Dropped++
	job.NeverRan(watch.WorkDropped, cause.Error())
	if job.Dropped != nil {
		job.Dropped(cause.Error())
	}
	if !p.rt.ModelsJava() {
		p.dropped = append(p.dropped, droppedJob{job, cause})
	}
}

// dropUnstarted drops the queue, and the jobs whose workers are still starting. It counts
// the running jobs as lost too, because its caller goes on to interrupt them.
func (p *Pool) dropUnstarted(cause error) core.Unfinished {
	lost := core.Unfinished{Pool: p.name()}
	droppedBefore := p.counters.Dropped
	for job := range p.queue.All() {
		p.drop(job, cause)
	}
	for w := range p.workers.All() {
		switch {
		case w.job == nil:
		case w.job.Phase == core.Running:
			lost.Running++
		default:
			p.drop(w.job, cause)
		}
	}
	lost.Dropped = int(p.counters.Dropped - droppedBefore)
	p.lost += lost.Dropped + lost.Running
	return lost
}

// unlockAndTellDropped releases the pool's lock, and then ends the futures of the jobs
// that were dropped under it. A future's lock must not be taken under the pool's.
func (p *Pool) unlockAndTellDropped() {
	dropped := p.dropped
	if dropped != nil {
		p.dropped = nil // a call that dropped nothing skips this write, to keep the cache line clean
	}
	p.mu.Unlock()
	for _, d := range dropped {
		d.job.Work.Drop(d.cause)
	}
}

func (x *executor) DropQueued() core.Unfinished {
	p := (*Pool)(x)
	p.mu.Lock()
	defer p.unlockAndTellDropped()
	lost := p.dropUnstarted(errClosed)
	if watch.IsTimerPool(p.name()) {
		return core.Unfinished{} // its jobs are the engine's own, and nobody's loss
	}
	return lost
}
