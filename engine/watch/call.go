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

	// Admitted is when the work was given a worker, a permit or a place in a queue.
	Admitted                 time.Duration
	Work                     WorkResult
	Worker                   ThreadRef
	TimedOut                 Maybe[time.Duration]
	Started, Ended, Orphaned Maybe[time.Duration]

	// Fallback is Success, Failure or Rejected, or empty if no fallback has ended.
	Fallback                       Outcome
	FallbackWorker                 ThreadRef
	FallbackStarted, FallbackEnded Maybe[time.Duration]

	// Attempts counts the tries of a Resilience4j command's call so far, and is 0 for any other call. The fields from
	// Why to Orphaned describe the last attempt, which began at Retried if it is not the first.
	Attempts int
	Retried  Maybe[time.Duration]
	// Previous is the attempt before the last, as a call of its own that returned when that attempt was answered.
	// WasRetried is true for such an attempt.
	Previous   *Call
	WasRetried bool

	failed bool
	// earlierAtWork counts the attempts before the last whose work is unfinished, and earlierEnded is when the latest
	// such work ended.
	earlierAtWork int
	earlierEnded  time.Duration
}

// Apply adds one of the call's events to its history.
func (c *Call) Apply(e *Event) {
	if attempt := c.AttemptOf(e); attempt != c {
		c.applyToEarlier(attempt, e)
		return
	}
	at := Known(e.At)
	switch e.Kind {
	case Retried:
		c.retry(e)
	case Called:
		*c = Call{
			ID: e.Call, Origin: e.Origin, Caller: e.Thread.Name, Step: e.Step, Target: e.Target,
			Pool: e.Pool, CallersTenant: e.Tenant, At: e.At, Outcome: Unfinished, Attempts: e.Attempt,
		}
	case Admitted, Queued:
		c.Work = WorkUnfinished
		c.Why = e.Text
		c.Pool = e.Pool
		c.Admitted = e.At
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

// AttemptOf returns the history of the attempt that e belongs to. That is c itself for the last attempt.
func (c *Call) AttemptOf(e *Event) *Call {
	for c.Previous != nil && e.Attempt < c.Attempts && e.Kind != Called {
		c = c.Previous
	}
	return c
}

func (c *Call) applyToEarlier(attempt *Call, e *Event) {
	wasAtWork := attempt.Work == WorkUnfinished
	attempt.Apply(e)
	if wasAtWork && attempt.Work != WorkUnfinished {
		c.earlierAtWork--
		c.earlierEnded = e.At
	}
}

// retry moves the last attempt to Previous, and begins the next.
func (c *Call) retry(e *Event) {
	last := c.LastAttempt()
	last.Previous = c.Previous
	last.Outcome = e.Outcome
	last.Returned = Known(e.At - e.Took)
	last.WasRetried = true
	*c = Call{
		ID: c.ID, Origin: c.Origin, Caller: c.Caller, Step: c.Step, Target: c.Target, Pool: c.Pool,
		CallersTenant: c.CallersTenant, At: c.At, Outcome: Unfinished,
		Attempts: e.Attempt, Retried: Known(e.At), Previous: &last,
		earlierAtWork: c.earlierAtWork, earlierEnded: c.earlierEnded,
	}
	if last.Work == WorkUnfinished {
		c.earlierAtWork++
	}
}

// LastAttempt returns the last attempt as a call of its own, which began with that attempt and knows of no other.
func (c *Call) LastAttempt() Call {
	last := *c
	last.At = c.AttemptBegan()
	last.Previous = nil
	last.earlierAtWork = 0
	last.earlierEnded = 0
	return last
}

// AttemptBegan returns when the last attempt began. That is At, unless the call has been retried.
func (c *Call) AttemptBegan() time.Duration { return max(c.At, c.Retried.Value) }

// Over reports whether both the caller and the work, of every attempt, are done with the call.
func (c *Call) Over() bool {
	return c.Returned.Known && c.Work != WorkUnfinished && c.earlierAtWork == 0
}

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
	return max(c.Returned.Value, c.Ended.Value, c.FallbackEnded.Value, c.earlierEnded) - c.At
}
