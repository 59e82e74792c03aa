package importer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
	"github.com/pooltop/pooltop/internal/threaddump"
)

const (
	// mostPools bounds the pools that a scenario takes from a snapshot.
	mostPools = 12
	// usualShare is the most of a pool that the guessed load keeps busy.
	usualShare = 0.7
	// overloadShare replaces usualShare for a pool that was seen full of slow work.
	overloadShare = 1.2
	// unseenWorkers is the guess at how many workers are busy, on average, if no sample has seen a busy one.
	unseenWorkers = 0.1
)

// FromSnapshot returns a scenario with a load for each of the application's pools that is busy or has a known limit.
// If there is no such pool, the scenario has a load for every pool.
// Resilience4j's guards that have no pool get a load too.
func FromSnapshot(s *watch.Snapshot) (string, error) {
	var all, telling []*watch.Pool
	for i := range s.Pools {
		p := &s.Pools[i]
		if watch.IsTimerPool(p.Name) {
			continue
		}
		all = append(all, p)
		if (p.Active.Value > 0 || p.Max.Known) && p.Kind != threaddump.LibraryKind {
			telling = append(telling, p)
		}
	}
	poolless := slices.DeleteFunc(slices.Clone(s.Commands), func(c watch.Command) bool {
		return !c.IsResilience4j() || c.Pool != ""
	})
	if len(all)+len(poolless) == 0 {
		return "", errors.New("no pool has been seen")
	}
	pools := telling
	if len(pools) == 0 {
		pools = all
	}
	file := newScenarioFile()
	if cores := cmp.Or(s.CPU.Cores, s.Footprint.Cores); cores.Known {
		line := "cores: " + setting.Cores.Format(cores.Value)
		file.top = append(file.top, commented(line, "seen; only a cpu step needs one, so add your own"))
	}
	for _, p := range pools[:min(len(pools), mostPools)] {
		addWatchedPool(file, s, p)
	}
	for i := range min(len(poolless), mostPools) {
		addPoollessGuards(file, &poolless[i])
	}
	return file.text("drafted", "Drafted from a watched process."), nil
}

func guessed(key string, value any) string { return commented(fmt.Sprint(key, ": ", value), "a guess") }

func seen(key string, value any) string { return commented(fmt.Sprint(key, ": ", value), "seen") }

// seenOrGuessed returns the line for a size that may have been seen.
func seenOrGuessed(key string, size watch.Maybe[int], guess int) string {
	if size.Known {
		return seen(key, setting.Limit.Format(size.Value))
	}
	return guessed(key, setting.Limit.Format(guess))
}

// addWatchedPool adds a pool, a backend for its workers to call, and a load.
func addWatchedPool(file *scenarioFile, s *watch.Snapshot, p *watch.Pool) {
	add := func(section watch.Section, name string, settings ...string) string {
		return file.add(entry{section: section, part: p, name: name, settings: settings})
	}
	backendSettings, latency := guessBackend(s, p)
	steps := []string{"- http: " + add(watch.BackendSection, p.Name, backendSettings...)}
	if guards := guardsOn(s, p); guards != nil {
		command := addWatchedBulkhead(file, p, guards, max(p.Flow.Arrivals, guessRate(p, latency)))
		add(watch.LoadSection, guards.Name, loadSettings(rateLine(p, latency), wrapIn(steps, "command: "+command))...)
		return
	}
	pool := add(watch.PoolSection, p.Name, watchedPoolSettings(p)...)
	timed := slices.IndexFunc(s.Commands, func(c watch.Command) bool { return c.Pool == p.Name && c.Timeout.Known })
	switch {
	case p.Kind == watch.BorrowKind:
		steps = wrapIn(steps, "borrow: "+pool)
	case timed >= 0:
		c := s.Commands[timed]
		timeout := seen("timeout", setting.Time.Format(c.Timeout.Value))
		command := add(watch.CommandSection, c.Name, "pool: "+pool, timeout)
		steps = wrapIn(steps, "command: "+command)
	case p.Kind == watch.HystrixKind:
		command := add(watch.CommandSection, p.Name, "pool: "+pool, guessed("timeout", time.Second))
		steps = wrapIn(steps, "command: "+command)
	default:
		steps = wrapIn(steps, "submit: "+pool, waitOptions(p)...)
	}
	add(watch.LoadSection, p.Name, loadSettings(rateLine(p, latency), steps)...)
}

// waitOptions says how a pool's callers wait. Orphans or cancelled tasks show that the callers give up.
func waitOptions(p *watch.Pool) []string {
	wait := guessed("wait", time.Second)
	switch {
	case slices.ContainsFunc(p.Workers, func(w watch.Thread) bool { return w.Orphaned.Known && w.Interrupted }):
		return []string{wait, seen("on_timeout", engine.ThenInterrupt)}
	case p.CancelledInQueue.Value > 0:
		return []string{wait, guessed("on_timeout", engine.ThenCancel)}
	default:
		return []string{"wait: forever"}
	}
}

// rateLine returns the rate at which the pool's tasks were measured to arrive, or else a guess.
func rateLine(p *watch.Pool, latency time.Duration) string {
	// A full pool turns away tasks that nobody counts, so its measured rate may be only a part of its load.
	switch guess := guessRate(p, latency); {
	case p.Flow.Arrivals == 0, p.Full() && p.Flow.Arrivals < guess:
		return guessed("rate", rateText(guess))
	default:
		over := watch.Brief(p.Flow.Over.Round(time.Second))
		return commented("rate: "+rateText(p.Flow.Arrivals), "measured over "+over)
	}
}

