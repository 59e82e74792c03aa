package importer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// withSemaphoreChains adds a chain for each instance that has both bulkheads. A method has only one @Bulkhead, so the
// semaphore guards other methods than the thread pool and its time limit do.
func withSemaphoreChains(chains []javaconf.Chain) []javaconf.Chain {
	var all []javaconf.Chain
	semaphores := map[*javaconf.Guard]*javaconf.Guard{}
	for _, chain := range chains {
		all = append(all, chain)
		g := chain.Guard
		if g == nil || g.Command != nil || chain.Pool == nil || !g.Permits.Applies() {
			continue
		}
		if semaphores[g] == nil {
			semaphore := *g
			semaphore.Name += "-semaphore"
			semaphore.Timeout = javaconf.Value{}
			semaphores[g] = &semaphore
		}
		all = append(all, javaconf.Chain{Guard: semaphores[g], Client: chain.Client, Hypothetical: chain.Hypothetical})
	}
	return all
}

// wrapInResilience4j puts an instance's layers around the steps. A layer is a key of one command wherever a command
// can say it. The others are steps, in the same order: a retry whose pauses vary goes around the command, and a time
// limit that interrupts goes inside the command, as does a semaphore under a time limit.
func (w *chainWriter) wrapInResilience4j(steps []string, chain javaconf.Chain) []string {
	g := chain.Guard
	load := LoadName(chain)
	command := entry{section: watch.CommandSection, part: g, name: load}
	if g.Interrupts { // Feign makes an instance for each method, so no two clients share a breaker
		command.part = chain
	}
	addLayer := func(key string, source javaconf.Value, lines ...string) {
		command.block = cmp.Or(command.block, source.Block)
		command.sources = append(command.sources, settingSource{key, source})
		command.settings = append(command.settings, lines...)
	}

	hasVaryingPauses := g.Attempts.Above(1) && g.Backoff.Known && g.Jitter.Known
	if g.Attempts.Applies() && !hasVaryingPauses {
		attempts := w.value("attempts", finiteCount(g.Attempts), "3")
		backoff := w.duration("backoff", g.Backoff, "500ms")
		addLayer("retry", g.Attempts, nested("retry", append([]string{attempts, backoff}, w.backoffGrowth(g)...))...)
	}
	if g.Breaker != nil {
		addLayer("breaker", g.Breaker.Window, nested("breaker", w.resilience4jBreaker(g.Breaker))...)
	}
	if limiter := g.RateLimiter; limiter != nil {
		addLayer("rate_limit", limiter.Permits, w.rateLimit(limiter)...)
	}

	// With no thread-pool bulkhead, a method under a time limit hands its work to an executor of its own.
	hasOwnExecutor := g.Timeout.Applies() && !g.Timeout.IsUnbounded() && chain.Pool == nil
	pool := chain.Pool
	if hasOwnExecutor {
		pool = w.ownExecutor(g)
		steps = w.wrapInSemaphore(steps, g)
	}
	timeoutEndsWork := g.Interrupts || chain.Client != nil && chain.Client.NonBlocking
	switch {
	case hasOwnExecutor && timeoutEndsWork:
		steps = wrapIn(steps,
			"submit: "+w.addPool(pool),
			w.duration("wait", g.Timeout, "1s"),
			"on_timeout: interrupt",
			w.stepID(load+"-limit", "", settingSource{"wait", g.Timeout}))
	case pool != nil:
		if g.Timeout.Applies() {
			addLayer("timeout", g.Timeout, w.duration("timeout", atLeast(1, g.Timeout), "1s"))
		}
		command.settings = append(command.settings, "pool: "+w.addPool(pool))
	case g.Permits.Applies():
		addLayer("permits", g.Permits, w.value("permits", finiteCount(g.Permits), "25"))
		addLayer("max_wait", g.MaxWait, w.duration("max_wait", g.MaxWait, "0s"))
	}

	if command.settings != nil {
		command.settings = slices.Insert(command.settings, 0, "kind: "+string(watch.Resilience4jCommand))
		steps = wrapIn(steps, "command: "+w.file.add(command))
	}
	if hasVaryingPauses {
		steps = w.wrapInVaryingRetry(steps, g, load)
	}
	return steps
}

