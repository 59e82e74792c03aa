package core

import (
	"context"
	"errors"
)

// ErrNoTenant is the error of work that needs a tenant and has none.
var ErrNoTenant = errors.New("no tenant active")

type tenantKey struct{}

// WithTenant returns ctx with a tenant bound to it.
func WithTenant(ctx context.Context, tenant string) context.Context {
	return context.WithValue(ctx, tenantKey{}, tenant)
}

// TenantOf returns the tenant bound to ctx, which is empty if there is none.
func TenantOf(ctx context.Context) string {
	if s, ok := ctx.(*TaskContext); ok {
		return s.Tenant
	}
	tenant, _ := ctx.Value(tenantKey{}).(string)
	return tenant
}
