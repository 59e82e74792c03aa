// Package hystrix runs work as a command of Hystrix 1.5.18 does: isolated on a
// pool or behind permits, with a timeout, a fallback and a circuit breaker.
//
// The work and a timer race for a call's one outcome. When the timer wins, the
// caller gets the fallback and the worker is interrupted. Work that ignores its
// context runs on, as an orphan, and keeps its worker.
//
// The fallback runs on the thread that saw the problem: the worker after a
// failure, a HystrixTimer thread after a timeout, and the caller after a
// rejection or a short circuit. It has no time limit, and holds that thread.
package hystrix
