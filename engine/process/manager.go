package process

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// A Manager holds an engine's process pools. On a real clock it is safe for
// concurrent use.
type Manager struct {
	rt *core.Runtime

	// mu guards the pools and the handles too. It is taken after the lock of a pool's workers, so no method of those
	// may be called with mu held.
	mu     sync.Mutex
	pools  []*Pool
	byID   map[string]*Pool
	active core.List[*Handle]
	owned  map[string]*core.List[*Handle] // the active processes that have AutoCancel, by user
	ended  []watch.Process                // the latest processes to end
}

// NewManager returns the engine's manager. An engine can have only one.
func NewManager(e *engine.Engine) (*Manager, error) {
	m := &Manager{rt: (*core.Runtime)(e), byID: map[string]*Pool{}, owned: map[string]*core.List[*Handle]{}}
	if err := m.rt.Add(core.Managers, "process", (*part)(m)); err != nil {
		return nil, err
	}
	return m, nil
}

// Pool returns the pool with that identifier, or nil.
func (m *Manager) Pool(id string) *Pool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.byID[id]
}

// Start starts a process for a user, in the first of the pools that exists and
// admits it. If none of them exists, it uses the pool named engine.DefaultPool.
//
// It never waits. If every pool refuses, the error holds each one's reason, which
// for a full pool or user is a [*LimitError]. A ctx that is done is refused. The process
// gets the values of ctx.
func (m *Manager) Start(ctx context.Context, definition Definition, user string, pools ...string) (*Handle, error) {
	candidates, first := m.candidates(pools)
	h := &Handle{manager: m, user: user, definition: definition}
	h.view = watch.Process{Name: definition.Name, User: user}
	h.job.Begin(ctx, m.rt, watch.StartStep, definition.Name, first)
	h.job.Prepare(ctx, (*work)(h))
	h.job.Dropped = (*work)(h).dropped
	h.job.Freed = (*work)(h).freed
	h.view.Call = h.job.ID

	err := ErrNoPool
	if definition.AutoCancel && ctx.Err() != nil {
		err = errOwnerLeft
		candidates = nil
	} else if refusal := m.rt.CheckCaller(ctx); refusal != nil {
		err = refusal
		candidates = nil
	}
	for i, p := range candidates {
		refusal := p.offer(h)
		switch {
		case refusal == nil:
			h.cancelWithOwner(ctx, definition.Descriptor)
			h.job.Returned(watch.Success, nil)
			return h, nil
		case i == 0:
			err = refusal
		default:
			err = fmt.Errorf("%w; %w", err, refusal)
		}
	}
	h.job.Decided(watch.Refused, err.Error)
	h.job.Returned(core.Refusal(err), err)
	return nil, err
}

func (m *Manager) candidates(ids []string) (found []*Pool, firstID string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, id := range ids {
		if p := m.byID[id]; p != nil && !slices.Contains(found, p) {
			found = append(found, p)
		}
	}
	if p := m.byID[engine.DefaultPool]; len(found) == 0 && p != nil {
		found = append(found, p)
	}
	if len(found) == 0 {
		return nil, ""
	}
	return found, found[0].id
}

// Leave ends a user's scope: it cancels that user's processes that have AutoCancel.
func (m *Manager) Leave(user string) {
	var handles []*Handle
	m.mu.Lock()
	if owned := m.owned[user]; owned != nil {
		handles = slices.Collect(owned.All())
	}
	m.mu.Unlock()
	// The latest goes first, so that no queued process starts in the place of an earlier one that was cancelled.
	for _, h := range slices.Backward(handles) {
		h.cancel(errOwnerLeft)
	}
}

var (
	errOnRequest = fmt.Errorf("%w on request", engine.ErrCancelled)
	errOwnerLeft = fmt.Errorf("%w because its owner left", engine.ErrCancelled)
)
