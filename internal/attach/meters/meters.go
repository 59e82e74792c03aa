// Package meters makes pools and commands of the metrics that libraries publish.
package meters

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/model"

	"github.com/pooltop/pooltop/engine/watch"
)

// An entry is all that the metrics say of one pool or command.
type entry struct {
	name, group string
	kind        watch.PoolKind
	family      *family
	// others stands for the labels that are not its library's.
	others model.Fingerprint
	values map[role]float64
}

// Snapshot returns the pools and commands of one process's samples, in the order of their names.
func Snapshot(samples model.Vector) watch.Snapshot {
	s, taken := watch.Snapshot{Capabilities: &watch.Capabilities{}}, map[string]int{}
	for _, e := range gather(samples) {
		switch {
		case e.kind == "":
			s.Commands = append(s.Commands, e.command())
		case e.name == watch.TimerPool:
		default:
			p := e.pool()
			if taken[p.Name] > 0 {
				p.Name += " (" + strings.Trim(e.family.prefix, "_") + ")"
			}
			taken[p.Name]++
			if count := taken[p.Name]; count > 1 {
				p.Name += fmt.Sprintf(" (%d)", count)
			}
			s.Pools = append(s.Pools, p)
		}
	}
	InferOrphans(&s)
	return s
}

// gather keeps apart the pools that have one name and differ in some other label.
func gather(samples model.Vector) []*entry {
	type key struct {
		family *family
		name   string
		others model.Fingerprint
	}
	entries := map[key]*entry{}
	for _, sample := range samples {
		metric := sample.Metric
		f, plays := lookUp(string(metric[model.MetricNameLabel]))
		if f == nil || math.IsNaN(float64(sample.Value)) {
			continue
		}
		if wanted := f.typeOf(plays); wanted != "" && ownLabel(metric, typeLabel) != wanted {
			continue
		}
		name := cmp.Or(strings.Trim(ownLabel(metric, f.label), `"`), "unnamed") // Tomcat quotes its names
		k := key{f, name, ProcessLabels(metric).Fingerprint()}
		if entries[k] == nil {
			entries[k] = &entry{name: name, kind: f.kind, family: f, others: k.others, values: map[role]float64{}}
		}
		e := entries[k]
		e.values[plays] = float64(sample.Value)
		if detail := ownLabel(metric, f.detail); f.kind == ownKind {
			e.kind = cmp.Or(watch.PoolKind(detail), watch.JDKKind)
		} else {
			e.group = cmp.Or(detail, e.group)
		}
	}
	return slices.SortedFunc(maps.Values(entries), func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.family.prefix, b.family.prefix),
			cmp.Compare(a.kind, b.kind), cmp.Compare(a.others, b.others))
	})
}

// count is unknown for -1, which Tomcat gives with virtual threads.
func (e *entry) count(r role) watch.Maybe[int] {
	switch value, given := e.values[r]; {
	case !given || value < 0:
		return watch.Maybe[int]{}
	case value >= math.MaxInt32: // Java's way to say so
		return watch.Known(watch.Unbounded)
	default:
		return watch.Known(int(value))
	}
}

// gauge is a count that cannot be endless.
func (e *entry) gauge(r role) watch.Maybe[int] {
	if n := e.count(r); n.Value != watch.Unbounded {
		return n
	}
	return watch.Maybe[int]{}
}

func (e *entry) total(r role) watch.Maybe[int64] {
	const most = 1 << 53
	if value, given := e.values[r]; given && value >= 0 && value <= most {
		return watch.Known(int64(value))
	}
	return watch.Maybe[int64]{}
}

func (e *entry) pool() watch.Pool {
	p := watch.Pool{
		Name: e.name, Kind: e.kind, Core: e.count(core), Max: e.count(most), QueueLimit: e.queueLimit(),
		Size: e.gauge(size), Active: e.gauge(active), Queued: e.gauge(queued), Orphans: e.gauge(orphans),
		Submitted: e.total(submitted), Completed: e.total(completed), Rejected: e.total(rejected), Dropped: e.total(dropped),
		Timeouts: e.total(timeouts), Orphaned: e.total(orphaned),
	}
	if p.Suspected = p.Kind == watch.HystrixKind && !p.Orphans.Known; e.total(wasted).Known {
		p.Wasted = watch.Known(time.Duration(e.values[wasted] * float64(time.Second)))
	}
	if free := e.gauge(available); free.Known && e.gauge(most).Known {
		p.Size, p.Active = p.Max, watch.Known(max(p.Max.Value-free.Value, 0))
	}
	if p.Ceiling = cmp.Or(e.count(ceiling), p.Max); e.family.kind == watch.JDKKind && p.QueueLimit.Value == watch.Unbounded && p.Core.Known {
		p.Ceiling = watch.Known(max(p.Core.Value, 1))
	}
	return p
}

func (e *entry) queueLimit() watch.Maybe[int] {
	const endless = 1e9 // less what is queued, and read a moment apart from it
	room, limit := e.count(queueRoom), e.count(queueLimit)
	switch {
	case room.Value > endless, e.family.prefix == "hikaricp_":
		return watch.Known(watch.Unbounded)
	case room.Known && e.gauge(queued).Known:
		return watch.Known(room.Value + e.gauge(queued).Value)
	case e.values[queueLimit] < 0: // Hystrix's hand-off
		return watch.Known(0)
	case limit.Known && e.count(threshold).Known:
		return watch.Known(min(limit.Value, e.count(threshold).Value))
	default:
		return limit
	}
}

// command takes Hystrix's pool to be its group, as it is unless the code says otherwise.
func (e *entry) command() watch.Command {
	c := watch.Command{Name: e.name, Pool: e.group, Running: e.gauge(running)}
	if open := e.gauge(breakerOpen); open.Value > 0 {
		c.Breaker = watch.BreakerOpen
	} else if open.Known {
		c.Breaker = watch.BreakerClosed
	}
	return c
}

// InferOrphans counts those of Hystrix's pools. A command stops counting a call when it
// times out, and its pool does not, so the orphans are the difference.
func InferOrphans(s *watch.Snapshot) {
	awaited, uncounted := map[string]int{}, map[string]bool{}
	for _, c := range s.Commands {
		awaited[c.Pool] += c.Running.Value
		uncounted[c.Pool] = uncounted[c.Pool] || !c.Running.Known
	}
	for i := range s.Pools {
		p := &s.Pools[i]
		if n, has := awaited[p.Name]; has && p.Suspected && p.Active.Known && !uncounted[p.Name] {
			p.Orphans = watch.Known(max(p.Active.Value-n, 0))
		}
	}
}
