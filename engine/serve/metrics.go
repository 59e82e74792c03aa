package serve

import (
	"math"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/pooltop/pooltop/engine/watch"
)

// A poolMetric is one figure, exported for every pool that knows that figure.
type poolMetric struct {
	desc *prometheus.Desc
	kind prometheus.ValueType
	read func(*watch.Pool) (value float64, known bool)
}

func poolDesc(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("pooltop_pool_"+name, help, []string{"pool", "kind"}, nil)
}

// gauge exports an unbounded limit as +Inf.
func gauge(name, help string, figure func(*watch.Pool) watch.Maybe[int]) poolMetric {
	return poolMetric{poolDesc(name, help), prometheus.GaugeValue, func(p *watch.Pool) (float64, bool) {
		level := figure(p)
		if level.Value == watch.Unbounded {
			return math.Inf(1), true
		}
		return float64(level.Value), level.Known
	}}
}

func counter(name, help string, figure func(*watch.Pool) watch.Maybe[int64]) poolMetric {
	return poolMetric{poolDesc(name, help), prometheus.CounterValue, func(p *watch.Pool) (float64, bool) {
		count := figure(p)
		return float64(count.Value), count.Known
	}}
}

var poolMetrics = []poolMetric{
	gauge("workers", "Workers, idle ones included.",
		func(p *watch.Pool) watch.Maybe[int] { return p.Size }),
	gauge("active_workers", "Busy workers, orphans included.",
		func(p *watch.Pool) watch.Maybe[int] { return p.Active }),
	gauge("orphaned_workers", "Workers that are busy for a caller that has left.",
		func(p *watch.Pool) watch.Maybe[int] { return p.Orphans }),
	gauge("core_workers", "Workers that the pool keeps.",
		func(p *watch.Pool) watch.Maybe[int] { return p.Core }),
	gauge("max_workers", "The most workers that the pool may have.",
		func(p *watch.Pool) watch.Maybe[int] { return p.Max }),
	gauge("reachable_workers", "The most workers that its queue lets the pool reach.",
		func(p *watch.Pool) watch.Maybe[int] { return p.Ceiling }),
	gauge("queued_tasks", "Tasks that wait for a worker.",
		func(p *watch.Pool) watch.Maybe[int] { return p.Queued }),
	gauge("queue_limit_tasks", "The depth at which the queue turns work away.",
		func(p *watch.Pool) watch.Maybe[int] { return p.QueueLimit }),
	counter("submitted_total", "Tasks offered to the pool.",
		func(p *watch.Pool) watch.Maybe[int64] { return p.Submitted }),
	counter("completed_total", "Tasks that ran to their end.",
		func(p *watch.Pool) watch.Maybe[int64] { return p.Completed }),
	counter("rejected_total", "Tasks that were refused.",
		func(p *watch.Pool) watch.Maybe[int64] { return p.Rejected }),
	counter("dropped_total", "Tasks thrown away by a policy or a shutdown.",
		func(p *watch.Pool) watch.Maybe[int64] { return p.Dropped }),
	counter("timeouts_total", "Callers that ran out of time.",
		func(p *watch.Pool) watch.Maybe[int64] { return p.Timeouts }),
	counter("orphaned_total", "Tasks that outlived their caller.",
		func(p *watch.Pool) watch.Maybe[int64] { return p.Orphaned }),
	{
		desc: poolDesc("wasted_seconds_total", "Worker time spent on callers that had left."),
		kind: prometheus.CounterValue,
		read: func(p *watch.Pool) (float64, bool) { return p.Wasted.Value.Seconds(), p.Wasted.Known },
	},
}

var (
	commandCalls = prometheus.NewDesc("pooltop_command_calls_total", "Calls that have returned.",
		[]string{"command", "outcome"}, nil)
	breakerOpen = prometheus.NewDesc("pooltop_command_breaker_open", "1 while the breaker refuses calls.",
		[]string{"command", "pool"}, nil)
)

func newMetrics(source watch.Source) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{source})
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
}

type collector struct{ source watch.Source }

// Describe names nothing, which lets the pools come and go.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	add := func(metric *prometheus.Desc, kind prometheus.ValueType, value float64, name, other string) {
		// A label that is not valid UTF-8 would panic, and Printable returns none such.
		out <- prometheus.MustNewConstMetric(metric, kind, value, watch.Printable(name), watch.Printable(other))
	}
	s := c.source.Snapshot()
	collectCPU(out, s.CPU)
	for i := range s.Pools {
		for _, m := range poolMetrics {
			if value, known := m.read(&s.Pools[i]); known {
				add(m.desc, m.kind, value, s.Pools[i].Name, string(s.Pools[i].Kind))
			}
		}
	}
	for _, command := range s.Commands {
		open := 0.0
		if command.Breaker.Open() {
			open = 1
		}
		add(breakerOpen, prometheus.GaugeValue, open, command.Name, command.Pool)
		if command.IsResilience4j() {
			collectGuards(&command, out)
		}
		o := command.Outcomes.Value
		for outcome, calls := range map[watch.Outcome]int64{
			watch.Success: o.Success, watch.Failure: o.Failure, watch.BadRequest: o.BadRequest,
			watch.Timeout: o.Timeout, watch.Rejected: o.Rejected, watch.ShortCircuited: o.ShortCircuited,
		} {
			add(commandCalls, prometheus.CounterValue, float64(calls), command.Name, string(outcome))
		}
	}
}

var (
	cpuCores    = prometheus.NewDesc("pooltop_cpu_cores", "The limit on the modelled service's cores.", nil, nil)
	cpuRunnable = prometheus.NewDesc("pooltop_cpu_runnable_threads", "Threads that share those cores.", nil, nil)
	cpuUsed     = prometheus.NewDesc("pooltop_cpu_used_seconds_total", "Core time used under a limit.", nil, nil)
)

// collectCPU exports nothing unless the source models a limit on its cores.
func collectCPU(out chan<- prometheus.Metric, cpu watch.CPU) {
	if cpu.Cores.Known {
		out <- prometheus.MustNewConstMetric(cpuCores, prometheus.GaugeValue, cpu.Cores.Value)
		out <- prometheus.MustNewConstMetric(cpuRunnable, prometheus.GaugeValue, float64(cpu.Runnable))
		out <- prometheus.MustNewConstMetric(cpuUsed, prometheus.CounterValue, cpu.Used)
	}
}
