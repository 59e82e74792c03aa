// Package resilience runs work as a method guarded by Resilience4j 2.4.0 runs. A [Command] stacks the layers in
// Spring's order, from the outside in: fallback, retry, circuit breaker, rate limiter, time limiter and bulkhead.
// A layer exists only if its part of the [Config] is set. Pass the command to [Run].
//
// # In a Go service
//
// The caller makes every attempt, sleeps through each backoff, and runs the fallback. A timeout cancels the work's
// context, and withdraws work that is still queued. Work that ignores its context runs on, as an orphan.
//
// # In a model of Java
//
// On an engine from engine.NewJavaModel, as in a scenario, a command does what the library was measured to do:
//
//   - A timeout never interrupts the worker, and an attempt that times out in the queue runs later for nobody.
//     Each retry can therefore leave another orphan.
//   - A timeout without a pool never fires.
//   - A command with a pool or a timeout shares two small sets of threads with all such commands. One set fires the
//     timeouts, and the other makes every attempt after the first. See [SetTimers].
//   - The fallback runs on the thread that met the last error, and holds that thread.
package resilience
