package spec

import (
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Change is something done to a scenario while it runs.
type Change struct {
	Entry
	At, Every time.Duration
	Action    Action
	// Target is the pool, load or thread that the action names.
	Target string
	Count  int
	Call   int
	// Text is the caption that Say shows.
	Text  string
	Set   []Assignment
	Pools []*Pool
}

// An Action is the key that says what a change does: set, say, or a watch.Verb.
type Action string

// A change has exactly one of these keys.
const (
	Set         Action = "set"
	Say         Action = "say"
	Shutdown           = Action(watch.Shutdown)
	ShutdownNow        = Action(watch.ShutdownNow)
	Purge              = Action(watch.Purge)
	AddPool            = Action(watch.AddPool)
	Fire               = Action(watch.Fire)
	Interrupt          = Action(watch.Interrupt)
	Cancel             = Action(watch.Cancel)
)

var actions = []string{
	string(Set), string(Shutdown), string(ShutdownNow), string(Purge),
	string(AddPool), string(Fire), string(Interrupt), string(Cancel), string(Say),
}

func (c *Change) title() string { return "a change" }
func (c *Change) clone() entity { return cloneOf(c) }

func (c *Change) fields() []Field {
	return []Field{
		Bind("at", finiteTime, &c.At, "When the change is made."),
		Bind("every", finiteTime, &c.Every, "Repeats the change at this interval while arrivals last."),
		Bind("shutdown", Text, &c.Target, "Closes this pool, and lets its work finish."),
		Bind("shutdown_now", Text, &c.Target, "Closes this pool, interrupts its workers and drops its queue."),
		Bind("purge", Text, &c.Target, "Frees the places that cancelled tasks hold in this pool's queue."),
		Bind("fire", Text, &c.Target, "Makes extra requests of this load."),
		Bind("count", count, &c.Count, "How many requests to fire.").OnlyIf(c.Action == Fire),
		Bind("interrupt", Text, &c.Target, "Interrupts the thread of this name."),
		Bind("cancel", PositiveCount, &c.Call, "Cancels the run's Nth call."),
		Bind("say", Text, &c.Text, "Shows this caption, which begins a chapter. It changes nothing in the run."),
	}
}

func (c *Change) finalise(problems *Problems) {
	c.Action = Action(oneOf(c, problems, actions...))
	if c.lacks("at") {
		problems.Add(c.Pos, "a change needs a time: add at")
	}
	if err := watch.CheckCaption(c.Text); err != nil {
		problems.Add(c.PositionOf("say"), "a change: say: %v", err)
	}
	repeats := c.Given("every") && !c.given["every"].invalid
	switch {
	case repeats && c.Every == 0:
		problems.Add(c.PositionOf("every"), "a change: every must be above 0")
	case repeats && c.Action == AddPool:
		problems.Add(c.PositionOf("every"), "a change: add_pool cannot repeat, because a pool is added once")
	}
}
