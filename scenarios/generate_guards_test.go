package scenarios_test

import (
	"fmt"
	"slices"
	"strings"
)

// guards writes a command of kind resilience4j, with any of its layers.
func (g generator) guards() string {
	keys := []string{
		"kind: resilience4j",
		g.pick("", "retry: {}", fmt.Sprintf("retry: {attempts: %d, backoff: %s, multiplier: %s, max_backoff: %s}",
			1+g.IntN(4), g.time(), g.pick("1", "2.5"), g.positiveLimit())),
		g.pick("", "breaker: {}", g.breaker(), g.breaker()),
		g.pick("", fmt.Sprintf("rate_limit: {limit: %d, period: %s, timeout: %s}",
			1+g.IntN(8), g.positiveTime(), g.limit())),
		g.pick("", "timeout: "+g.positiveLimit(), "timeout: "+g.positiveTime()+", cancel_running_future: "+g.flag()),
		g.pick("", "pool: "+g.poolName(), "pool: "+g.poolName(),
			fmt.Sprintf("permits: %d, max_wait: %s", 1+g.IntN(3), g.limit())),
	}
	return "{" + strings.Join(slices.DeleteFunc(keys, func(key string) bool { return key == "" }), ", ") + "}"
}

func (g generator) breaker() string {
	return fmt.Sprintf("breaker: {window: %s, volume: %d, errors: %s, slow_after: %s, slow_calls: %s, sleep: %s, "+
		"trials: %d, trial_wait: %s, auto_half_open: %s, mode: %s}",
		g.window(), 1+g.IntN(5), g.pick("30%", "100%"), g.positiveTime(), g.pick("50%", "100%"), g.positiveTime(),
		1+g.IntN(3), g.limit(), g.flag(), g.pick("auto", "auto", "auto", g.breakerMode()))
}

func (g generator) window() string        { return g.pick("1", "4", "1s", "2s") }
func (g generator) breakerMode() string   { return g.pick("auto", "open", "closed", "disabled") }
func (g generator) positiveTime() string  { return fmt.Sprint(50+50*g.IntN(5), "ms") }
func (g generator) positiveLimit() string { return g.pick(g.positiveTime(), "forever") }

// guardsChange sets keys of one such command, which may add a layer to the command or take one away.
func (g generator) guardsChange() string {
	keys := g.pick(
		"@.retry: "+g.flag()+", @.breaker: "+g.flag(),
		"@.breaker.mode: "+g.breakerMode(),
		fmt.Sprintf("@.breaker.window: %s, @.breaker.trials: %d, @.breaker.auto_half_open: %s",
			g.window(), 1+g.IntN(3), g.flag()),
		fmt.Sprintf("@.rate_limit.limit: %d, @.rate_limit.period: %s", 1+g.IntN(3), g.positiveTime()),
		"@.rate_limit: false",
		fmt.Sprint("@.permits: ", 1+g.IntN(3)),
		"@.pool: "+g.poolName()+", @.timeout: "+g.positiveLimit(),
	)
	return "set: {" + strings.ReplaceAll(keys, "@", "commands."+g.pick("r0", "r1")) + "}"
}
