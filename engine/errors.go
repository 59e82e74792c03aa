package engine

import (
	"errors"

	"github.com/pooltop/pooltop/engine/internal/core"
)

var (
	// ErrRejected matches the error of a call that a pool or a command turned
	// away. That error's message gives the reason.
	ErrRejected = core.ErrRejected
	// ErrTimeout matches the error of a wait that reached its time limit. It matches
	// context.DeadlineExceeded.
	ErrTimeout = core.ErrTimeout
	// ErrDeadline matches the error of whatever [Engine.WithDeadline] has ended. That error matches
	// context.DeadlineExceeded too, but not ErrTimeout.
	ErrDeadline = core.ErrDeadline
	// ErrInterrupted ends a wait of an interrupted task. It matches context.Canceled.
	ErrInterrupted = core.ErrInterrupted
	// ErrNoTenant is the error of [Tenant] for a context that has none.
	ErrNoTenant = core.ErrNoTenant
	// ErrCancelled is the result of a future that was cancelled.
	ErrCancelled = errors.New("cancelled")
	// ErrDropped matches the result of a future whose task was thrown away before it
	// began: by a FullPolicy, by ShutdownNow or by Close.
	ErrDropped = errors.New("dropped")
	// ErrNoPool matches the error of a call on a pool that does not exist. It matches
	// ErrRejected.
	ErrNoPool error = core.Rejection("there is no such pool")
)

// A PanicError is the error of a task that panicked. Value is what it panicked
// with, and Stack is where.
type PanicError = core.PanicError

// A ConfigError is a setting that breaks a rule. Key is the setting's name in a
// scenario file, such as keep_alive, and Problem is what is wrong with it.
type ConfigError = core.ConfigError
