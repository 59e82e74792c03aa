package findings

import (
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// loggedRejection reports the work that a log says a pool has turned away.
func loggedRejection(_ *watch.Snapshot, p *watch.Pool) *watch.Finding {
	if p.Rejection.Kind == "" {
		return nil
	}
	f := &watch.Finding{
		ID:        Saturated,
		Cause:     "Work arrives faster than it ends, and a log does not say what holds the pool.",
		Fix:       "Take a thread dump while this happens, to see what does.",
		Certainty: watch.Certain,
	}
	var event string
	switch p.Rejection.Kind {
	case watch.RejectedShutDown:
		event = "was sent work after it was shut down"
		f.ID = ShutDown
		f.Cause = "The pool is not full, so a larger one would not help."
		f.Fix = "Stop what sends the work before the pool, or find who shuts the pool down too early."
	case watch.RejectedNoConnection:
		event = "had no connection to lend, though it is not full"
		f.ID = CannotConnect
		f.Cause = "It cannot open connections, so a larger pool would not help."
		f.Fix = "Check that the server is up and can be reached, and the credentials."
		f.Certainty = watch.Likely
		f.Confirm = "The exception's \"Caused by\" has the last failure to connect."
	case watch.RejectedTimeout:
		event = "is full, and a caller timed out waiting for it"
	case watch.RejectedQueueFull:
		event = "turned work away because its queue is full"
	default:
		event = "is full, and turned work away"
	}
	f.Why = p.Name + " " + event
	if p.Rejection.Place != (watch.Frame{}) {
		f.Why += ", in " + located(p.Rejection.Place)
	}
	if figures := loggedFigures(p); figures != "" && f.ID != ShutDown {
		f.Why += ": " + figures
	}
	f.Why += "."
	if p.Rejection.Lines > 1 {
		f.Why += fmt.Sprintf(" The log has %d such lines.", p.Rejection.Lines)
	}
	return f
}

// loggedFigures returns words such as "10 of 10 in use, 87 waiting", with as much as the log has told.
func loggedFigures(p *watch.Pool) string {
	var figures []string
	switch {
	case p.Active.Known && p.Size.Known:
		figures = append(figures, fmt.Sprintf("%d of %d in use", p.Active.Value, p.Size.Value))
	case p.Active.Known:
		figures = append(figures, fmt.Sprintf("%d in use", p.Active.Value))
	}
	if p.Queued.Known {
		figures = append(figures, fmt.Sprintf("%d waiting", p.Queued.Value))
	}
	return strings.Join(figures, ", ")
}
