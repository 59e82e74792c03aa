package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// addLoad nests a chain's steps as the frameworks do, from the inside out.
func (d *draft) addLoad(chain javaconf.Chain) {
	name := NameOf(chain)
	steps := d.call(cmp.Or(chain.Client, &javaconf.Client{Part: javaconf.Part{Name: name}}), name)
	switch g, pool := chain.Guard, chain.Pool; {
	case g != nil && g.Command != nil:
		steps = step(steps, "command: "+d.command(chain))
	case g != nil:
		steps = d.guarded(steps, g, pool, name)
	case pool != nil && pool != d.server:
		steps = step(steps, "submit: "+d.pool(pool))
	}
	if d.server != nil {
		steps = step(steps, "submit: "+d.pool(d.server), "wait: forever")
	}
	d.entry("loads", chain, name, "", slices.Concat([]string{given("rate", d.traffic.Rate, "10/s"), "do:"}, indented(steps))...)
}

// step returns the lines of one that has some others inside it.
func step(inner []string, first string, options ...string) []string {
	return slices.Concat([]string{"- " + first}, indented(append(options, "do:")), indented(indented(inner)))
}

func (d *draft) call(c *javaconf.Client, load string) []string {
	settings := []string{given("latency", d.traffic.Latency, fmt.Sprintf("{p50: %v, p99: %v}", UsualLatency, 4*UsualLatency))}
	// With no read timeout to go by, a guess at hangs would decide the whole run.
	if c.Read.Known || d.traffic.Hangs != "" {
		settings = append(settings, given("hangs", d.traffic.Hangs, "1%"))
	}
	settings = append(settings, d.timing("read_timeout", c.Read, ""))
	steps := []string{"- http: " + d.entry("backends", c, c.Name, c.Read.Block, settings...)}
	if c.Connections.Source != javaconf.Untold {
		steps = step(steps, "borrow: "+d.entry("pools", c, c.Name+"-connections", c.Connections.Block,
			"kind: borrow", d.number("max", atLeast(1, c.Connections), "10"), d.timing("max_wait", c.Acquire, "")))
	}
	if c.Attempts.Above(1) {
		steps = step(steps, d.number("retry", c.Attempts, ""), "id: "+d.reserve("steps", load+"-attempts", c.Read.Block))
	}
	return steps
}

// guarded follows Resilience4j: a retry, around a time limit, around a bulkhead.
func (d *draft) guarded(steps []string, g *javaconf.Guard, pool *javaconf.Pool, load string) []string {
	if g.Permits.Source != javaconf.Untold && pool == nil {
		steps = step(steps, "borrow: "+d.entry("pools", g, g.Name+"-permits", g.Permits.Block,
			"kind: borrow", d.number("max", atLeast(1, g.Permits), "25"), d.timing("max_wait", g.MaxWait, "0s")))
	}
	switch timed := g.Timeout.Source != javaconf.Untold; {
	case timed:
		pool = cmp.Or(pool, &javaconf.Pool{Part: g.Part, Kind: watch.PerTaskKind})
		steps = step(steps, "submit: "+d.pool(pool), d.timing("wait", g.Timeout, "1s"),
			"id: "+d.reserve("steps", load+"-limit", g.Timeout.Block))
	case pool != nil:
		steps = step(steps, "submit: "+d.pool(pool), "wait: forever")
	}
	if g.Attempts.Above(1) {
		steps = step(steps, d.number("retry", g.Attempts, ""), d.timing("backoff", g.Backoff, ""),
			"id: "+d.reserve("steps", load+"-retry", g.Attempts.Block))
	}
	return steps
}

func (d *draft) command(chain javaconf.Chain) string {
	g, pool := chain.Guard, chain.Pool
	c, isolation := g.Command, d.number("permits", g.Permits, "10")
	if pool != nil {
		isolation = "pool: " + d.pool(pool)
	}
	breaker := indented([]string{
		written(d.number("volume", c.BreakerVolume, ""), c.BreakerVolume),
		written(d.setting("errors", c.BreakerErrors.String()+"%", c.BreakerErrors, ""), c.BreakerErrors),
		written(d.timing("sleep", c.BreakerSleep, ""), c.BreakerSleep),
	})
	const shortestWindow = 500 // ms, the time between a scenario's health snapshots
	if c.BreakerWindow.N >= shortestWindow && !c.BreakerWindow.IsUnbounded() {
		breaker = append(breaker, indented([]string{written(d.timing("window", c.BreakerWindow, ""), c.BreakerWindow)})...)
	}
	if c.BreakerOn.Known && !c.BreakerOn.On() {
		breaker = indented([]string{d.setting("mode", "disabled", c.BreakerOn, "")})
	}
	settings := []string{isolation, d.timing("timeout", g.Timeout, "1s")}
	if pool != nil {
		settings = append(settings, written(d.number("interrupt", c.Interrupt, ""), c.Interrupt))
	}
	if breaker != nil {
		settings = slices.Concat(settings, []string{"breaker:"}, breaker)
	}
	return d.entry("commands", chain, NameOf(chain), g.Timeout.Block, settings...)
}

func (d *draft) pool(p *javaconf.Pool) string {
	settings := []string{"kind: " + string(p.Kind)}
	if p.Kind == watch.PerTaskKind {
		return d.entry("pools", p, p.Name, "", settings...)
	}
	const usualCore = 4
	core := float64(usualCore)
	if p.Core.Known {
		core = p.Core.N
	} else if p.Max.Known {
		core = min(core, p.Max.N)
	}
	settings = append(settings,
		d.number("core", atLeast(0, p.Core), fmt.Sprint(core)),
		d.number("max", atLeast(max(core, 1), p.Max), ""),
		d.number("queue", p.Queue, "0"))
	if p.Queue.On() {
		settings = append(settings, d.number("threshold", p.Threshold, ""))
	}
	if p.Max.Exceeds(p.Core) || p.CoreTimeout.On() {
		settings = append(settings, d.timing("keep_alive", p.KeepAlive, ""))
	}
	if p.CoreTimeout.On() {
		settings = append(settings, d.setting("core_timeout", "true", p.CoreTimeout, ""))
	}
	settings = append(settings,
		written(d.number("when_full", p.WhenFull, ""), p.WhenFull),
		d.setting("thread_name", strconv.Quote(p.Prefix.Word+"{n}"), p.Prefix, ""))
	return d.entry("pools", p, p.Name, p.Core.Block, settings...)
}

// atLeast mends a value that would stop the application, so that the scenario runs.
func atLeast(least float64, v javaconf.Value) javaconf.Value { return v.Becomes(max(v.N, least)) }
