package spec

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/hystrix"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
	"github.com/pooltop/pooltop/internal/base/spelling"
)

// A Command is a Hystrix command key, or a name under which Resilience4j guards a method.
// Its kind decides which keys it has.
type Command struct {
	Entry
	Kind watch.CommandKind
	// Pool is empty if the work runs on the thread that calls it.
	Pool    string
	hystrix hystrix.Config
	guards  guards
}

var commandKind = Choice(watch.HystrixCommand, watch.Resilience4jCommand)

func newCommand(entry Entry) *Command { return defaultCommand(entry, watch.HystrixCommand) }

func defaultCommand(entry Entry, kind watch.CommandKind) *Command {
	return &Command{Entry: entry, Kind: kind, hystrix: hystrix.Defaults(), guards: defaultGuards()}
}

// IsResilience4j reports whether the command is of kind resilience4j.
func (c *Command) IsResilience4j() bool { return c.Kind == watch.Resilience4jCommand }

// HystrixConfig returns the settings of a command of kind hystrix.
func (c *Command) HystrixConfig() hystrix.Config {
	config := c.hystrix
	config.Pool = c.Pool
	return config
}

func (c *Command) title() string { return "command " + c.Name }
func (c *Command) clone() entity { return cloneOf(c) }

// readKind looks ahead for the kind, since that need not be the first key.
func (c *Command) readKind(pairs []pair, problems *Problems) {
	for _, p := range pairs {
		if strings.EqualFold(p.key, "kind") {
			// A misspelt kind is reported when it is set. The other keys are judged as they were meant.
			kinds := []string{string(watch.HystrixCommand), string(watch.Resilience4jCommand)}
			nearest, _ := spelling.Nearest(p.value.Value, kinds)
			c.Kind = cmp.Or(watch.CommandKind(nearest), c.Kind)
			return
		}
	}
	for _, p := range pairs {
		if key := strings.ToLower(p.key); key == retryKey || key == rateLimitKey {
			problems.Add(p.at, "%s: %s needs kind: resilience4j", c.title(), key)
			c.Kind = watch.Resilience4jCommand // so that its other keys are judged as they were meant
			return
		}
	}
}

func (c *Command) fields() []Field {
	own := c.hystrixFields
	mayHavePool := !c.Given(setting.PermitsKey)
	if c.IsResilience4j() {
		own = c.guardFields
		mayHavePool = c.Given("pool")
	}
	fields := append([]Field{
		Bind("kind", commandKind, &c.Kind, "Whose rules the command follows.").BeforeStart(),
		Bind("pool", Text, &c.Pool, "Thread isolation: the pool that runs the work.").
			insteadOf(setting.PermitsKey).OnlyIf(mayHavePool),
	}, own()...)
	for i, f := range fields {
		if f.key == setting.PermitsKey {
			fields[i] = f.insteadOf("pool")
		}
	}
	return fields
}

func (c *Command) hystrixFields() []Field {
	config := &c.hystrix
	return sharedFields(setting.Command{
		HasPool:         c.Given("pool"),
		Permits:         &config.Permits,
		Timeout:         &config.Timeout,
		Interrupt:       &config.Interrupt,
		FallbackPermits: &config.FallbackPermits,
		Volume:          &config.Breaker.Volume,
		ErrorPercent:    &config.Breaker.ErrorPercent,
		Sleep:           &config.Breaker.Sleep,
		Window:          &config.Breaker.Window,
		Snapshot:        &config.Breaker.Snapshot,
		Mode:            (*string)(&config.Breaker.Mode),
	}.Fields())
}

func (c *Command) finalise(problems *Problems) {
	c.parseAgain(problems)
	if c.IsResilience4j() {
		c.finaliseGuards(problems)
		return
	}
	oneOf(c, problems, "pool", "permits")
	problems.addConfigErrors(c, c.HystrixConfig().Validate())
}

// parseAgain parses the given keys over the kind's defaults, since an override may have changed the kind.
func (c *Command) parseAgain(problems *Problems) {
	*c = *defaultCommand(c.Entry, c.Kind)
	fields := c.fields()
	for _, key := range slices.Sorted(maps.Keys(c.given)) {
		was := c.given[key]
		f, found := findField(fields, key)
		switch {
		case !found:
			problems.Add(was.at, "%s: kind %s has no key %s", c.title(), c.Kind, key)
		case !was.invalid:
			if err := f.parse(was.node); err != nil {
				problems.Add(was.at, "%s: %s: %v", c.title(), key, err)
			}
		}
	}
}
