// Package javaconf describes the pools, timeouts and clients of an application in words
// that belong to no framework.
package javaconf

import "github.com/pooltop/pooltop/engine/watch"

// An App is what is in force in one application.
type App struct {
	// Name is its folder, if that is how it was named.
	Name        string
	Assumptions []string
	Rows        []Row
	// Findings are those about how it is written, rather than about how it will behave.
	Findings []Finding

	// Written has the settings of pools, guards and clients that its files give, apart from those that
	// only decide what the Chains are.
	Written []Setting

	// Server is the pool that requests arrive on, or nil if nothing sets it.
	Server *Pool
	Chains []Chain
}

// A Chain is the way that a call goes. Any link may be nil.
type Chain struct {
	Guard  *Guard
	Pool   *Pool
	Client *Client
	// Spare is true if it matters only for a client that the files do not name.
	Spare bool
}

// A Part is a pool, a guard or a client.
type Part struct {
	// Subject is how rows and findings refer to it, such as hystrix.pool/orders.
	Subject Subject
	Name    string
}

// A Pool runs tasks.
type Pool struct {
	Part
	// Kind is as in a scenario.
	Kind                                     watch.PoolKind
	Core, Max, Queue, Threshold              Value
	KeepAlive, CoreTimeout, WhenFull, Prefix Value
	// Reach and Depth are the most workers and the longest queue that can come of those.
	Reach, Depth Value
	// Wanted is the maximum as it is written. Stunted says what would keep the pool
	// below that, and HowToGrow what to do about it.
	Wanted             Value
	Stunted, HowToGrow string
}

// A Guard is a time limit around some work, and the retries around that.
type Guard struct {
	Part
	Timeout Value
	// Command is nil unless the guard is a Hystrix command.
	Command           *Command
	Attempts, Backoff Value
	// Permits is known if a semaphore admits the calls, and MaxWait is the wait for it.
	Permits, MaxWait Value
}

// A Command is what only Hystrix has.
type Command struct {
	// OnCaller is true under semaphore isolation.
	OnCaller, Interrupt                                   Value
	BreakerOn, BreakerVolume, BreakerErrors, BreakerSleep Value
	BreakerWindow                                         Value
}

// A Client calls a backend, through a pool of connections if Connections is known.
type Client struct {
	Part
	Connect, Read           Value
	Attempts, RetriesWrites Value
	Connections, Acquire    Value
	// Database is true if its connections are meant to be fewer than the threads.
	Database bool
}

// Budget is the longest that all its attempts can take.
func (c *Client) Budget() Value {
	return Derive((c.Connect.N+c.Read.N)*c.Attempts.N, c.Connect, c.Read, c.Attempts)
}

// A Row is one setting in force.
type Row struct {
	// App is empty unless several are reported together.
	App     string  `json:"app,omitzero"`
	Subject Subject `json:"subject"`
	Field   string  `json:"field"`
	// Value is nil if it is unknown.
	Value any    `json:"value"`
	From  string `json:"from"`
}
