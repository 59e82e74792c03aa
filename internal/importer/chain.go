package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// A chainWriter writes an application's chains as the loads of a scenario.
type chainWriter struct {
	file    *scenarioFile
	traffic Traffic
	// server is the pool that every request arrives on, or nil.
	server *javaconf.Pool
	// modelled has the application's settings that some line of the file stands for.
	modelled map[javaconf.Setting]bool
	// ownExecutors has the pool that was made up for each guard whose time limit has no bulkhead's pool under it.
	ownExecutors map[*javaconf.Guard]*javaconf.Pool
}

func writeChains(app *javaconf.App, chains []javaconf.Chain, traffic Traffic) *chainWriter {
	w := &chainWriter{
		file:         newScenarioFile(),
		traffic:      traffic,
		server:       app.Server,
		modelled:     map[javaconf.Setting]bool{},
		ownExecutors: map[*javaconf.Guard]*javaconf.Pool{},
	}
	if app.CPULimit.Above(0) {
		w.file.top = append(w.file.top, w.value("cores", app.CPULimit, noGuess))
		w.file.recordOrigin("cores", app.CPULimit.At.String())
	}
	for _, chain := range chains {
		w.addLoad(chain)
	}
	return w
}

// addLoad nests a chain's steps as the frameworks do, from the inside out.
func (w *chainWriter) addLoad(chain javaconf.Chain) {
	load := LoadName(chain)
	client := cmp.Or(chain.Client, &javaconf.Client{Part: javaconf.Part{Name: load}})
	steps := w.clientSteps(client, load)
	switch {
	case chain.Guard != nil && chain.Guard.Command != nil:
		steps = wrapIn(steps, "command: "+w.addCommand(chain))
	case chain.Guard != nil:
		steps = w.wrapInResilience4j(steps, chain)
	case chain.Pool != nil && chain.Pool != w.server:
		steps = wrapIn(steps, "submit: "+w.addPool(chain.Pool))
	}
	if w.server != nil && !client.NonBlocking { // a call that does not block gives the server's thread back
		steps = wrapIn(steps, "submit: "+w.addPool(w.server), "wait: forever")
	}
	rate := fromFlag("rate", w.traffic.Rate, "10/s")
	w.file.add(entry{section: watch.LoadSection, part: chain, name: load, settings: loadSettings(rate, steps)})
}

// clientSteps returns a client's retries, around its wait for a connection, around its request.
func (w *chainWriter) clientSteps(c *javaconf.Client, load string) []string {
	steps := []string{"- http: " + w.addBackend(c)}
	if c.Connections.Applies() {
		steps = wrapIn(steps, "borrow: "+w.addConnections(c))
	}
	if c.Attempts.Above(1) {
		retry := w.value("retry", finiteCount(c.Attempts), noGuess)
		steps = wrapIn(steps, retry, w.stepID(load+"-attempts", c.Read.Block))
	}
	return steps
}

func (w *chainWriter) addConnections(c *javaconf.Client) string {
	return w.file.add(entry{
		section: watch.PoolSection,
		part:    c,
		name:    c.Name + "-connections",
		block:   c.Connections.Block,
		settings: []string{
			kindLine(watch.BorrowKind),
			w.value("max", atLeast(1, c.Connections), "10"),
			w.limit("max_wait", c.Acquire),
			unlessDefault(c.MaxWaiters, w.value("max_waiters", c.MaxWaiters, noGuess)),
		},
		sources: []settingSource{{"max", c.Connections}, {"max_wait", c.Acquire}, {"max_waiters", c.MaxWaiters}},
	})
}

func (w *chainWriter) addBackend(c *javaconf.Client) string {
	guessedLatency := fmt.Sprintf("{p50: %v, p99: %v}", UsualLatency, 4*UsualLatency)
	settings := []string{fromFlag("latency", w.traffic.Latency, guessedLatency)}
	// With no read timeout to go by, a guess at hangs would decide the whole run.
	if c.Read.Known || w.traffic.Hangs != "" {
		settings = append(settings, fromFlag("hangs", w.traffic.Hangs, "1%"))
	}
	settings = append(settings, w.limit("connect_timeout", c.Connect), w.limit("read_timeout", c.Read))
	if c.NonBlocking {
		settings = append(settings, commented("cancellable: true", "the client does not block"))
	}
	return w.file.add(entry{
		section:  watch.BackendSection,
		part:     c,
		name:     c.Name,
		block:    c.Read.Block,
		settings: settings,
		sources:  []settingSource{{"connect_timeout", c.Connect}, {"read_timeout", c.Read}},
	})
}

