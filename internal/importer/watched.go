package importer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

const (
	mostDrafted = 12
	// usualShare is how much of a pool the guessed load keeps busy at the most.
	usualShare = 0.7
	// overload is what takes its place for a pool that was seen full of slow work.
	overload = 1.2
)

// FromSnapshot returns a scenario with a load for each of a snapshot's pools that is busy or has
// a known limit or, if none is, for each that it has.
func FromSnapshot(s *watch.Snapshot) (string, error) {
	all := slices.DeleteFunc(slices.Clone(s.Pools), func(p watch.Pool) bool { return p.Name == watch.TimerPool })
	pools := slices.DeleteFunc(slices.Clone(all), func(p watch.Pool) bool { return p.Active.Value == 0 && !p.Max.Known || p.Kind == "library" })
	if len(all) == 0 {
		return "", errors.New("no pool has been seen")
	} else if len(pools) == 0 {
		pools = all
	}
	d := newDraft()
	for i := range pools[:min(len(pools), mostDrafted)] {
		d.addWatched(s, &pools[i])
	}
	return d.text("drafted", "Drafted from a watched process."), nil
}

func guess(key string, value any) string { return commented(fmt.Sprint(key, ": ", value), "a guess") }

func seenOr(key string, seen watch.Maybe[int], otherwise int) string {
	value := any(otherwise)
	if seen.Known {
		value = seen.Value
	}
	if value == watch.Unbounded {
		value = "unbounded"
	}
	if !seen.Known {
		return guess(key, value)
	}
	return commented(fmt.Sprint(key, ": ", value), "seen")
}

func (d *draft) addWatched(s *watch.Snapshot, p *watch.Pool) {
	backend, latency := watchedBackend(s, p)
	steps := []string{"- http: " + d.entry("backends", p, p.Name, "", backend...)}
	pool := d.entry("pools", p, p.Name, "", watchedSettings(p)...)
	command := slices.IndexFunc(s.Commands, func(c watch.Command) bool { return c.Pool == p.Name && c.Timeout.Known })
	switch {
	case p.Kind == watch.BorrowKind:
		steps = step(steps, "borrow: "+pool)
	case command >= 0:
		c := s.Commands[command]
		steps = step(steps, "command: "+d.entry("commands", p, c.Name, "", "pool: "+pool, commented("timeout: "+timeText(c.Timeout.Value), "seen")))
	case p.Kind == watch.HystrixKind:
		steps = step(steps, "command: "+d.entry("commands", p, p.Name, "", "pool: "+pool, guess("timeout", time.Second)))
	default:
		steps = step(steps, "submit: "+pool, "wait: forever")
	}
	size := float64(cmp.Or(p.Ceiling, p.Size).Value)
	busy := max(min(float64(p.Active.Value), usualShare*size), usualShare)
	if latency > UsualLatency && float64(p.Active.Value) >= size {
		busy = overload * max(size, 1)
	}
	rate := guess("rate", strconv.FormatFloat(math.Ceil(100*busy/latency.Seconds())/100, 'f', -1, 64)+"/s")
	d.entry("loads", p, p.Name, "", slices.Concat([]string{rate, "do:"}, indented(steps))...)
}

// watchedBackend returns the settings of what the pool's workers call, and how long that takes.
func watchedBackend(s *watch.Snapshot, p *watch.Pool) (settings []string, latency time.Duration) {
	var stays []time.Duration
	readTimeout := guess("read_timeout", 30*time.Second)
	for i := range p.Workers {
		w := &p.Workers[i]
		if w.State != watch.Idle {
			stays = append(stays, s.At-w.Since)
		}
		if b := slices.IndexFunc(s.Backends, func(b watch.Backend) bool { return b.Name == w.Detail }); b >= 0 {
			readTimeout = commented("read_timeout: "+timeText(s.Backends[b].ReadTimeout), "seen")
		}
	}
	if slices.Sort(stays); len(stays) > 0 && stays[len(stays)/2] >= time.Second {
		latency = stays[len(stays)-1].Round(UsualLatency)
		return []string{commented("latency: "+latency.String(), "a guess: the longest that a worker was seen in one place"), readTimeout}, latency
	}
	if settings = []string{guess("latency", UsualLatency)}; p.Orphans.Value > 0 {
		settings = append(settings, guess("hangs", "2%"), readTimeout)
	}
	return settings, UsualLatency
}

func timeText(d time.Duration) string {
	if watch.Brief(d) == "forever" {
		return "forever"
	}
	return d.String()
}

func watchedSettings(p *watch.Pool) []string {
	kind, size, queue := "kind: "+string(p.Kind), max(p.Size.Value, 1), watch.Unbounded
	core := p.Core
	if core.Value == watch.Unbounded { // which a scenario cannot have
		core = watch.Maybe[int]{}
	}
	most := watch.Maybe[int]{Value: p.Max.Value, Known: p.Max.Value > 0 && p.Max.Value >= core.Value}
	switch p.Kind {
	case watch.BorrowKind, "per-task":
		return []string{kind, seenOr("max", most, size)}
	case watch.VirtualThreadsKind:
		return []string{"kind: per-task"}
	case watch.HystrixKind:
		queue = 0
	case watch.JDKKind, watch.SpringKind, watch.TomcatKind:
	default:
		kind = guess("kind", "jdk")
	}
	if most.Known {
		size = min(size, most.Value)
	}
	settings := []string{kind, seenOr("core", core, size), seenOr("max", most, max(size, core.Value)), seenOr("queue", p.QueueLimit, queue)}
	if p.Kind == watch.HystrixKind && p.QueueLimit.Value > 0 {
		settings = append(settings, seenOr("threshold", p.QueueLimit, 0))
	}
	return settings
}
