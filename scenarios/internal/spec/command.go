package spec

import "github.com/pooltop/pooltop/engine/hystrix"

// A Command is a Hystrix command key.
type Command struct {
	Entry
	hystrix.Config
}

var breakerMode = choice(hystrix.Auto, hystrix.ForcedOpen, hystrix.ForcedClosed, hystrix.Disabled)

func newCommand(entry Entry) *Command { return &Command{Entry: entry, Config: hystrix.Defaults()} }

func (c *Command) title() string { return "command " + c.Name }
func (c *Command) clone() entity { return cloneOf(c) }

func (c *Command) fields() []field {
	b := &c.Breaker
	return []field{
		bind("pool", text, &c.Pool, "Thread isolation: the pool that runs the work.").insteadOf("permits").onlyIf(!c.Given("permits")),
		bind("permits", count, &c.Permits, "Semaphore isolation: how many calls may run at once.").insteadOf("pool").onlyIf(!c.Given("pool")),
		bind("timeout", duration, &c.Timeout, "Counts from the call, so it includes the wait in the queue."),
		bind("interrupt", flag, &c.Interrupt, "Whether the timeout interrupts the worker."),
		bind("fallback_permits", count, &c.FallbackPermits, "How many fallbacks may run at once."),
		bind("breaker.volume", count, &b.Volume, "The fewest calls in the window that can open the breaker."),
		bind("breaker.errors", share, &b.ErrorPercent, "The share of errors that opens the breaker."),
		bind("breaker.sleep", duration, &b.Sleep, "The time between the trial calls of an open breaker."),
		bind("breaker.window", finite, &b.Window, "How far back a health snapshot looks."),
		bind("breaker.snapshot", finite, &b.Snapshot, "The time between health snapshots."),
		bind("breaker.mode", breakerMode, &b.Mode, "Overrules the breaker."),
	}
}

func (c *Command) settle(problems *Problems) {
	if oneOf(c, problems, "pool", "permits") == "permits" {
		c.Pool = ""
	}
	problems.broken(c, c.Validate())
}
