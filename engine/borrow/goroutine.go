package borrow

import (
	"bytes"
	"runtime"
	"strconv"
)

// goroutineID returns the number of the calling goroutine, from the first line of its
// stack trace: "goroutine 17 [running]:". It takes some microseconds.
//
// A re-entrant lock must know its caller, and a context cannot tell it: a task may hand
// its context to any number of goroutines, also while it holds the lock.
func goroutineID() uint64 {
	var trace [64]byte
	words := bytes.Fields(trace[:runtime.Stack(trace[:], false)])
	id, err := strconv.ParseUint(string(words[1]), 10, 64)
	if err != nil {
		panic("borrow: a stack trace does not start with its goroutine's number: " + string(trace[:]))
	}
	return id
}
