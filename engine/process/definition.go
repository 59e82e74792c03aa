package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/pooltop/pooltop/engine"
)

// Environment is the setting that a process needs around it.
type Environment string

// The empty environment is Standalone.
const (
	Standalone Environment = "standalone"
	Frontend   Environment = "frontend"
	Backend    Environment = "backend"
)

// A Descriptor is what a pool needs to know of a process.
type Descriptor struct {
	Environment Environment
	// AutoCancel cancels the process when its owner's scope ends: when the context
	// that it was started with is done, or on [Manager.Leave].
	AutoCancel bool
}

// A Definition is what a process does. It can be started any number of times.
type Definition struct {
	Name string
	Descriptor
	// Initializers holds, for each environment, what runs in order before the body.
	Initializers map[Environment][]engine.Task
	// NewBody makes the body for one process, on that process's worker.
	NewBody func() engine.Task
	// Encode describes the definition to a remote host's decoder. It is needed only
	// in a pool that has such a host.
	Encode func() (string, error)
}

// Run runs the initializers and then a new body, here, on the calling thread.
func (d Definition) Run(ctx context.Context) error {
	if d.NewBody == nil {
		return errors.New("the definition has no body")
	}
	environment := cmp.Or(d.Environment, Standalone)
	for _, initialize := range d.Initializers[environment] {
		if err := initialize(ctx); err != nil {
			return fmt.Errorf("initializing %s: %w", environment, err)
		}
	}
	return d.NewBody()(ctx)
}

// A Host runs a pool's processes elsewhere. The pool still admits each process, and one of the pool's workers holds
// its place while it runs.
type Host interface {
	// Name identifies the host to a watcher.
	Name() string
	// Run returns the process's error once the process has ended on the host. When ctx is done, Run cancels the
	// process. It must not run a process twice.
	Run(ctx context.Context, definition Definition, user string) error
}
