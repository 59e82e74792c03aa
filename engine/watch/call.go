package watch

import "time"

// An Origin is the request on whose behalf something happens.
type Origin struct {
	Load    string `json:"load,omitzero"`
	Request int64  `json:"request,omitzero"` // from 1
}

// Step is the way in which a call was made.
type Step string

// The steps that make a call.
const (
	CommandStep Step = "command"
	SubmitStep  Step = "submit"
	BorrowStep  Step = "borrow"
	StartStep   Step = "start"
)

// HandsOver reports whether the work may go on with no caller to hear how it ends.
func (s Step) HandsOver() bool { return s == SubmitStep || s == StartStep }

// Outcome is what a caller met.
type Outcome string

// Every call has exactly one outcome. It is Unfinished until the caller returns.
const (
	Success        Outcome = "success"
	Failure        Outcome = "failure"
	BadRequest     Outcome = "bad_request"
	Timeout        Outcome = "timeout"
	Rejected       Outcome = "rejected"
	ShortCircuited Outcome = "short_circuited"
	Unfinished     Outcome = "unfinished"
)

// Outcomes counts calls by their outcome.
type Outcomes struct {
	Success        int64 `json:"success"`
	Failure        int64 `json:"failure"`
	BadRequest     int64 `json:"bad_request"`
	Timeout        int64 `json:"timeout"`
	Rejected       int64 `json:"rejected"`
	ShortCircuited int64 `json:"short_circuited"`
	Unfinished     int64 `json:"unfinished"`
}

// Add counts one more call.
func (o *Outcomes) Add(outcome Outcome) {
	switch outcome {
	case Success:
		o.Success++
	case Failure:
		o.Failure++
	case BadRequest:
		o.BadRequest++
	case Timeout:
		o.Timeout++
	case Rejected:
		o.Rejected++
	case ShortCircuited:
		o.ShortCircuited++
	case Unfinished:
		o.Unfinished++
	}
}

// WorkResult is what became of a call's work. It is empty for work that was
// never admitted.
type WorkResult string

// The ends that admitted work can come to.
const (
	WorkOK          WorkResult = "ok"
	WorkFailed      WorkResult = "failed"
	WorkInterrupted WorkResult = "interrupted"
	WorkCancelled   WorkResult = "cancelled" // withdrawn before it began
	WorkDropped     WorkResult = "dropped"   // thrown away by a policy or a shutdown
	WorkUnfinished  WorkResult = "unfinished"
)

// A Call is the history of one command, submit, borrow or start. Apply builds it from the call's events.
type Call struct {
	ID     int64
	Origin Origin
	Caller string
	Step   Step
	Target string
	Pool   string
	// CallersTenant is the tenant that the call was made with, and Tenant is the tenant that its work had.
	CallersTenant, Tenant string

	At       time.Duration
	Returned Maybe[time.Duration]
	Outcome  Outcome
	// Why is one sentence on the first error or, without one, on the admission.
	Why string

	Work                     WorkResult
	Worker                   ThreadRef
	TimedOut                 Maybe[time.Duration]
	Started, Ended, Orphaned Maybe[time.Duration]

	// Fallback is Success, Failure or Rejected, or empty if no fallback has ended.
	Fallback                       Outcome
	FallbackWorker                 ThreadRef
	FallbackStarted, FallbackEnded Maybe[time.Duration]

	failed bool
}

// Apply adds one of the call's events to its history.
func (c *Call) Apply(e *Event) {
	at := Known(e.At)
	switch e.Kind {
	case Called:
		*c = Call{
			ID: e.Call, Origin: e.Origin, Caller: e.Thread.Name, Step: e.Step, Target: e.Target,
			Pool: e.Pool, CallersTenant: e.Tenant, At: e.At, Outcome: Unfinished,
		}
	case Admitted, Queued:
		c.Work = WorkUnfinished
		c.Why = e.Text
		c.Pool = e.Pool
	case Stalled:
		c.Why = e.Text
	case TimedOut:
		c.TimedOut = at
		c.explain(e.Text)
	case Refused:
		c.explain(e.Text)
	case WorkStarted:
		c.Work = WorkUnfinished
		c.Worker = e.Worker
		c.Started = at
		c.Tenant = e.Tenant
	case WorkEnded:
		c.Work = e.Work
		c.Ended = Maybe[time.Duration]{Value: e.At, Known: c.Started.Known}
		c.explain(e.Text)
	case Orphaned:
		c.Orphaned = Known(e.At - e.Took)
	case FallbackStarted:
		c.FallbackWorker, c.FallbackStarted = e.Thread, at
	case FallbackEnded:
		c.Fallback, c.FallbackEnded = e.Outcome, at
	case Returned:
		c.Outcome, c.Returned = e.Outcome, at
		c.explain(e.Text)
	default:
	}
}

// Over reports whether both the caller and the work are done with the call.
func (c *Call) Over() bool { return c.Returned.Known && c.Work != WorkUnfinished }

// explain makes the first error of a call its Why.
func (c *Call) explain(problem string) {
	if problem != "" && !c.failed {
		c.Why, c.failed = problem, true
	}
}

// Span returns how long the call, its work and its fallback have taken, by now.
func (c *Call) Span(now time.Duration) time.Duration {
	if !c.Over() {
		return now - c.At
	}
	return max(c.Returned.Value, c.Ended.Value, c.FallbackEnded.Value) - c.At
}
