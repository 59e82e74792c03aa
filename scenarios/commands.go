package scenarios

import (
	"errors"

	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/resilience"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

func (sys *system) addCommand(settings *spec.Command) (err error) {
	name := settings.Name
	if settings.IsResilience4j() {
		sys.Guarded[name], err = resilience.New(sys.Engine, name, settings.ResilienceConfig())
	} else {
		sys.Commands[name], err = hystrix.New(sys.Engine, name, settings.HystrixConfig())
	}
	return err
}

func (sys *system) configureCommand(settings *spec.Command) error {
	if settings.IsResilience4j() {
		return sys.Guarded[settings.Name].Configure(settings.ResilienceConfig())
	}
	return sys.Commands[settings.Name].Configure(settings.HystrixConfig())
}

// findTimerPools lists the pools that the engine has added for the commands.
func (sys *system) findTimerPools() {
	for _, name := range []string{watch.TimerPool, watch.TimeLimiterPool, watch.RetryPool} {
		if p := sys.Engine.Pool(name); p != nil {
			sys.timerPools = append(sys.timerPools, p)
		}
	}
}

// setTimers sizes the threads that each kind of command shares, if the scenario has that kind.
func (sys *system) setTimers(threads int) (err error) {
	if len(sys.Commands) > 0 {
		err = hystrix.SetTimers(sys.Engine, threads)
	}
	if len(sys.Guarded) > 0 {
		err = errors.Join(err, resilience.SetTimers(sys.Engine, threads))
	}
	return err
}