// ownExecutor returns the pool that stands for the executor of a guard's method, which the files do not tell.
func (w *chainWriter) ownExecutor(g *javaconf.Guard) *javaconf.Pool {
	if w.ownExecutors[g] == nil {
		w.ownExecutors[g] = &javaconf.Pool{Part: g.Part, Kind: watch.PerTaskKind}
	}
	return w.ownExecutors[g]
}

// wrapInSemaphore holds a permit of the guard's semaphore bulkhead, if it has one, while the steps run.
func (w *chainWriter) wrapInSemaphore(steps []string, g *javaconf.Guard) []string {
	if !g.Permits.Applies() {
		return steps
	}
	permits := w.file.add(entry{
		section: watch.PoolSection,
		part:    g,
		name:    g.Name + "-permits",
		block:   g.Permits.Block,
		settings: []string{
			kindLine(watch.BorrowKind),
			w.value("max", atLeast(1, g.Permits), "25"),
			w.duration("max_wait", g.MaxWait, "0s"),
		},
	})
	return wrapIn(steps, "borrow: "+permits)
}

// wrapInVaryingRetry returns a retry step, whose backoff, unlike a command's, can be a spread.
func (w *chainWriter) wrapInVaryingRetry(steps []string, g *javaconf.Guard, load string) []string {
	jitter := min(max(g.Jitter.N, 0), 1)
	shortest := javaconf.Derive(g.Backoff.N * (1 - jitter))
	longest := javaconf.Derive(g.Backoff.N * (1 + jitter))
	w.markModelled(g.Jitter)
	spread := fmt.Sprintf("{min: %s, max: %s}", shortest.Time(), longest.Time())
	options := append([]string{w.setting("backoff", spread, g.Backoff, noGuess)}, w.backoffGrowth(g)...)
	options = append(options, w.stepID(load+"-retry", g.Attempts.Block))
	return wrapIn(steps, w.value("retry", finiteCount(g.Attempts), noGuess), options...)
}

// backoffGrowth returns the settings of a backoff that grows. A command's retry and a retry step spell them alike.
func (w *chainWriter) backoffGrowth(g *javaconf.Guard) []string {
	return []string{
		w.value("multiplier", atLeast(1, g.BackoffMultiplier), noGuess),
		unlessDefault(g.MaxBackoff, w.duration("max_backoff", atLeast(1, g.MaxBackoff), noGuess)),
	}
}

func (w *chainWriter) resilience4jBreaker(b *javaconf.Breaker) []string {
	window := finiteCount(b.Window)
	windowText := window.String()
	if b.TimeBased.On() {
		windowText += "s"
	}
	if b.TimeBased.Known {
		w.markModelled(b.TimeBased)
	}
	trialWait := b.MaxHalfOpen
	if trialWait.N == 0 {
		trialWait.N = javaconf.Unbounded
	}
	return []string{
		w.setting("window", windowText, window, "100"),
		w.value("volume", finiteCount(b.MinCalls), noGuess),
		w.share("errors", b.FailureRate),
		unlessDefault(b.SlowCall, w.duration("slow_after", b.SlowCall, noGuess)),
		unlessDefault(b.SlowRate, w.share("slow_calls", b.SlowRate)),
		w.duration("sleep", b.OpenFor, noGuess),
		unlessDefault(b.AutoHalfOpen, w.value("auto_half_open", b.AutoHalfOpen, noGuess)),
		unlessDefault(b.Trials, w.value("trials", finiteCount(b.Trials), noGuess)),
		unlessDefault(trialWait, w.duration("trial_wait", trialWait, noGuess)),
	}
}

// rateLimit returns a command's rate limiter, or a comment if its period is too short to limit anything.
func (w *chainWriter) rateLimit(limiter *javaconf.RateLimiter) []string {
	const shortestPeriod = 1 // ms
	if limiter.Period.Known && limiter.Period.N < shortestPeriod {
		return []string{"# The rate limiter is left out: a period of " + limiter.Period.Time() + " limits nothing."}
	}
	return nested("rate_limit", []string{
		w.value("limit", finiteCount(limiter.Permits), "50"),
		w.duration("period", limiter.Period, "1s"),
		w.duration("timeout", limiter.MaxWait, "5s"),
	})
}
