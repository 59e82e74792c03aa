package steps

import (
	"slices"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/scenarios/internal/spec"
)

// A row is the format and the compiler of one kind of step. A step's values are kept in a spec.Step.
type row struct {
	format spec.StepKind
	// compile returns the action of one step. It is called once for each place where a step is written.
	compile func(*step) Action
	// compileBranch is set for a kind that a parallel step can start.
	compileBranch func(*step) brancher
	// alwaysDraws is true if the step's chance takes a random number even at 100%. A seed's results depend on that.
	alwaysDraws bool
}

// table has every kind of step. The reader, the checks, the paths, the schema and the
// compiler all follow from it. An action must wait only through the engine.
var table = []row{
	{
		format:  takesTime("sleep", "Waits. An interrupt ends it."),
		compile: func(s *step) Action { return s.sleep },
	},
	{
		format:  takesTime("block", "Waits, deaf to interrupts."),
		compile: func(s *step) Action { return s.block },
	},
	{
		format:  takesTime("cpu", "Computes for this much of one core's time, deaf to interrupts."),
		compile: func(s *step) Action { return s.cpu },
	},
	{
		format: spec.StepKind{
			Verb:   "http",
			Target: spec.ToBackend,
			Fields: func(s *spec.Step) []spec.Field {
				return []spec.Field{target(s, spec.Text, "Sends one GET to this backend.")}
			},
		},
		compile: compileHTTP,
	},
	{
		format:  takesTime("db", "Works in the tenant's database, deaf to interrupts. It fails if there is no tenant."),
		compile: func(s *step) Action { return s.db },
	},
	{
		format: spec.StepKind{
			Verb: "fail",
			Fields: func(s *spec.Step) []spec.Field {
				return []spec.Field{
					spec.Bind("fail", spec.Text, &s.Target, "Fails with this message."),
					spec.Bind("bad_request", spec.Flag, &s.BadRequest,
						"Whether the failure skips the fallback and the breaker."),
				}
			},
		},
		compile:     func(s *step) Action { return s.fail },
		alwaysDraws: true,
	},
	{
		format: spec.StepKind{
			Verb: "panic",
			Fields: func(s *spec.Step) []spec.Field {
				return []spec.Field{
					spec.Bind("panic", spec.Text, &s.Target, "Panics with this message. The pool replaces the worker."),
				}
			},
		},
		compile: func(s *step) Action { return s.panic },
	},
	{
		format: spec.StepKind{
			Verb:        "command",
			Target:      spec.ToCommand,
			HasDo:       true,
			HasFallback: true,
			Fields: func(s *spec.Step) []spec.Field {
				return []spec.Field{target(s, spec.Text, "Runs do under this command.")}
			},
		},
		compile:       func(s *step) Action { return newCommandStep(s).call },
		compileBranch: func(s *step) brancher { return newCommandStep(s).branch },
	},
	{
		format: spec.StepKind{
			Verb:   "submit",
			Target: spec.ToThreadPool,
			HasDo:  true,
			Fields: func(s *spec.Step) []spec.Field {
				return []spec.Field{
					target(s, spec.OptionalText, "Hands do to this pool. Empty means the pool named default."),
					spec.Bind("wait", spec.Time, &s.Wait,
						"How long to wait for the task. Absent means fire and forget."),
					spec.Bind("on_timeout", onTimeout, &s.OnTimeout,
						"What to do about the task when the wait runs out.").OnlyIf(s.Given("wait")),
				}
			},
		},
		compile:       func(s *step) Action { return s.submit },
		compileBranch: func(s *step) brancher { return s.submitBranch },
	},
	{
		format: spec.StepKind{
			Verb:     "parallel",
			Branches: []string{"submit", "command"},
			Fields: func(s *spec.Step) []spec.Field {
				return []spec.Field{
					spec.Bind("wait", spec.Time, &s.Wait, "How long to wait for all the calls together."),
					spec.Bind("on_timeout", onTimeout, &s.OnTimeout,
						"What to do about the calls when the wait runs out.").OnlyIf(s.Given("wait")),
				}
			},
		},
		compile: func(s *step) Action { return s.parallel },
	},
	{
		format: spec.StepKind{
			Verb:  "deadline",
			HasDo: true,
			Fields: func(s *spec.Step) []spec.Field {
				return []spec.Field{
					spec.Bind("deadline", spec.Time, &s.Deadline, "The time that do has, on whichever thread it runs."),
				}
			},
		},
		compile: func(s *step) Action { return s.deadline },
	},
	{
		format: spec.StepKind{
			Verb:   "borrow",
			Target: spec.ToBorrowPool,
			HasDo:  true,
			Fields: func(s *spec.Step) []spec.Field {
				return []spec.Field{
					target(s, spec.Text, "Holds a slot of this pool while do runs."),
					spec.Bind("leak", spec.Flag, &s.Leak, "Whether the slot is never given back."),
				}
			},
		},
		compile: func(s *step) Action { return (&borrower{step: s}).borrow },
	},
	{
		format: spec.StepKind{
			Verb:  "lock",
			HasDo: true,
			Fields: func(s *spec.Step) []spec.Field {
				return []spec.Field{target(s, spec.Text, "Holds this re-entrant lock while do runs.")}
			},
		},
		compile: compileLock,
	},
	{
		format: spec.StepKind{
			Verb:  "retry",
			HasDo: true,
			Fields: func(s *spec.Step) []spec.Field {
				return []spec.Field{
					spec.Bind("retry", spec.PositiveCount, &s.Attempts, "The most attempts at do."),
					spec.Bind("backoff", spec.TimeSpread, &s.Time, "The pause between attempts."),
					spec.Bind("multiplier", spec.Multiplier, &s.Multiplier, "Each pause is the last times this."),
					spec.Bind("max_backoff", spec.Time, &s.MaxBackoff, "The longest pause."),
				}
			},
		},
		compile: func(s *step) Action { return (&retrier{step: s}).retry },
	},
	{
		format: spec.StepKind{
			Verb:   "populate",
			Target: spec.ToLoader,
			Fields: func(s *spec.Step) []spec.Field {
				return []spec.Field{target(s, spec.Text, "Runs this loader to its end.")}
			},
		},
		compile: func(s *step) Action { return s.populate },
	},
	{
		format: spec.StepKind{
			Verb:      "start",
			Target:    spec.ToProcess,
			LocalOnly: true,
			Fields: func(s *spec.Step) []spec.Field {
				return []spec.Field{
					target(s, spec.Text, "Starts this process for the request's user, and goes on."),
					spec.Bind("pools", spec.NameList, &s.Pools,
						"The pools to try, in order. If none exists, the pool named default.").BeforeStart(),
				}
			},
		},
		compile: func(s *step) Action { return (&starter{step: s}).start },
	},
	{
		format: spec.StepKind{
			Verb:      "leave",
			LocalOnly: true,
			Fields: func(s *spec.Step) []spec.Field {
				return []spec.Field{
					target(s, spec.OptionalText, "Ends this user's scope. Empty means the request's own user."),
				}
			},
		},
		compile: func(s *step) Action { return s.leave },
	},
}

var onTimeout = spec.Choice(engine.ThenLeave, engine.ThenCancel, engine.ThenInterrupt)

// takesTime returns the format of a step whose only value is how long it takes.
func takesTime(verb, help string) spec.StepKind {
	return spec.StepKind{
		Verb: verb,
		Fields: func(s *spec.Step) []spec.Field {
			return []spec.Field{spec.Bind(verb, spec.TimeSpread, &s.Time, help)}
		},
	}
}

// target binds a step's verb to the name that follows it, which is fixed once a run has begun.
func target(s *spec.Step, codec *spec.Codec[string], help string) spec.Field {
	return spec.Bind(s.Kind.Verb, codec, &s.Target, help).BeforeStart()
}

// Kinds is the format of every step in the table, for package spec to read a scenario with.
var Kinds = formats()

func formats() []*spec.StepKind {
	kinds := make([]*spec.StepKind, len(table))
	for i := range table {
		kinds[i] = &table[i].format
	}
	return kinds
}

// rowOf returns the row of a kind, which must be one of Kinds.
func rowOf(kind *spec.StepKind) *row { return &table[slices.Index(Kinds, kind)] }
