package watch

import "fmt"

// A Narrator puts a source's events into words, as a service's log would.
type Narrator struct {
	oneCommand, oneBackend bool
}

// NewNarrator returns a narrator for the source that s describes. If the source has only one command, or only one
// backend, the messages do not name it.
func NewNarrator(s *Snapshot) Narrator {
	return Narrator{oneCommand: len(s.Commands) == 1, oneBackend: len(s.Backends) == 1}
}

// Tell returns the thread that would log e, and the message. The message is
// empty for an event that adds nothing to those around it.
func (n Narrator) Tell(e *Event) (thread, message string) {
	if e.Kind == Caption {
		return "caption", e.Text
	}
	thread = e.Thread.Name
	if e.Kind == Orphaned || e.Kind == Interrupted || e.Step.HandsOver() && e.Kind == WorkStarted {
		thread = e.Worker.Name
	}
	if thread == "" {
		thread = "pooltop"
	}
	return thread, n.message(e)
}

func (n Narrator) message(e *Event) string {
	switch e.Kind {
	case Called:
		return n.called(e)
	case Queued, Stalled, Refused, TimedOut, Interrupted, BreakerChanged, Changed, Noted, Warned, Skipped, Retried:
		return e.Text
	case WorkStarted:
		return workStarted(e)
	case WorkEnded:
		return workEnded(e)
	case Orphaned:
		return fmt.Sprintf("orphaned: the caller of #%d has left", e.Call)
	case FallbackStarted:
		return "fallback"
	case FallbackEnded:
		return e.Text
	case RequestEnded:
		return onlyIf(e.Outcome != Success, "request failed: "+e.Text)
	case Sent:
		return "send request" + onlyIf(!n.oneBackend, " to "+e.Target)
	case Received:
		if e.Outcome != Success {
			return e.Text
		}
		return "get response" + onlyIf(!n.oneBackend, " from "+e.Target)
	default:
		return ""
	}
}

func (n Narrator) called(e *Event) string {
	switch e.Step {
	case CommandStep:
		return "execute command" + onlyIf(!n.oneCommand, " "+e.Target)
	case SubmitStep:
		return fmt.Sprintf("submit task #%d to %s", e.Call, e.Target)
	case StartStep:
		return fmt.Sprintf("ask for %s as process #%d", e.Target, e.Call)
	default:
		return ""
	}
}

func workStarted(e *Event) string {
	switch e.Step {
	case SubmitStep, StartStep:
		return "start " + subject(e) + onlyIf(e.Tenant != "", " as tenant "+e.Tenant)
	case BorrowStep:
		return "borrow " + e.Worker.Name
	default:
		return ""
	}
}

func workEnded(e *Event) string {
	switch {
	case e.Work == WorkCancelled || e.Work == WorkDropped:
		return onlyIf(e.Pool == "", "error: ") + subject(e) + " " + e.Text
	case e.Step == BorrowStep:
		return "done with " + e.Worker.Name
	case e.Work == WorkFailed:
		return subject(e) + " failed: " + e.Text
	case e.Work == WorkInterrupted:
		return subject(e) + " ended by the interrupt"
	default:
		return onlyIf(e.Step.HandsOver(), "finish "+subject(e))
	}
}

func subject(e *Event) string {
	if e.Step == StartStep {
		return fmt.Sprint("process #", e.Call)
	}
	return fmt.Sprint("task #", e.Call)
}

func onlyIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
