package core

import (
	"context"
	"fmt"
	"runtime/debug"
)

// A PanicError is the error of a task that panicked.
type PanicError struct {
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprint("panic: ", e.Value) }

// Protect runs task, and returns its panic, if any, as a *PanicError.
func Protect(ctx context.Context, task func(context.Context) error) error {
	_, err := Try(ctx, task)
	return err
}

// Try is Protect that also reports whether this task panicked, as opposed to returning the *PanicError of another.
func Try(ctx context.Context, task func(context.Context) error) (panicked bool, err error) {
	defer func() {
		if value := recover(); value != nil {
			panicked = true
			err = &PanicError{Value: value, Stack: debug.Stack()}
		}
	}()
	return false, task(ctx)
}
