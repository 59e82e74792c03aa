// Package javaconf describes the pools, timeouts and clients of a Java application, in terms that belong to no
// framework.
//
// Its main type is App. Package spring reads an application's files, and package frameworks makes an App of them.
// The doctor checks an App, and the importer turns an App into a scenario.
package javaconf

import (
	"math"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

// An App is the settings in force in one application.
type App struct {
	// Name is the application's folder. It is empty if the user named the files one by one.
	Name string
	// Assumptions are sentences that say what was taken for granted where the files are silent.
	Assumptions []string
	Rows        []Row
	// Findings are the mistakes in how the files are written. The doctor adds those about behaviour.
	Findings []Finding

	// Written lists the settings of pools, guards and clients that the files give. It leaves out the settings that
	// only decide the shape of the Chains.
	Written []Setting

	// CPULimit is the number of processors that the application's container may use, which may be a fraction. It is
	// unknown if no file of the deployment sets a limit.
	CPULimit Value

	// Server is the pool that requests arrive on, or nil if no file configures that pool.
	Server *Pool
	Chains []Chain
}

// A Chain is the path of a call: through a guard, onto a pool, and out through a client. Any of the three may be nil.
type Chain struct {
	Guard  *Guard
	Pool   *Pool
	Client *Client
	// Hypothetical is true if calls take this path only when the application has a client that the files do not name.
	Hypothetical bool
}

// Subjects returns the chain's parts from the outside in. A guard and a pool that share a subject count once.
func (c Chain) Subjects() []Subject {
	var subjects []Subject
	if c.Guard != nil {
		subjects = append(subjects, c.Guard.Subject)
	}
	if c.Pool != nil {
		subjects = append(subjects, c.Pool.Subject)
	}
	if c.Client != nil {
		subjects = append(subjects, c.Client.Subject)
	}
	return slices.Compact(subjects)
}

// A Part identifies a pool, a guard or a client.
type Part struct {
	// Subject is how rows and findings refer to the part.
	Subject Subject
	// Name is the application's own name for the part.
	Name string
	// At is the line that declares the part, if that is known. A finding about defaults alone points there.
	At Place
	// Undecided is true if the code makes the part only under a condition that cannot be worked out.
	Undecided bool
}

// A Pool is a thread pool.
type Pool struct {
	Part
	// Kind is the kind of pool that models this pool in a scenario.
	Kind watch.PoolKind

	Core, Max, Queue Value
	// Threshold is Hystrix's queueSizeRejectionThreshold.
	Threshold              Value
	KeepAlive, CoreTimeout Value
	// WhenFull is the rejection policy, and Prefix begins the name of each thread.
	WhenFull, Prefix Value

	// EffectiveMax and EffectiveQueue are the most workers and the longest queue that the settings allow together.
	EffectiveMax, EffectiveQueue Value
	// ConfiguredMax is the maximum that the files ask for, even if the framework ignores it.
	ConfiguredMax Value
	// WhyBelowMax is a clause that says what keeps the pool below ConfiguredMax, if anything does, and HowToGrow is
	// the advice that goes with it.
	WhyBelowMax, HowToGrow string
	// Incidental is true if nothing suggests that the pool's work grows with the application's load: the pool is one
	// thread for a chore, or lasts for one call, or nobody has configured it.
	Incidental bool
}

// A Guard is a time limit around some work, and the retries around that limit: a Hystrix command, or a
// Resilience4j instance.
type Guard struct {
	Part
	Timeout Value
	// Command is nil unless the guard is a Hystrix command.
	Command *Command
	// Backoff is the pause before the second attempt. If BackoffMultiplier applies, each pause is that many times the
	// last, up to MaxBackoff. If Jitter applies, a pause is longer or shorter by at most that share, from 0 to 1.
	Attempts, Backoff                     Value
	BackoffMultiplier, MaxBackoff, Jitter Value
	// Permits is the size of the semaphore that admits calls, if there is one. MaxWait limits the wait for a permit.
	Permits, MaxWait Value
	// Breaker and RateLimiter are nil unless the guard is a Resilience4j instance that has them.
	Breaker     *Breaker
	RateLimiter *RateLimiter
	// Interrupts is true if a Resilience4j timeout interrupts the worker, as Spring Cloud's does and no annotation's.
	Interrupts bool
}

// Pause returns the time between an attempt and the next, without jitter. The first attempt is number 1.
func (g *Guard) Pause(attempt int) Value {
	if !g.BackoffMultiplier.Applies() {
		return g.Backoff
	}
	pause := Derive(g.Backoff.N*math.Pow(g.BackoffMultiplier.N, float64(attempt-1)), g.Backoff, g.BackoffMultiplier)
	if g.MaxBackoff.Applies() {
		pause = Derive(min(pause.N, g.MaxBackoff.N), pause, g.MaxBackoff)
	}
	return pause
}

// Budget returns the longest time that all the guard's attempts can take. Each attempt has the whole timeout.
func (g *Guard) Budget() Value {
	const mostPauses = 1000 // the later pauses are taken to be as long as the last of these
	pauses := Derive(0, g.Attempts, g.Pause(1))
	for attempt := 1; float64(attempt) < min(g.Attempts.N, mostPauses); attempt++ {
		pauses.N += g.Pause(attempt).N
	}
	if g.Attempts.N > mostPauses && g.Backoff.N > 0 {
		pauses.N += (g.Attempts.N - mostPauses) * g.Pause(mostPauses).N
	}
	if g.Jitter.Applies() {
		pauses = Derive(pauses.N*(1+g.Jitter.N), pauses, g.Jitter)
	}
	return Derive(g.Attempts.N*g.Timeout.N+pauses.N, pauses, g.Timeout)
}

// A Breaker is Resilience4j's circuit breaker.
type Breaker struct {
	// Window is a number of calls, or of seconds if TimeBased is on.
	Window, TimeBased Value
	// MinCalls is how many calls the window needs before the breaker may open.
	MinCalls Value
	// FailureRate and SlowRate are percentages. A call is slow if it takes longer than SlowCall.
	FailureRate, SlowRate, SlowCall Value
	// OpenFor is the time until Trials calls are let through. If AutoHalfOpen is off, that takes a call's arrival.
	OpenFor, Trials, AutoHalfOpen Value
	// MaxHalfOpen limits the time for the trials, unless it is 0.
	MaxHalfOpen Value
}

// A RateLimiter is Resilience4j's rate limiter: Permits calls in each Period, and a wait of at most MaxWait.
type RateLimiter struct {
	Permits, Period, MaxWait Value
}

// A Command holds the settings of a guard that only Hystrix has.
type Command struct {
	// OnCaller is on under semaphore isolation, where the caller's own thread does the work.
	OnCaller Value
	// Interrupt is on if a timeout interrupts the worker.
	Interrupt Value

	BreakerOn     Value
	BreakerVolume Value
	BreakerErrors Value
	BreakerSleep  Value
	BreakerWindow Value
}

// A Client calls a backend.
type Client struct {
	Part
	// Connect and Read are timeouts.
	Connect, Read           Value
	Attempts, RetriesWrites Value
	// Connections is the size of the client's connection pool, if it has one. Acquire limits the wait for a connection.
	Connections, Acquire Value
	// MaxWaiters limits how many calls wait for a connection at once, if the pool has such a limit.
	MaxWaiters Value
	// NonBlocking is true if a call holds no thread while it waits for its answer.
	NonBlocking bool
	// Database is true for a DataSource, whose connections are meant to be fewer than the threads that use them.
	Database bool
}

// Budget returns the longest time that all the client's attempts can take.
func (c *Client) Budget() Value {
	return Derive((c.Connect.N+c.Read.N)*c.Attempts.N, c.Connect, c.Read, c.Attempts)
}

// A Row is one setting in force, as the doctor reports it.
type Row struct {
	// App names the application. It is empty unless several applications are reported together.
	App     string  `json:"app,omitzero"`
	Subject Subject `json:"subject"`
	Field   string  `json:"field"`
	// Value is nil if the value is unknown.
	Value any `json:"value"`
	// From is FILE:LINE, default, derived or unknown.
	From string `json:"from"`
	// At is the line that gives the value or, for a value that no line gives, the best line to look at, if any.
	At Place `json:"-"`
}
