package engine

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// executor is a Pool as a core.Executor. It is a separate type so that these methods are not among the public ones of
// Pool.
type executor Pool

var _ core.Executor = (*executor)(nil)

func (x *executor) Describe(s *core.SnapshotBuilder) {
	p := (*Pool)(x)
	p.mu.Lock()
	defer p.mu.Unlock()
	view := p.stats()
	view.Times = p.counters.Times.Describe()
	view.Workers = s.EarlierWorkers(view.Name, p.workers.Len())
	if view.Workers != nil {
		s.Pools = append(s.Pools, view)
		return
	}
	view.Workers = make([]watch.Thread, 0, p.workers.Len()) // never regrown, because s keeps pointers into it
	for w := range p.workers.All() {
		view.Workers = append(view.Workers, watch.Thread{})
		thread := &view.Workers[len(view.Workers)-1]
		s.Describe(&w.thread, thread)
		if w.job == nil {
			thread.Tenant = w.ownTenant()
		} else if w.job.Orphaned {
			thread.Orphaned = watch.Known(w.job.AbandonedAt)
		}
	}
	s.Pools = append(s.Pools, view)
}

func (x *executor) Rename(name string) error {
	if name == "" {
		return errNoName
	}
	p := (*Pool)(x)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.rt.Find(core.Pools, p.name()) != x {
		return fmt.Errorf("pool %q has terminated", p.name())
	}
	err := p.rt.Rename(core.Pools, p.name(), name)
	if err == nil {
		x.currentName.Store(&name)
	}
	return err
}

func (x *executor) OnRemoved(notify func()) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.onRemoved = notify
}

func (x *executor) Cancel(call int64) bool {
	job := (*Pool)(x).markForCancel(call)
	if job != nil {
		job.Work.Cancel()
	}
	return job != nil
}

// markForCancel returns the job of a call, or nil. The job is then safe to use outside the pool's lock.
func (p *Pool) markForCancel(call int64) *core.Job {
	p.mu.Lock()
	defer p.mu.Unlock()
	job := p.find(call)
	if job != nil {
		job.CancelRequested = true
	}
	return job
}

func (p *Pool) find(call int64) *core.Job {
	wanted := func(job *core.Job) bool { return job != nil && job.ID == call && job.Phase != core.Over }
	for w := range p.workers.All() {
		if wanted(w.job) {
			return w.job
		}
	}
	for _, jobs := range []*core.List[*core.Job]{&p.queue, &p.stalled, &p.onCallers} {
		for job := range jobs.All() {
			if wanted(job) {
				return job
			}
		}
	}
	return nil
}

func (x *executor) Holders(job *core.Job) (string, func() []int64) {
	p := (*Pool)(x)
	p.mu.Lock()
	defer p.mu.Unlock()
	switch job.Phase {
	case core.Queued:
		return (*anyWorker)(p).Holders()
	case core.Running:
		holders := []int64{job.Worker.Ref().ID}
		return fmt.Sprintf("task #%d", job.ID), func() []int64 { return holders }
	default:
		return "", nil
	}
}

// anyWorker is a pool as a core.Resource: a wait for the pool ends when any of its workers is free.
type anyWorker Pool

func (p *anyWorker) Holders() (string, func() []int64) {
	return watch.Subject{Kind: watch.WorkerSubject, Name: (*Pool)(p).name()}.String(), func() []int64 {
		p.mu.Lock()
		defer p.mu.Unlock()
		var ids []int64
		for w := range p.workers.All() {
			ids = append(ids, w.thread.Ref().ID)
		}
		return ids
	}
}
