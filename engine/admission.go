package engine

import (
	"fmt"
	"strconv"

	"github.com/pooltop/pooltop/engine/internal/core"
)

// occupancy is how full a pool is at the moment of a decision.
type occupancy struct {
	workers, idle, orphans, queued int
	shutDown                       bool
}

// verdict is what a pool does with one more task.
type verdict uint8

const (
	startCore verdict = iota
	handToIdle
	startFirst
	enqueue
	startExtra
	overThreshold
	full
	closed
)

// A decision is a verdict and the facts behind it.
type decision struct {
	verdict verdict
	config  *Config
	occupancy
}

// admit decides what a pool in this state does with one more task. It never
// blocks, reads a clock or starts a worker. The first case that applies wins:
//
//  1. The pool is shut down.
//  2. Hystrix: the queue has reached the threshold, even if a worker is idle.
//  3. Below core: start a worker, even if one is idle.
//  4. A worker is idle: it takes the task.
//  5. Tomcat and Process: below max, start a worker.
//  6. The queue has room: wait there, unless no worker would ever come.
//  7. Below max: start a worker, for this task, which overtakes the queue.
//  8. The pool is full.
func admit(c *Config, now occupancy) decision {
	d := decision{config: c, occupancy: now}
	switch {
	case now.shutDown:
		d.verdict = closed
	case now.queued >= c.Threshold:
		d.verdict = overThreshold
	case now.workers < c.Core:
		d.verdict = startCore
	case now.idle > 0:
		d.verdict = handToIdle
	case c.growsFirst() && now.workers < c.Max:
		d.verdict = startExtra
	case now.queued < c.Queue && now.workers == 0:
		d.verdict = startFirst
	case now.queued < c.Queue:
		d.verdict = enqueue
	case now.workers < c.Max:
		d.verdict = startExtra
	default:
		d.verdict = full
	}
	return d
}

// growsFirst reports whether the pool starts workers up to Max before it queues a task.
func (c *Config) growsFirst() bool { return c.Kind == Tomcat || c.Kind == Process }

// ceiling is the most workers that admit lets a pool reach: case 7 is out of
// reach if the queue never fills.
func ceiling(c *Config) int {
	if !c.growsFirst() && c.Queue >= c.Threshold {
		return max(c.Core, 1)
	}
	return c.Max
}

// hasRoom reports whether the verdict gives the task a worker or a place in the queue.
func (d decision) hasRoom() bool { return d.verdict <= startExtra }

// why returns the reason for the verdict, as the end of a sentence about the task.
func (d decision) why() string {
	c := d.config
	switch d.verdict {
	case startCore:
		return fmt.Sprintf("started worker %d of core %d", d.workers+1, c.Core)
	case handToIdle:
		return "handed to an idle worker"
	case startFirst:
		return "started a worker, because core 0 had left none"
	case enqueue:
		return d.whyQueued()
	case startExtra:
		return d.whyGrown()
	case overThreshold:
		return d.whyOverThreshold()
	case full:
		return d.whyFull()
	default:
		return "because the pool is shut down"
	}
}

func (d decision) whyQueued() string {
	why := fmt.Sprintf("queued at place %d, with %s", d.queued+1, d.busy())
	if d.workers < d.config.Max {
		why += fmt.Sprintf("; the pool grows to max %s only when its queue is full", limitText(d.config.Max))
	}
	return why
}

func (d decision) whyGrown() string {
	c := d.config
	started := fmt.Sprintf("started worker %d of max %s", d.workers+1, limitText(c.Max))
	switch {
	case c.Kind == PerTask:
		return "started a worker for this task alone"
	case c.growsFirst() || c.Queue == 0:
		return started + ", because none was idle"
	default:
		return fmt.Sprintf("%s, because the queue of %d is full", started, c.Queue)
	}
}

func (d decision) whyOverThreshold() string {
	c := d.config
	switch {
	case c.Queue == Unbounded:
		return fmt.Sprintf("at threshold %d, although the queue is unbounded", c.Threshold)
	case c.Queue > c.Threshold:
		return fmt.Sprintf("at threshold %d, although the queue holds %d", c.Threshold, c.Queue)
	default:
		return fmt.Sprintf("at threshold %d, with %s", c.Threshold, d.busy())
	}
}

func (d decision) whyFull() string {
	if d.config.Queue == 0 {
		return "with " + d.busy() + " and no queue"
	}
	return fmt.Sprintf("with %s and the queue of %d full", d.busy(), d.config.Queue)
}

func (d decision) busy() string {
	busy := fmt.Sprintf("all %d workers busy", d.workers)
	if d.workers == 1 {
		busy = "the only worker busy"
	}
	if d.orphans > 0 {
		busy += fmt.Sprintf(" (%d orphaned)", d.orphans)
	}
	return busy
}

func limitText(limit int) string {
	if limit == Unbounded {
		return "unbounded"
	}
	return strconv.Itoa(limit)
}

// A rejection is the error of a task that was refused. It formats its reason only when asked, because a full pool is
// the worst time to spend effort on each call.
type rejection struct{ decision }

func (r *rejection) Error() string { return "rejected " + r.why() }

func (r *rejection) Is(target error) bool {
	return target == ErrRejected || target == core.ErrFull && r.verdict == full
}
