// Package host finds the host of a scenario's process pool: the user's own, a child process started
// for the run or, on the virtual clock, a model. Package scenarios keeps one [Hosts] for each run.
package host

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/cpu"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/engine/process/remote"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// Hosts is the hosts of one run. It is safe for concurrent use.
type Hosts struct {
	Virtual bool
	// Token is for the user's own hosts, and Program is the pooltop to start as a child.
	Token, Program string

	mu     sync.Mutex
	local  *child
	engine atomic.Pointer[engine.Engine] // which gets the child's warnings
}

// Of returns a pool's host, which is nil if the pool has none.
func (h *Hosts) Of(e *engine.Engine, pool *spec.Pool) (process.Host, error) {
	switch {
	case pool.Host == "":
		return nil, nil
	case h.Virtual:
		return &model{engine: e, address: pool.Host, latency: pool.HostLatency}, nil
	case pool.Host != spec.LocalHost:
		return remote.NewClient(e, pool.Host, h.Token)
	}
	local, err := h.child()
	if err != nil {
		return nil, err
	}
	h.engine.Store(e)
	client, err := remote.NewClient(e, local.url, local.token)
	return named{client, fmt.Sprint("local, pid ", local.cmd.Process.Pid)}, err
}

// Prepare starts the child if any of the pools will need it, so that the time to start it is not part
// of the run.
func (h *Hosts) Prepare(pools []*spec.Pool) error {
	for _, pool := range pools {
		if pool.IsProcessPool() && pool.Host == spec.LocalHost && !h.Virtual {
			if _, err := h.child(); err != nil {
				return fmt.Errorf("%s: %w", pool.PositionOf("host"), err)
			}
		}
	}
	return nil
}

func (h *Hosts) child() (*child, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.local == nil {
		started, err := startChild(h.Program, h.warn)
		if err != nil {
			return nil, fmt.Errorf("starting the local host: %w", err)
		}
		h.local = started
	}
	return h.local, nil
}

func (h *Hosts) warn(text string) {
	if e := h.engine.Load(); e != nil {
		e.Publish(context.Background(), &watch.Event{Kind: watch.Warned, Text: text})
	}
}

// FlushLog returns once all that the child has logged so far has been published as warnings.
func (h *Hosts) FlushLog() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.local != nil {
		h.local.log.flush()
	}
}

// Close ends the child, if there is one.
func (h *Hosts) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.local != nil {
		h.local.stop()
	}
}

// named gives a host another name on the screen.
type named struct {
	process.Host
	name string
}

func (n named) Name() string { return n.name }

// A model stands in for a host on the virtual clock. It runs a process in this engine, and sleeps for
// the latency before and after.
type model struct {
	engine  *engine.Engine
	address string
	latency time.Duration
}

func (m *model) Name() string {
	if u, err := url.Parse(m.address); err == nil && u.Host != "" {
		return u.Host
	}
	return m.address
}

func (m *model) Run(ctx context.Context, definition process.Definition, _ string) error {
	if err := m.engine.Sleep(ctx, m.latency); err != nil {
		return err
	}
	err := definition.Run(cpu.Elsewhere(ctx))
	return cmp.Or(m.engine.Sleep(ctx, m.latency), err)
}
