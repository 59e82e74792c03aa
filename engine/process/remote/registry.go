package remote

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/process"
)

// rememberedIDs is how many IDs a host keeps, so that a start sent again is known.
const rememberedIDs = 10_000

var (
	errWithdrawn = errors.New("this ID was cancelled before it was started")
	errTaken     = errors.New("this ID belongs to another process")
)

// A registry is the processes that a host knows, by the IDs that clients gave them.
type registry struct {
	manager    *process.Manager
	logger     *slog.Logger
	maxRunning int

	mu      sync.Mutex
	records map[string]*record
	ids     []string  // oldest first
	live    []*record // the processes that may be running; isFull removes those that have ended
}

type record struct {
	handle *process.Handle // nil if the process's cancellation arrived before its start
	digest [sha256.Size]byte
	// The owner's scope lasts as long as some client is connected.
	clients  int
	endScope context.CancelFunc
}

// join starts a process unless its ID is known, and counts a client until leave.
func (g *registry) join(
	id string, start startRequest, definition process.Definition,
) (_ *process.Handle, leave func(), _ error) {
	digest := sha256.Sum256(fmt.Appendf(nil, "%#v", start))
	g.mu.Lock()
	defer g.mu.Unlock()
	r := g.records[id]
	switch {
	case r == nil && g.isFull():
		return nil, nil, engine.ErrRejected
	case r == nil:
		scope, endScope := context.WithCancel(engine.WithTenant(context.Background(), start.Tenant))
		handle, err := g.manager.Start(scope, definition, start.User)
		if err != nil {
			endScope()
			return nil, nil, err
		}
		g.logger.Info("process started", "id", id, "process", start.Name, "user", start.User)
		r = &record{handle: handle, digest: digest, endScope: endScope}
		g.add(id, r)
		g.live = append(g.live, r)
	case r.handle == nil:
		return nil, nil, errWithdrawn
	case r.digest != digest:
		return nil, nil, errTaken
	}
	r.clients++
	return r.handle, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		r.clients--
		if r.clients == 0 {
			r.endScope()
		}
	}, nil
}

func (g *registry) isFull() bool {
	if len(g.live) >= min(g.maxRunning, rememberedIDs) {
		g.live = slices.DeleteFunc(g.live, func(r *record) bool { return !r.running() })
	}
	return len(g.live) >= g.maxRunning
}

func (g *registry) cancel(id string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	r := g.records[id]
	if r == nil {
		g.add(id, &record{})
	} else if r.handle != nil && r.handle.Cancel() {
		g.logger.Info("process cancelled", "id", id)
	}
}

// add remembers an ID, and forgets the oldest IDs beyond rememberedIDs, except those whose processes still run.
func (g *registry) add(id string, r *record) {
	g.records[id] = r
	g.ids = append(g.ids, id)
	for range len(g.ids) - rememberedIDs {
		oldest := g.ids[0]
		g.ids = g.ids[1:]
		if g.records[oldest].running() {
			g.ids = append(g.ids, oldest)
		} else {
			delete(g.records, oldest)
		}
	}
}

func (r *record) running() bool {
	if r.handle == nil {
		return false
	}
	status, _ := r.handle.Status()
	return !status.Final()
}
