package scenarios

import (
	"embed"
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/internal/base/spelling"
)

//go:embed builtin/*.yaml
var builtin embed.FS

// Names lists the built-in scenarios in teaching order: each builds on those before it.
func Names() []string {
	return []string{
		// One slow call, and then many.
		"hystrix-no-timeout", "hystrix-read-timeout", "hystrix-timeout", "interrupt-kinds", "orphan-pileup",
		// One pool.
		"queue-exhaustion", "max-never-reached", "nested-deadlock", "borrow-vs-queue",
		// Trouble that spreads.
		"circuit-breaker", "retry-storm", "slow-http", "shop",
		// Resilience4j.
		"time-limiter", "slow-call-breaker",
		// A service of today.
		"cpu-limit", "fan-out", "deadline", "scheduled-jobs",
		// Systems that are built on pools.
		"spring-async", "tenant-context", "queue-loader", "queue-loader-stall", "process-pool", "process-remote",
	}
}

// Builtin returns the commented YAML of a built-in scenario, or of [ThreeTimeouts].
func Builtin(name string) ([]byte, error) {
	if strings.EqualFold(name, ThreeTimeouts) {
		return threeTimeoutsFile(), nil
	}
	data, err := builtin.ReadFile("builtin/" + strings.ToLower(name) + ".yaml")
	if err != nil {
		hint := spelling.Hint(name, append([]string{ThreeTimeouts}, Names()...))
		return nil, fmt.Errorf("there is no scenario named %q; %s", name, hint)
	}
	return data, nil
}
