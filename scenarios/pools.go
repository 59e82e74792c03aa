package scenarios

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/borrow"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// anyPool is a pool of package engine, borrow or process.
type anyPool interface{ Stats() watch.Pool }

// addPool starts a pool, and adds it to the scenario. Once the run has begun, sys.mu must be held.
func (sys *system) addPool(settings *spec.Pool) error {
	pool, err := sys.newPool(settings)
	if err != nil {
		return fmt.Errorf("%s: pool %s: %w", settings.Pos, settings.Name, err)
	}
	sys.poolsByName.Store(settings.Name, pool)
	sys.spec.AddPool(settings)
	sys.pools = append(sys.pools, pool)
	return nil
}

func (sys *system) addPools(pools []*spec.Pool) (err error) {
	for _, p := range pools {
		sys.publishChange("add the pool " + p.Name)
		err = errors.Join(err, sys.addPool(p))
	}
	return err
}

func (sys *system) newPool(settings *spec.Pool) (anyPool, error) {
	switch {
	case settings.IsBorrowPool():
		return borrow.New(sys.Engine, settings.Name, settings.BorrowConfig())
	case settings.IsProcessPool():
		host, err := sys.hosts.Of(sys.Engine, settings)
		if err != nil {
			return nil, err
		}
		return sys.Processes.AddPool(settings.Name, settings.ProcessConfig(host))
	default:
		return sys.Engine.NewPool(settings.Name, settings.Config)
	}
}

func (sys *system) configurePool(settings *spec.Pool) error {
	switch {
	case settings.IsBorrowPool():
		return sys.borrowPool(settings.Name).Configure(settings.BorrowConfig())
	case settings.IsProcessPool():
		host, err := sys.hosts.Of(sys.Engine, settings)
		if err != nil {
			return err
		}
		return sys.Processes.Pool(settings.Name).Configure(settings.ProcessConfig(host))
	default:
		return sys.Engine.Pool(settings.Name).Configure(settings.Config)
	}
}

// borrowPool returns the named borrow pool, or nil. It does not take sys.mu, because a borrow step calls it.
func (sys *system) borrowPool(name string) *borrow.Pool {
	found, _ := sys.poolsByName.Load(name)
	pool, _ := found.(*borrow.Pool)
	return pool
}

func (sys *system) allPools() []anyPool {
	sys.mu.Lock()
	defer sys.mu.Unlock()
	return slices.Clip(sys.pools)
}
