package spec

import (
	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// A Command is a Hystrix command key.
type Command struct {
	Entry
	hystrix.Config
}

func newCommand(entry Entry) *Command { return &Command{Entry: entry, Config: hystrix.Defaults()} }

func (c *Command) title() string { return "command " + c.Name }
func (c *Command) clone() entity { return cloneOf(c) }

func (c *Command) fields() []Field {
	pool := Bind("pool", Text, &c.Pool, "Thread isolation: the pool that runs the work.").
		insteadOf(setting.PermitsKey).OnlyIf(!c.Given(setting.PermitsKey))
	shared := sharedFields(setting.Command{
		HasPool:         c.Given("pool"),
		Permits:         &c.Permits,
		Timeout:         &c.Timeout,
		Interrupt:       &c.Interrupt,
		FallbackPermits: &c.FallbackPermits,
		Volume:          &c.Breaker.Volume,
		ErrorPercent:    &c.Breaker.ErrorPercent,
		Sleep:           &c.Breaker.Sleep,
		Window:          &c.Breaker.Window,
		Snapshot:        &c.Breaker.Snapshot,
		Mode:            (*string)(&c.Breaker.Mode),
	}.Fields())
	for i, f := range shared {
		if f.key == setting.PermitsKey {
			shared[i] = f.insteadOf("pool")
		}
	}
	return append([]Field{pool}, shared...)
}

func (c *Command) finalise(problems *Problems) {
	if oneOf(c, problems, "pool", "permits") == "permits" {
		c.Pool = ""
	}
	problems.addConfigErrors(c, c.Validate())
}
