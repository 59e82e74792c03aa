package engine

import (
	"context"

	"github.com/pooltop/pooltop/engine/internal/core"
)

// TenantPolicy is which tenant a pool's tasks get. A task that is run by its caller
// has the caller's, under any policy.
type TenantPolicy string

// A tenant belongs to the task's context, so none is left behind when a task ends,
// fails or panics. The last two policies are the ways in which a thread-local goes wrong.
const (
	// CallersTenant gives each task the tenant that it was submitted with.
	CallersTenant TenantPolicy = "caller"
	// NoTenant is a plain thread.
	NoTenant TenantPolicy = "none"
	// InheritedTenant is an InheritableThreadLocal: a worker keeps the tenant of the
	// call that caused it to start, and its replacement gets the same.
	InheritedTenant TenantPolicy = "inherit"
)

// WithTenant returns ctx with a tenant bound to it, or with none for an empty name.
func WithTenant(ctx context.Context, tenant string) context.Context {
	return core.WithTenant(ctx, tenant)
}

// Tenant returns the tenant bound to ctx, or [ErrNoTenant].
func Tenant(ctx context.Context) (string, error) {
	if tenant := core.TenantOf(ctx); tenant != "" {
		return tenant, nil
	}
	return "", ErrNoTenant
}

// ownTenant returns the worker's tenant apart from any task's.
func (w *worker) ownTenant() string {
	if w.pool.config.Tenant == InheritedTenant {
		return w.inherited
	}
	return ""
}

// bindTenant gives a job's task the tenant that the pool's policy says, and counts the task if that is another
// caller's.
func (p *Pool) bindTenant(w *worker, job *core.Job) {
	if p.config.Tenant == CallersTenant {
		return
	}
	job.Context.Tenant = w.ownTenant()
	if job.Context.Tenant != "" && job.Context.Tenant != job.Tenant {
		p.counters.WrongTenant++
	}
}

func (x *executor) CarriesTenant() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.config.Tenant == CallersTenant
}
