// Package host finds the host of a scenario's process pool: the user's own, a child
// started for the run or, on the virtual clock, a model.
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
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/engine/process/remote"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// Hosts is those of one run. It is safe for concurrent use.
type Hosts struct {
	Virtual bool
	// Token is for the user's own hosts, and Program is the pooltop to start as a child.
	Token, Program string

	mu    sync.Mutex
	local *child
	user  atomic.Pointer[engine.Engine] // of the child
}

// Of returns a pool's host, which is nil if it has none.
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
	h.user.Store(e)
	client, err := remote.NewClient(e, local.url, local.token)
	return named{client, fmt.Sprint("local, pid ", local.cmd.Process.Pid)}, err
}

// Prepare starts the child now if one of the pools will need it, so that the time
// this takes is not part of the run.
func (h *Hosts) Prepare(pools []*spec.Pool) error {
	for _, pool := range pools {
		if pool.RunsProcesses() && pool.Host == spec.LocalHost && !h.Virtual {
			if _, err := h.child(); err != nil {
				return fmt.Errorf("%s: %w", pool.PositionOf("host"), err)
			}
		}
	}
	return nil
}

func (h *Hosts) child() (_ *child, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.local == nil {
		if h.local, err = startChild(h.Program, h.warn); err != nil {
			return nil, fmt.Errorf("starting the local host: %w", err)
		}
	}
	return h.local, nil
}

func (h *Hosts) warn(text string) {
	if e := h.user.Load(); e != nil {
		e.Publish(context.Background(), &watch.Event{Kind: watch.Warned, Text: text})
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

type named struct {
	process.Host
	name string
}

func (n named) Name() string { return n.name }

// A model runs a process here, between the latencies of its start and of its answer.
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
	err := definition.Run(ctx)
	return cmp.Or(m.engine.Sleep(ctx, m.latency), err)
}
