package engine

import (
	"fmt"
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
)

var _ watch.Controls = (*Engine)(nil)

// Do purges a pool's queue, cancels a call or interrupts a thread. It refuses every other verb,
// because only the program knows when a pool may begin or end.
func (e *Engine) Do(action watch.Action) error {
	if err := e.do(action); err != nil {
		return err
	}
	e.runtime().Publish(&watch.Event{Kind: watch.Changed, Text: action.String()})
	return nil
}

func (e *Engine) do(action watch.Action) error {
	switch action.Verb {
	case watch.Purge:
		pool := e.Pool(action.Target)
		if pool == nil {
			return fmt.Errorf("there is no pool of workers named %q", action.Target)
		}
		pool.Purge()
		return nil
	case watch.Cancel:
		call, err := strconv.ParseInt(action.Target, 10, 64)
		if err != nil {
			return fmt.Errorf("expected the number of a call, found %q", action.Target)
		}
		return e.Cancel(call)
	case watch.Interrupt:
		return e.Interrupt(action.Target)
	default:
		return fmt.Errorf("a service can purge, cancel and interrupt, but not %q", action.Verb)
	}
}
