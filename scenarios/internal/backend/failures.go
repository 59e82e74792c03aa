package backend

import (
	"errors"
	"maps"
	"sync"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
)

// A failure is the error of a request that a backend failed, or did not answer in time.
type failure struct {
	error
	backend *Backend
}

func (f *failure) Unwrap() error { return f.error }

// asFailure marks a request's error as the backend's fault, unless the client gave the request up.
func (b *Backend) asFailure(err error) error {
	if errors.Is(err, engine.ErrInterrupted) || errors.Is(err, engine.ErrDeadline) || errors.Is(err, clock.ErrHalted) {
		return err
	}
	return &failure{err, b}
}

// NoteCommandError counts an error of a command's work against the backend whose failure it is, if any.
func NoteCommandError(command string, err error) {
	if f, isBackends := errors.AsType[*failure](err); isBackends {
		f.backend.failedCommands.add(command)
	}
}

// commandCounts has a count for each command's name. It is safe for concurrent use, and its zero value is empty.
type commandCounts struct {
	mu     sync.Mutex
	counts map[string]int64
}

func (c *commandCounts) add(command string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.counts == nil {
		c.counts = map[string]int64{}
	}
	c.counts[command]++
}

func (c *commandCounts) clone() map[string]int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.counts)
}
