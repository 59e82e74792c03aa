package findings

import (
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// saturatedInLog describes a pool that a log shows to have turned work away for want of room.
func saturatedInLog(p *watch.Pool) *watch.Finding {
	f := &watch.Finding{
		ID:        Saturated,
		Why:       loggedRejection(p),
		Cause:     "Work arrived faster than it ended. The log does not say what held the workers.",
		Fix:       "Take a thread dump while it happens, and shorten what holds them, or add capacity.",
		Certainty: watch.Certain,
	}
	if p.Kind == watch.BorrowKind {
		f.Cause = "Its slots were held for too long, or never given back. The log does not say who held them."
		f.Fix = "Take a thread dump while it happens, and shorten what holds them, before you add any."
	}
	if p.Rejection.Kind == watch.RejectedTimeout && !p.Size.Known {
		f.Cause = "Either every connection was in use, or none could be opened. This line does not say which."
		f.Certainty = watch.Possible
		f.Confirm = "A thread dump shows whether any thread uses a connection."
	}
	return f
}

// loggedRejection returns a sentence such as "orders was full, and turned work away: 8 of 8 workers were busy."
func loggedRejection(p *watch.Pool) string {
	sentence := p.Name + " was full, and turned work away"
	switch p.Rejection.Kind {
	case watch.RejectedQueueFull:
		sentence = p.Name + " had a full queue, and turned work away"
	case watch.RejectedTimeout:
		sentence = p.Name + " had no connection to lend before the wait timed out"
	default:
	}
	sentence += whereAndHowOften(p.Rejection)
	if figures := loggedFigures(p); figures != "" {
		sentence += ": " + figures
	}
	return sentence + "."
}

func loggedFigures(p *watch.Pool) string {
	var figures []string
	if p.Active.Known && p.Workers == nil { // a pool that has workers has the figures of a dump
		state := "workers were busy"
		if p.Kind == watch.BorrowKind {
			state = "were in use"
		}
		figures = append(figures, fmt.Sprintf("%d of %d %s", p.Active.Value, p.Size.Value, state))
	}
	if p.Queued.Value > 0 {
		figures = append(figures, wording.Counted(p.Queued.Value, "call waited", "calls waited"))
	}
	return strings.Join(figures, ", and ")
}

// refusedThoughNotFull finds a pool that a log shows to have turned work away for another reason than want of room.
func refusedThoughNotFull(_ *watch.Snapshot, p *watch.Pool) *watch.Finding {
	var f watch.Finding
	switch p.Rejection.Kind {
	case watch.RejectedShutDown:
		f = watch.Finding{
			ID:        ShutDown,
			Why:       p.Name + " was shut down, and was then sent work",
			Cause:     "The pool is not full, so a larger one would not help.",
			Fix:       "Stop what sends the work before the pool, or find who shuts the pool down too early.",
			Certainty: watch.Certain,
		}
	case watch.RejectedNoConnection:
		f = watch.Finding{
			ID:        CannotConnect,
			Why:       p.Name + " was not full, yet had no connection to lend",
			Cause:     "It cannot open connections, so a larger pool would not help.",
			Fix:       "Check the credentials, and that the server is up and can be reached.",
			Certainty: watch.Likely,
			Confirm:   `The exception's "Caused by" has the last failure to connect.`,
		}
	default:
		return nil
	}
	f.Why += whereAndHowOften(p.Rejection) + "."
	return &f
}

// whereAndHowOften returns words such as " in Shop.pay, 3 times".
func whereAndHowOften(rejection watch.Rejection) string {
	var words string
	if function := rejection.Place.Brief(); function != "" {
		words = " in " + function
	}
	if rejection.Lines > 1 {
		words += fmt.Sprintf(", %d times", rejection.Lines)
	}
	return words
}