// stepID returns the line that names a step, so that tune can trace the step's settings to the application.
func (w *chainWriter) stepID(name, block string, sources ...settingSource) string {
	return "id: " + w.file.reserveName(watch.StepSection, name, block, sources...)
}

// addCommand adds a chain's Hystrix command, and returns the command's name.
func (w *chainWriter) addCommand(chain javaconf.Chain) string {
	g := chain.Guard
	timeout := w.duration("timeout", g.Timeout, "1s")
	var settings []string
	if chain.Pool == nil {
		settings = []string{w.value("permits", g.Permits, "10"), timeout}
	} else {
		interrupt := unlessDefault(g.Command.Interrupt, w.value("interrupt", g.Command.Interrupt, noGuess))
		settings = []string{"pool: " + w.addPool(chain.Pool), timeout, interrupt}
	}
	settings = append(settings, nested("breaker", w.breakerSettings(g.Command))...)
	return w.file.add(entry{
		section:  watch.CommandSection,
		part:     chain,
		name:     LoadName(chain),
		block:    g.Timeout.Block,
		settings: settings,
	})
}

func (w *chainWriter) breakerSettings(c *javaconf.Command) []string {
	settings := []string{
		unlessDefault(c.BreakerVolume, w.value("volume", c.BreakerVolume, noGuess)),
		unlessDefault(c.BreakerErrors, w.share("errors", c.BreakerErrors)),
		unlessDefault(c.BreakerSleep, w.duration("sleep", c.BreakerSleep, noGuess)),
	}
	const shortestWindow = 500 // ms, the time between a scenario's health snapshots
	if c.BreakerWindow.N >= shortestWindow && !c.BreakerWindow.IsUnbounded() {
		settings = append(settings, unlessDefault(c.BreakerWindow, w.duration("window", c.BreakerWindow, noGuess)))
	}
	if c.BreakerOn.Off() { // the settings above count as modelled, since they have no effect in the application either
		return []string{w.setting("mode", "disabled", c.BreakerOn, noGuess)}
	}
	return settings
}

func kindLine(kind watch.PoolKind) string { return "kind: " + string(kind) }

// addPool adds a thread pool, and returns the pool's name.
func (w *chainWriter) addPool(p *javaconf.Pool) string {
	pool := entry{section: watch.PoolSection, part: p, name: p.Name, settings: []string{kindLine(p.Kind)}}
	switch {
	case p.Kind != watch.PerTaskKind:
		pool.block = p.Core.Block
		pool.settings = append(pool.settings, w.poolSettings(p)...)
		pool.sources = []settingSource{
			{"core", p.Core},
			{"max", p.Max},
			{"queue", p.Queue},
			{"keep_alive", p.KeepAlive},
			{"when_full", p.WhenFull},
		}
		if pool.block != "" { // in a pool of keys, a value that is neither written nor has a key is not in code
			pool.sources = slices.DeleteFunc(pool.sources, func(s settingSource) bool {
				return s.value.Block == "" && !s.value.IsWritten()
			})
		}
	case p.EffectiveMax.IsWritten() && p.EffectiveMax.Above(0): // at its concurrency limit, Spring holds the caller
		pool.settings = append(pool.settings, w.value("max", p.EffectiveMax, noGuess), "when_full: block")
		pool.sources = []settingSource{{"max", p.EffectiveMax}}
	}
	return w.file.add(pool)
}

func (w *chainWriter) poolSettings(p *javaconf.Pool) []string {
	const guessedCore = 4
	core := float64(guessedCore)
	if p.Core.Known {
		core = p.Core.N
	} else if p.Max.Known {
		core = min(core, p.Max.N)
	}
	guessedMax := fmt.Sprint(max(core, 1))
	if p.Max.Provenance == javaconf.Absent && p.Kind != watch.BulkheadKind {
		guessedMax = noGuess
	}
	settings := []string{
		w.value("core", atLeast(0, p.Core), fmt.Sprint(core)),
		w.value("max", atLeast(max(core, 1), p.Max), guessedMax),
		w.value("queue", p.Queue, "0"),
	}
	if p.Queue.On() {
		settings = append(settings, w.value("threshold", p.Threshold, noGuess))
	}
	if p.Max.Exceeds(p.Core) || p.CoreTimeout.On() {
		settings = append(settings, w.duration("keep_alive", p.KeepAlive, noGuess))
	}
	if p.CoreTimeout.On() {
		settings = append(settings, w.setting("core_timeout", "true", p.CoreTimeout, noGuess))
	}
	return append(settings,
		unlessDefault(p.WhenFull, w.value("when_full", p.WhenFull, noGuess)),
		w.setting("thread_name", strconv.Quote(p.Prefix.Word+"{n}"), p.Prefix, noGuess))
}
