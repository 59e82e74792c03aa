package core

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A CommandTimeoutError is the problem of a command that has reached its own timeout. It matches ErrTimeout.
type CommandTimeoutError struct {
	Command string
	After   time.Duration
}

func (e *CommandTimeoutError) Error() string {
	return e.Command + " timed out after " + watch.Brief(e.After)
}

func (e *CommandTimeoutError) Unwrap() error { return ErrTimeout }

// SuccessorOf returns the new pool that has taken the name of a command's terminated pool, or nil. In a model of Java
// a command stays with its pool.
func (rt *Runtime) SuccessorOf(pool Executor, name string) Executor {
	if pool == nil || rt.modelsJava {
		return nil
	}
	if named, _ := rt.Find(Pools, name).(Executor); named != pool {
		return named
	}
	return nil
}
