package printer

import (
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
	"github.com/pooltop/pooltop/scenarios"
)

// Lesson says in a few plain sentences what a run's requests met, why, and what would have helped.
func Lesson(r *scenarios.Report) string {
	sentences := []string{requestsMet(r)}
	if len(r.Findings) > 0 {
		worst := r.Findings[0]
		sentences = append(sentences, worst.Why)
		if len(worst.Fixes) > 0 {
			sentences = append(sentences, fmt.Sprintf("With %s: %s.", worst.Fixes[0].Summary, worst.Fixes[0].Effect))
		} else {
			sentences = append(sentences, worst.Cause)
		}
	}
	return watch.Printable(strings.Join(sentences, " "))
}

func requestsMet(r *scenarios.Report) string {
	var all scenarios.LoadReport
	for _, load := range r.Loads {
		all.Requests += load.Requests
		all.Failed += load.Failed
		all.Unfinished += load.Unfinished
		all.Degraded += load.Degraded
		all.Max.Value = max(all.Max.Value, load.Max.Value)
	}
	requests := wording.Count(all.Requests) + " requests"
	var mishaps []string
	for _, mishap := range []struct {
		count int64
		words string
	}{{all.Failed, "failed"}, {all.Unfinished, "never ended"}, {all.Degraded, "got a fallback"}} {
		switch {
		case mishap.count == 0:
		case all.Requests == 1:
			return fmt.Sprintf("The request %s.", mishap.words)
		case mishaps == nil:
			mishaps = append(mishaps, fmt.Sprintf("%s of %s %s", wording.Count(mishap.count), requests, mishap.words))
		default:
			mishaps = append(mishaps, wording.Count(mishap.count)+" "+mishap.words)
		}
	}
	switch {
	case mishaps != nil:
		return wording.List(mishaps) + "."
	case all.Requests == 0:
		return "No request arrived."
	case all.Max.Value == 0 && all.Requests > 1 && len(r.Findings) == 0:
		return fmt.Sprintf("None of the %s had to wait.", requests)
	case all.Requests == 1:
		return fmt.Sprintf("The request was answered in %s.", brief(all.Max.Value))
	case len(r.Findings) > 0:
		return fmt.Sprintf("None of the %s saw an error.", requests)
	default:
		return fmt.Sprintf("All %s were answered within %s.", requests, brief(all.Max.Value))
	}
}
