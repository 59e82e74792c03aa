// Package engine is a thread pool that behaves as those of the JDK, Spring,
// Tomcat and Hystrix do, and knows which of its workers are orphans: still
// running work for a caller that has stopped waiting.
//
// An [Engine] holds named pools on one clock. A [Pool] runs a [Task] either
// fire and forget ([Pool.Execute]) or for a [Future] ([Pool.Submit]). Package
// hystrix adds commands with timeouts, fallbacks and circuit breakers, and
// package borrow adds connection pools and locks, package loader feeds a bounded
// queue, and package process runs users' long jobs. Package watch shows it all.
//
// # Interrupts
//
// A task's context has the values of the context it was submitted with, but not
// its cancellation, unless [CallerRuns] runs it on its caller. An interrupt cancels
// that context, and ends any wait that the task makes through the engine. Work that ignores its
// context, as a blocking socket read does, runs on: that is where orphans come from. To
// wait deaf to interrupts, pass [context.WithoutCancel].
//
// # Tenants
//
// [WithTenant] binds a tenant to a context, and [Tenant] reads it. By default each
// task has the tenant that it was submitted with.
//
// # Clocks
//
// On [clock.NewReal] every method is safe for concurrent use from any goroutine,
// and honours its context's cancellation and deadline. On [clock.NewVirtual] the
// same code runs in simulated time, the same way every time.
package engine
