package spec

import (
	"cmp"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
)

// A StepKind is the format of one kind of step. Package steps has the table of them all,
// and passes it to [Read], [ReadDefinition] and [Schema].
type StepKind struct {
	// Verb is the key that says that a step is of this kind, such as sleep.
	Verb string
	// Fields binds the step's keys, with the verb's own key first.
	Fields func(*Step) []Field
	// Target is the sort of entry that the step's Target must name.
	Target Reference
	// HasDo and HasFallback say under which keys the step may have steps of its own.
	HasDo, HasFallback bool
	// Branches, if not nil, says that the verb's value is a list of steps, and has the verbs that those may have. The
	// list is the step's Do, and Fields leaves the verb out.
	Branches []string
	// LocalOnly is true if a process on a host may not take the step.
	LocalOnly bool
}

// A Reference is the sort of entry that a step names.
type Reference int

// A step whose Target is a message, a lock or a user has NoReference.
const (
	NoReference Reference = iota
	ToBackend
	ToCommand
	ToLoader
	ToBorrowPool
	// ToThreadPool is the default pool if the name is empty. A missing pool is only a warning.
	ToThreadPool
	// ToProcess also needs a process pool to run on: one of the step's Pools, or the default pool.
	ToProcess
)

// stepListKeys returns the keys under which a step of this kind has steps of its own.
func (k *StepKind) stepListKeys() []string {
	var keys []string
	if k.Branches != nil {
		keys = append(keys, k.Verb)
	}
	if k.HasDo {
		keys = append(keys, "do")
	}
	if k.HasFallback {
		keys = append(keys, "fallback")
	}
	return keys
}

// A Step is one thing that a thread does. Its Name is its id, if it has one.
type Step struct {
	Entry
	Body
	Kind *StepKind
	// Key is unique in a scenario. It is the step's id, or else a dot and the step's number.
	Key string
	// Target is the name that the verb refers to or, for fail and panic, the message.
	Target string
	// Time is how long the step takes or, for retry, the backoff.
	Time Spread

	Chance     Share
	BadRequest bool
	Wait       time.Duration
	// HasWait is false for a submit that is fire and forget.
	HasWait   bool
	OnTimeout engine.OnTimeout
	Deadline  time.Duration
	Leak      bool
	Attempts  int
	Pools     []string
	// Each backoff is the one before times Multiplier, up to MaxBackoff.
	Multiplier float64
	MaxBackoff time.Duration

	Fallback []*Step
	// HasFallback tells an empty fallback, which answers at once, from none.
	HasFallback bool
}

// A Body is the steps that an entry has under do.
type Body struct{ Do []*Step }

func (b *Body) body() *Body { return b }

// A stepOwner is an entity that has a Body.
type stepOwner interface{ body() *Body }

func newStep(entry Entry, kind *StepKind) *Step {
	step := &Step{
		Entry: entry, Kind: kind, Chance: 100, OnTimeout: engine.ThenLeave, Multiplier: 1, MaxBackoff: clock.Forever,
	}
	if kind.Branches != nil {
		step.Wait = clock.Forever
	}
	return step
}

func (s *Step) title() string      { return "step " + s.Kind.Verb }
func (s *Step) clone() entity      { return cloneOf(s) }
func (s *Step) finalise(*Problems) { s.HasWait = s.Given("wait") }

func (s *Step) fields() []Field {
	return append(s.Kind.Fields(s), Bind("chance", Percentage, &s.Chance, "How often the step runs."))
}

// Path returns the path of the step's verb, such as steps.fetch.retry. It is empty if the step has no id.
func (s *Step) Path() watch.Path { return pathOf(s, s.Kind.Verb) }

// uses returns the address of the entry that the step names, or the zero address.
func (s *Step) uses() address {
	switch s.Kind.Target {
	case ToBackend:
		return address{backends, s.Target}
	case ToCommand:
		return address{commands, s.Target}
	case ToLoader:
		return address{loaders, s.Target}
	case ToBorrowPool:
		return address{pools, s.Target}
	case ToThreadPool:
		return address{pools, cmp.Or(s.Target, engine.DefaultPool)}
	case ToProcess:
		return address{processes, s.Target}
	case NoReference:
	}
	return address{}
}
