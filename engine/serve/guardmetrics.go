package serve

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/pooltop/pooltop/engine/watch"
)

// A guardMetric is one figure, exported for every Resilience4j command that has the figure's layer.
type guardMetric struct {
	desc     *prometheus.Desc
	kind     prometheus.ValueType
	hasLayer func(*watch.Command) bool
	read     func(*watch.Command) int64
}

func guardDesc(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("pooltop_command_"+name, help, []string{"command"}, nil)
}

func hasRetry(c *watch.Command) bool     { return c.Retries.Known }
func hasRateLimit(c *watch.Command) bool { return c.RateLimit.Available.Known }
func hasPermits(c *watch.Command) bool   { return c.Permits.Known }

var guardMetrics = []guardMetric{
	{
		guardDesc("retries_total", "Attempts after a call's first."), prometheus.CounterValue,
		hasRetry, func(c *watch.Command) int64 { return c.Retries.Value },
	},
	{
		guardDesc("breaker_half_open", "1 while the breaker lets only its trials in."), prometheus.GaugeValue,
		(*watch.Command).HasBreaker, func(c *watch.Command) int64 {
			if c.Breaker == watch.BreakerHalfOpen {
				return 1
			}
			return 0
		},
	},
	{
		guardDesc("breaker_opened_total", "Moves of the breaker to open."), prometheus.CounterValue,
		(*watch.Command).HasBreaker, func(c *watch.Command) int64 { return c.BreakerOpened.Value },
	},
	{
		guardDesc("window_calls", "Results in the breaker's window."), prometheus.GaugeValue,
		(*watch.Command).HasBreaker, func(c *watch.Command) int64 { return int64(c.Health.Calls) },
	},
	{
		guardDesc("window_failed_calls", "Errors in the breaker's window."), prometheus.GaugeValue,
		(*watch.Command).HasBreaker, func(c *watch.Command) int64 { return int64(c.Health.Errors) },
	},
	{
		guardDesc("window_slow_calls", "Slow results in the breaker's window."), prometheus.GaugeValue,
		(*watch.Command).HasBreaker, func(c *watch.Command) int64 { return int64(c.Health.Slow) },
	},
	{
		guardDesc("rate_limit_available", "Permits that the present period has left."), prometheus.GaugeValue,
		hasRateLimit, func(c *watch.Command) int64 { return int64(c.RateLimit.Available.Value) },
	},
	{
		guardDesc("rate_limit_waiting", "Threads that the rate limiter holds."), prometheus.GaugeValue,
		hasRateLimit, func(c *watch.Command) int64 { return int64(c.RateLimit.Waiting) },
	},
	{
		guardDesc("rate_limit_refused_total", "Attempts that the rate limiter refused."), prometheus.CounterValue,
		hasRateLimit, func(c *watch.Command) int64 { return c.RateLimit.Refused.Count },
	},
	{
		guardDesc("permits", "How many attempts may run at once."), prometheus.GaugeValue,
		hasPermits, func(c *watch.Command) int64 { return int64(c.Permits.Value) },
	},
	{
		guardDesc("permits_taken", "Attempts that hold a permit."), prometheus.GaugeValue,
		hasPermits, func(c *watch.Command) int64 { return int64(c.Running.Value) },
	},
	{
		guardDesc("permits_waiting", "Attempts that wait for a permit."), prometheus.GaugeValue,
		hasPermits, func(c *watch.Command) int64 { return int64(c.Waiting) },
	},
	{
		guardDesc("permits_refused_total", "Attempts that got no permit."), prometheus.CounterValue,
		hasPermits, func(c *watch.Command) int64 { return c.PermitsRefused.Count },
	},
}

func collectGuards(c *watch.Command, out chan<- prometheus.Metric) {
	for _, m := range guardMetrics {
		if m.hasLayer(c) {
			out <- prometheus.MustNewConstMetric(m.desc, m.kind, float64(m.read(c)), watch.Printable(c.Name))
		}
	}
}
