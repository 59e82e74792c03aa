package serve

import (
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
)

// withheld follows the kind of an error, in place of its text.
const withheld = " (its text needs the token)"

const unknownError = "an error" + withheld

// redactEvent removes the text that a task wrote, which may hold a secret such as a URL's
// key. It keeps only the text that is known to be the engine's own.
func redactEvent(e *watch.Event) {
	switch {
	case e.Text == "" || isWordedByEngine(e):
	case e.Kind == watch.Noted:
		e.Text = ""
	case e.Outcome == "" || e.Outcome == watch.Failure:
		e.Text = unknownError
	default:
		e.Text = string(e.Outcome) + withheld
	}
}

func isWordedByEngine(e *watch.Event) bool {
	switch e.Kind {
	case watch.Admitted, watch.Queued, watch.Stalled, watch.Refused, watch.TimedOut,
		watch.Interrupted, watch.BreakerChanged, watch.Changed, watch.Skipped, watch.Caption, watch.Retried:
		return true
	case watch.WorkEnded:
		return e.Work == watch.WorkCancelled || e.Work == watch.WorkDropped
	default:
		return false
	}
}

// redactSnapshot returns a copy of s without the text of any task's error. Findings and an
// ending's words may quote such text, so they go too.
func redactSnapshot(s watch.Snapshot) watch.Snapshot {
	s.Loaders = slices.Clone(s.Loaders)
	for i := range s.Loaders {
		redactError(&s.Loaders[i].Reason)
	}
	s.Processes = slices.Clone(s.Processes)
	for i := range s.Processes {
		if process := &s.Processes[i]; process.Status != watch.ProcessCancelled {
			redactError(&process.Reason)
		}
	}
	s.Loads = slices.Clone(s.Loads)
	for i := range s.Loads {
		redactError(&s.Loads[i].Recent.Error)
	}
	s.Findings = nil
	if s.Ending != nil {
		s.Ending = &watch.Ending{By: s.Ending.By}
	}
	return s
}

func redactError(text *string) {
	if *text != "" {
		*text = unknownError
	}
}
