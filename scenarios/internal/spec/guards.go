package spec

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/resilience"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// guards holds the keys of a command of kind resilience4j.
type guards struct {
	// config has every layer, with the library's defaults where no key is given.
	config resilience.Config
	// These switch a layer on or off, if the layer's own key is given.
	retry, breaker, rateLimit bool
	cancelRunningFuture       bool
}

// The keys that hold a layer's settings. Given {} or true, each adds the layer with its defaults.
const (
	retryKey     = "retry"
	breakerKey   = "breaker"
	rateLimitKey = "rate_limit"
)

// unconfigured is what {} stands for under a layer that has only one setting.
var unconfigured = map[string]string{setting.TimeoutKey: "1s", setting.PermitsKey: "25"}

func defaultGuards() guards {
	return guards{
		config: resilience.Config{
			Retry:     resilience.DefaultRetry(),
			Breaker:   resilience.DefaultBreaker(),
			RateLimit: resilience.RateLimit{Limit: 50, Timeout: 5 * time.Second},
			Timeout:   clock.Forever,
			Permits:   25,
		},
		cancelRunningFuture: true,
	}
}

// ResilienceConfig returns the settings of a command of kind resilience4j, with only the layers that it has.
func (c *Command) ResilienceConfig() resilience.Config {
	config := c.guards.config
	config.Pool = c.Pool
	if !c.guards.retry {
		config.Retry = resilience.Retry{}
	}
	if !c.guards.breaker {
		config.Breaker = resilience.Breaker{}
	}
	if !c.guards.rateLimit {
		config.RateLimit = resilience.RateLimit{}
	}
	if !c.Given(setting.PermitsKey) {
		config.Permits = 0
	}
	return config
}

// hasLayer reports whether a layer's key is true, or is absent while one of the layer's settings is given.
func (c *Command) hasLayer(key string, switchedOn bool) bool {
	if c.Given(key) {
		return switchedOn
	}
	return slices.ContainsFunc(c.guardFields(), func(f Field) bool {
		return strings.HasPrefix(f.key, key+".") && c.Given(f.key)
	})
}

func (c *Command) guardFields() []Field {
	g := &c.guards
	config := &g.config
	shared := sharedFields(setting.Guards{
		HasRetry: g.retry, HasBreaker: g.breaker, HasRateLimit: g.rateLimit,
		HasTimeout: true, HasPermits: c.Given(setting.PermitsKey),

		Attempts:     &config.Retry.Attempts,
		Backoff:      &config.Retry.Backoff,
		Multiplier:   &config.Retry.Multiplier,
		MaxBackoff:   &config.Retry.MaxBackoff,
		Window:       (*setting.Window)(&config.Breaker.Window),
		Volume:       &config.Breaker.Volume,
		ErrorPercent: &config.Breaker.ErrorPercent,
		SlowAfter:    &config.Breaker.SlowAfter,
		SlowPercent:  &config.Breaker.SlowPercent,
		Sleep:        &config.Breaker.Sleep,
		Trials:       &config.Breaker.Trials,
		TrialWait:    &config.Breaker.TrialWait,
		AutoHalfOpen: &config.Breaker.AutoHalfOpen,
		Mode:         (*string)(&config.Breaker.Mode),
		Limit:        &config.RateLimit.Limit,
		Period:       &config.RateLimit.Period,
		LimitTimeout: &config.RateLimit.Timeout,
		Timeout:      &config.Timeout,
		Permits:      &config.Permits,
		MaxWait:      &config.MaxWait,
	}.Fields())
	for i, f := range shared {
		if usual, takesBraces := unconfigured[f.key]; takesBraces {
			shared[i] = f.orBraces(usual)
		}
		shared[i].addsLayer = true
	}
	return slices.Concat([]Field{
		layerSwitch(retryKey, &g.retry, "a retry", "{attempts: 3}"),
		layerSwitch(breakerKey, &g.breaker, "a circuit breaker", "{errors: 50%}"),
		layerSwitch(rateLimitKey, &g.rateLimit, "a rate limiter", "{limit: 50, period: 1s}"),
	}, shared, []Field{
		Bind("cancel_running_future", Flag, &g.cancelRunningFuture,
			"Changes nothing: the time limiter never interrupts a bulkhead's worker."),
	})
}

// layerSwitch is the key that adds a layer or takes it away. example shows some of the layer's settings.
func layerSwitch(key string, isOn *bool, layer, example string) Field {
	f := Bind(key, Flag, isOn, "Whether the command has "+layer+".").orBraces("true")
	parse := f.parse
	f.parse = func(n *yaml.Node) error {
		if parse(n) != nil {
			return fmt.Errorf("expected settings such as %s, or true or false, found %s", example, describe(n))
		}
		return nil
	}
	return f
}

func (c *Command) finaliseGuards(problems *Problems) {
	g := &c.guards
	g.retry = c.hasLayer(retryKey, g.retry)
	g.breaker = c.hasLayer(breakerKey, g.breaker)
	g.rateLimit = c.hasLayer(rateLimitKey, g.rateLimit)
	if !c.given[rateLimitKey+".period"].invalid {
		problems.addConfigErrors(c, c.ResilienceConfig().Validate())
	}
}

func (c *Command) warnOfIdleTimeout(warnings *Problems) {
	if c.IsResilience4j() && c.Pool == "" && c.guards.config.Timeout != clock.Forever {
		warnings.Warn(c.PositionOf(setting.TimeoutKey), pathOf(c, setting.TimeoutKey),
			"the timeout of %s never fires: without a pool, the work has ended before the time limiter starts",
			c.title())
	}
}

// orBraces lets {} stand for a value, as an annotation with no configuration does.
func (f Field) orBraces(usual string) Field {
	parse := f.parse
	f.parse = func(n *yaml.Node) error {
		if isEmptyMapping(n) {
			n = valueOf(usual)
		}
		return parse(n)
	}
	syntax := *f.syntax
	syntax.Schema = setting.AnyOf(syntax.Schema, object{"type": "object", "maxProperties": 0})
	f.syntax = &syntax
	return f
}

func isEmptyMapping(n *yaml.Node) bool { return n.Kind == yaml.MappingNode && len(n.Content) == 0 }
