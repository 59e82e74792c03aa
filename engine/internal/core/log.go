package core

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
)

// SetLogger replaces the log of errors that no caller will see.
func (rt *Runtime) SetLogger(logger *slog.Logger) { rt.logger.Store(logger) }

// Logger returns the log of errors that no caller will see.
func (rt *Runtime) Logger() *slog.Logger { return cmp.Or(rt.logger.Load(), slog.Default()) }

// LogFailure logs the error of the task of ctx, after the attributes in args, with the
// name of its worker and, for a panic, the stack. Close reports the tasks that it
// interrupts, so from then on only a panic is logged.
func (rt *Runtime) LogFailure(ctx context.Context, message string, err error, args ...any) {
	args = append(args, "worker", TaskOf(ctx).Thread().Ref().Name, "error", err)
	caught, panicked := errors.AsType[*PanicError](err)
	if panicked {
		args = append(args, "stack", string(caught.Stack))
	}
	if panicked || !rt.Closed() {
		rt.Logger().ErrorContext(ctx, message, args...)
	}
}

// LogUnfinished logs the tasks that a pool has lost, if it has lost any.
func (rt *Runtime) LogUnfinished(message string, lost Unfinished) {
	if lost.Dropped+lost.Running > 0 {
		rt.Logger().Error(message, "pool", lost.Pool, "dropped", lost.Dropped, "interrupted", lost.Running)
	}
}

// LogPanic logs err if it is a panic in the call's work or fallback. A panic is a bug, and
// its stack would be lost if the caller had left, or were given a fallback's answer.
func (c *Call) LogPanic(ctx context.Context, err error) {
	if _, panicked := errors.AsType[*PanicError](err); panicked {
		c.rt.LogFailure(ctx, "task panicked", err, string(c.step), c.target)
	}
}
