package engine

import (
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/scheduler"
)

func (x *executor) Abandon(job *core.Job, how core.Abandonment) (withdrawn bool) {
	p := (*Pool)(x)
	p.mu.Lock()
	defer p.mu.Unlock()
	if how.TimedOut {
		p.counters.Timeouts++
		p.counters.Patience = p.rt.Clock().Now() - job.At
		if job.Phase == core.Queued || job.Expiry != nil && job.Expiry.InQueue {
			p.counters.TimeoutsInQueue++
		}
	}
	switch {
	case job.Phase == core.Over:
	case job.Phase == core.Running && job.Worker == nil: // the job runs on its caller, who cannot abandon it
		if how.Interrupt && job.Caller != nil && !how.TimedOut {
			job.Caller.Interrupt()
		}
	case job.Phase == core.Running:
		if how.Interrupt {
			job.Context.Interrupt()
		}
		p.markAbandoned(job)
	case how.Cancel:
		p.withdraw(job, how)
		return true
	default:
		job.Abandoned = true
	}
	return false
}

// withdraw cancels a job that has not begun.
func (p *Pool) withdraw(job *core.Job, how core.Abandonment) {
	wasStalled := job.Phase == core.Stalled
	job.Phase = core.Over
	job.Expiry.Stop(p.rt.Clock())
	p.counters.Cancelled++
	if wasStalled {
		p.stalled.Remove(&job.Link)
		job.Room.Grant()
		return
	}
	job.NeverRan(watch.WorkCancelled, "cancelled before it began")
	if !how.Unqueue {
		return
	}
	if wasQueued := p.queue.Remove(&job.Link); wasQueued {
		p.admitStalled()
	}
}

// markAbandoned notes that nobody waits for a running job any more. Work that an interrupt ends at once is no orphan,
// so the job is marked as one only after the threads that are awake have had their turn.
func (p *Pool) markAbandoned(job *core.Job) {
	if job.Abandoned {
		return
	}
	job.Abandoned = true
	job.AbandonedAt = p.rt.Clock().Now()
	p.rt.Clock().After(&scheduler.Timer{Alarm: scheduler.AlarmFunc(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if job.Phase == core.Running {
			p.markOrphan(job)
		}
	})}, 0)
}

func (p *Pool) markOrphan(job *core.Job) {
	job.Orphaned = true
	// Work whose caller left while it was queued has done nothing yet, so an earlier orphan's wait tells more.
	wait := job.Worker.CurrentWait()
	if wait != (watch.Wait{State: watch.Running}) || p.counters.LastOrphan == (watch.Wait{}) {
		p.counters.LastOrphan = wait
	}
	p.counters.BeginOrphan(job.AbandonedAt)
	job.Context.MarkOrphaned()
	if job.Watched(watch.Orphaned) {
		age := p.rt.Clock().Now() - job.AbandonedAt
		job.Publish(&watch.Event{Kind: watch.Orphaned, Worker: job.Worker.Ref(), Took: age})
	}
}
