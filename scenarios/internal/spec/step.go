package spec

import (
	"cmp"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/watch"
)

// A Step is one thing that a thread does. Its Name is its id, if it has one.
type Step struct {
	Entry
	Body
	// Key tells it from every other step: it is its id, or else made from its place.
	Key  string
	Verb Verb
	// Target is the name that the verb refers to or, for fail and panic, the message.
	Target string
	// Time is how long the step takes or, for retry, the backoff.
	Time Spread

	Chance     Share
	BadRequest bool
	Wait       time.Duration // counts only if it was given
	OnTimeout  engine.OnTimeout
	Leak       bool
	Attempts   int
	Pools      []string

	Fallback    []*Step
	HasFallback bool
}

// A Body is the steps that an entry has under do.
type Body struct{ Do []*Step }

func (b *Body) body() *Body { return b }

type stepOwner interface{ body() *Body }

// Verb is the key that says what a step does.
type Verb string

// docs/scenarios.md describes each.
const (
	Sleep      Verb = "sleep"
	Block      Verb = "block"
	CPU        Verb = "cpu"
	HTTP       Verb = "http"
	Fail       Verb = "fail"
	Panic      Verb = "panic"
	RunCommand Verb = "command"
	Submit     Verb = "submit"
	Borrow     Verb = "borrow"
	Lock       Verb = "lock"
	Retry      Verb = "retry"
	DB         Verb = "db"
	Populate   Verb = "populate"
	Start      Verb = "start"
	Leave      Verb = "leave"
)

var (
	verbs     = []Verb{Sleep, Block, CPU, HTTP, DB, Fail, Panic, RunCommand, Submit, Borrow, Lock, Retry, Populate, Start, Leave}
	onTimeout = choice(engine.ThenLeave, engine.ThenCancel, engine.ThenInterrupt)
)

func newStep(entry Entry, verb Verb) *Step {
	return &Step{Entry: entry, Verb: verb, Chance: 100, OnTimeout: engine.ThenLeave}
}

func (s *Step) title() string    { return "step " + string(s.Verb) }
func (s *Step) clone() entity    { return cloneOf(s) }
func (s *Step) settle(*Problems) {}

// fields has the verb's own key first.
func (s *Step) fields() []field {
	takes := func(help string) field { return bind(string(s.Verb), spread, &s.Time, help) }
	names := func(c *codec[string], help string) field {
		return bind(string(s.Verb), c, &s.Target, help).beforeStart()
	}
	switch s.Verb {
	case Sleep:
		return []field{takes("Waits. An interrupt ends it.")}
	case Block:
		return []field{takes("Waits, deaf to interrupts.")}
	case CPU:
		return []field{takes("Burns a core, deaf to interrupts.")}
	case HTTP:
		return []field{names(text, "Sends one GET to this backend.")}
	case DB:
		return []field{takes("Works in the tenant's database, deaf to interrupts. It fails if there is no tenant.")}
	case Populate:
		return []field{names(text, "Runs this loader to its end.")}
	case Start:
		return []field{
			names(text, "Starts this process for the request's user, and goes on."),
			bind("pools", nameList, &s.Pools, "The pools to try, in order. If none exists, the pool named default.").beforeStart(),
		}
	case Leave:
		return []field{names(optionalText, "Ends this user's scope. Empty means the request's own user.")}
	case Fail:
		return []field{
			bind("fail", text, &s.Target, "Fails with this message."),
			bind("chance", share, &s.Chance, "How often it fails."),
			bind("bad_request", flag, &s.BadRequest, "Whether the failure skips the fallback and the breaker."),
		}
	case Panic:
		return []field{bind("panic", text, &s.Target, "Panics with this message. The pool replaces the worker.")}
	case RunCommand:
		return []field{names(text, "Runs do under this command.")}
	case Submit:
		return []field{
			names(optionalText, "Hands do to this pool. Empty means the pool named default."),
			bind("wait", duration, &s.Wait, "How long to wait for the task. Absent means fire and forget."),
			bind("on_timeout", onTimeout, &s.OnTimeout, "What to do about the task when the wait runs out.").onlyIf(s.Given("wait")),
		}
	case Borrow:
		return []field{
			names(text, "Holds a slot of this pool while do runs."),
			bind("leak", flag, &s.Leak, "Whether the slot is never given back."),
		}
	case Lock:
		return []field{names(text, "Holds this re-entrant lock while do runs.")}
	default:
		return []field{
			bind("retry", positive, &s.Attempts, "The most attempts at do."),
			bind("backoff", spread, &s.Time, "The pause between attempts."),
		}
	}
}

// Path returns that of the step's own key, or is empty if the step has no id.
func (s *Step) Path() watch.Path {
	if s.Name == "" {
		return ""
	}
	return watch.StepSection.Entry(s.Name).Key(string(s.Verb))
}

// uses returns the entry that the step names, if it names one.
func (s *Step) uses() address {
	switch s.Verb {
	case HTTP:
		return address{backends, s.Target}
	case RunCommand:
		return address{commands, s.Target}
	case Borrow:
		return address{pools, s.Target}
	case Submit:
		return address{pools, cmp.Or(s.Target, engine.DefaultPool)}
	case Populate:
		return address{loaders, s.Target}
	case Start:
		return address{processes, s.Target}
	default:
		return address{}
	}
}

// lists returns the keys under which the verb has steps of its own.
func (v Verb) lists() []string {
	switch v {
	case RunCommand:
		return []string{"do", "fallback"}
	case Submit, Borrow, Lock, Retry:
		return []string{"do"}
	default:
		return nil
	}
}
