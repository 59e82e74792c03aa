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

// addPool needs the world's lock to be held, once the run has begun.
func (w *world) addPool(settings *spec.Pool) error {
	pool, err := w.newPool(settings)
	if err != nil {
		return fmt.Errorf("%s: pool %s: %w", settings.Pos, settings.Name, err)
	}
	w.lenders.Store(settings.Name, pool)
	w.spec.AddPool(settings)
	w.pools = append(w.pools, pool)
	return nil
}

func (w *world) addPools(pools []*spec.Pool) (err error) {
	for _, p := range pools {
		w.announce("add the pool " + p.Name)
		err = errors.Join(err, w.addPool(p))
	}
	return err
}

func (w *world) newPool(settings *spec.Pool) (anyPool, error) {
	switch {
	case settings.Lends():
		return borrow.New(w.Engine, settings.Name, settings.Lending())
	case settings.RunsProcesses():
		host, err := w.hosts.Of(w.Engine, settings)
		if err != nil {
			return nil, err
		}
		return w.Processes.AddPool(settings.Name, settings.Processing(host))
	default:
		return w.Engine.NewPool(settings.Name, settings.Config)
	}
}

func (w *world) configurePool(settings *spec.Pool) error {
	switch {
	case settings.Lends():
		return w.lender(settings.Name).Configure(settings.Lending())
	case settings.RunsProcesses():
		host, err := w.hosts.Of(w.Engine, settings)
		if err != nil {
			return err
		}
		return w.Processes.Pool(settings.Name).Configure(settings.Processing(host))
	default:
		return w.Engine.Pool(settings.Name).Configure(settings.Config)
	}
}

func (w *world) lender(name string) *borrow.Pool {
	found, _ := w.lenders.Load(name)
	pool, _ := found.(*borrow.Pool)
	return pool
}

func (w *world) allPools() []anyPool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clip(w.pools)
}