func rateText(perSecond float64) string {
	return strconv.FormatFloat(math.Ceil(100*perSecond)/100, 'f', -1, 64) + "/s"
}

// guessRate returns the rate of calls that would keep the pool about as busy as it was seen, by Little's law.
func guessRate(p *watch.Pool, latency time.Duration) (perSecond float64) {
	size := float64(cmp.Or(p.Ceiling, p.Size).Value)
	active := float64(p.Active.Value)
	busy := max(min(active, usualShare*size), usualShare)
	if latency > UsualLatency && active >= size {
		busy = overloadShare * max(size, 1)
	}
	return busy / latency.Seconds()
}

// guessBackend returns the settings of the backend that a pool's workers call, and the latency among those settings.
func guessBackend(s *watch.Snapshot, p *watch.Pool) (settings []string, latency time.Duration) {
	var timesInState []time.Duration
	readTimeout := guessed("read_timeout", 30*time.Second)
	for i := range p.Workers {
		w := &p.Workers[i]
		if w.State != watch.Idle {
			timesInState = append(timesInState, s.At-w.Since)
		}
		if b := slices.IndexFunc(s.Backends, func(b watch.Backend) bool { return b.Name == w.Detail }); b >= 0 {
			readTimeout = seen("read_timeout", setting.Time.Format(s.Backends[b].ReadTimeout))
		}
	}
	slices.Sort(timesInState)
	isSlow := len(timesInState) > 0 && timesInState[len(timesInState)/2] >= time.Second
	measured, isMeasured := measuredLatency(p.Flow)
	if isSlow && !isMeasured {
		latency = slices.Max(timesInState).Round(UsualLatency)
		line := commented("latency: "+latency.String(), "a guess: the longest that a worker was seen in one place")
		return []string{line, readTimeout}, latency
	}
	latency = UsualLatency
	if p.Flow.Completions > 0 { // the tasks may be too quick for any sample to have seen one
		latency = min(latency, latencyOf(unseenWorkers, p.Flow))
	}
	settings = []string{guessed("latency", latency)}
	if isMeasured {
		latency = measured
		settings = []string{commented("latency: "+latency.String(), "measured: busy workers over tasks a second")}
	}
	if p.Orphans.Value > 0 {
		settings = append(settings, guessed("hangs", "2%"), readTimeout)
	}
	return settings, latency
}

// measuredLatency returns how long a task takes, by Little's law, if the samples saw tasks both run and end.
func measuredLatency(flow watch.Flow) (_ time.Duration, isMeasured bool) {
	if flow.Completions == 0 || flow.Useful == 0 {
		return 0, false
	}
	return latencyOf(flow.Useful, flow), true
}

// latencyOf returns the length of a task at which a flow keeps that many workers busy.
func latencyOf(busyWorkers float64, flow watch.Flow) time.Duration {
	latency := time.Duration(busyWorkers / flow.Completions * float64(time.Second))
	return max(latency.Round(time.Microsecond), time.Microsecond)
}

func watchedPoolSettings(p *watch.Pool) []string {
	core := p.Core
	if core.Value == watch.Unbounded { // a scenario's core has a limit
		core = watch.Maybe[int]{}
	}
	most := watch.Maybe[int]{Value: p.Max.Value, Known: p.Max.Value > 0 && p.Max.Value >= core.Value}
	size := max(p.Size.Value, 1)
	kind := kindLine(p.Kind)
	guessedQueue := watch.Unbounded
	switch p.Kind {
	case watch.BorrowKind:
		settings := []string{kind, seenOrGuessed("max", most, size)}
		if p.QueueLimit.Known && p.QueueLimit.Value != watch.Unbounded {
			settings = append(settings, seen("max_waiters", p.QueueLimit.Value))
		}
		return settings
	case watch.PerTaskKind:
		return []string{kind, seenOrGuessed("max", most, size)}
	case watch.VirtualThreadsKind:
		return []string{kindLine(watch.PerTaskKind)}
	case watch.HystrixKind:
		guessedQueue = 0
	case watch.BulkheadKind:
		guessedQueue = engine.Defaults(engine.Bulkhead).Queue
	case watch.JDKKind, watch.SpringKind, watch.TomcatKind:
	default:
		kind = guessed("kind", watch.JDKKind)
	}
	if most.Known {
		size = min(size, most.Value)
	}
	maxLine := seenOrGuessed("max", most, max(size, core.Value))
	if p.Scheduled.Known && core.Known {
		maxLine = commented(fmt.Sprint("max: ", max(core.Value, 1)), "a scheduled pool never grows beyond core")
	}
	settings := []string{
		kind,
		seenOrGuessed("core", core, size),
		maxLine,
		seenOrGuessed("queue", p.QueueLimit, guessedQueue),
	}
	if p.Kind == watch.HystrixKind && p.QueueLimit.Value > 0 {
		settings = append(settings, seenOrGuessed("threshold", p.QueueLimit, 0))
	}
	if p.WhenFull != "" {
		settings = append(settings, policyLine(p.WhenFull))
	}
	return settings
}

// policyLine returns the line for a rejection policy, which may be a class of the application's own.
func policyLine(policy string) string {
	if word, err := setting.FullPolicy.Parse(policy); err == nil {
		return seen("when_full", word)
	}
	return commented("when_full: abort", "a guess at what "+policy+" does")
}
