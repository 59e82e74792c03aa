// Package fixes tries a fix before it is offered.
//
// A [Case] is a run and what is wrong in it. Its findings suggest candidates, which are changes of settings. Each
// candidate is made in a copy of the run on the virtual clock, with the same arrivals, and the copy's figures are set
// beside those of a copy without the change. [Compare] does the same for a change that the user has made.
//
// The budget is counted in events and never in time, so the same case always has the same result.
package fixes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

// A Case is a run at one instant. It shares nothing that the run changes, so another goroutine may try it.
type Case struct {
	script   scenarios.Script
	now      time.Duration
	findings []watch.Finding
	// candidates are in the order of the findings that first suggested them.
	candidates []*candidate
}

// NewCase returns the case of some findings, which are those that the rules found in that snapshot of the run.
func NewCase(run *scenarios.Run, s *watch.Snapshot, found []watch.Finding) *Case {
	return &Case{
		script:     run.Script().Virtual(),
		now:        s.At,
		findings:   slices.Clone(found),
		candidates: suggest(s, run.Settings(), found),
	}
}

// Candidates returns how many changes there are to try.
func (c *Case) Candidates() int { return len(c.candidates) }

// A Result is what came of trying a case.
type Result struct {
	// Fixes are the candidates that helped, best first.
	Fixes []watch.TriedFix
	// Findings are those of the case, with only the advice that the trials bear out.
	Findings []watch.Finding
	// Verdict sums the trials up in a sentence or two.
	Verdict string
}

// TryFromStart tries each candidate as if it had been in force from the start of the run.
// It calls onTried, unless that is nil, after each candidate.
func (c *Case) TryFromStart(ctx context.Context, onTried func()) Result {
	return c.try(ctx, 0, onTried)
}

// TryFromNow is like TryFromStart, but each change is made when a user who is looking at the case would make it.
func (c *Case) TryFromNow(ctx context.Context, onTried func()) Result {
	return c.try(ctx, c.now.Truncate(time.Millisecond)+time.Millisecond, onTried)
}

// A trial is a candidate, and how the run went with it.
type trial struct {
	*candidate
	contrast
}

// trials are those of one case.
type trials struct {
	helpful []trial // best first
	// conclusive has the candidates whose copies covered all of the run.
	conclusive map[*candidate]bool
	// obstacle is why no copy could be run, or nil.
	obstacle error
}

func (c *Case) try(ctx context.Context, from time.Duration, onTried func()) Result {
	tried := c.runTrials(ctx, from, onTried)
	result := Result{Verdict: c.verdict(tried)}
	for _, t := range tried.helpful {
		result.Fixes = append(result.Fixes, t.fix())
	}
	for i, f := range c.findings {
		result.Findings = append(result.Findings, c.advise(f, i, tried))
	}
	return result
}

func (c *Case) runTrials(ctx context.Context, from time.Duration, onTried func()) trials {
	tried := trials{conclusive: map[*candidate]bool{}}
	if len(c.candidates) == 0 {
		return tried
	}
	bench, err := newBench(ctx, c.script, from, c.now)
	if err != nil {
		tried.obstacle = err
		return tried
	}
	for _, candidate := range c.candidates {
		contrast, err := bench.try(ctx, c.script.With(from, candidate.changes...))
		if err == nil && contrast.helps() {
			tried.helpful = append(tried.helpful, trial{candidate, contrast})
		}
		tried.conclusive[candidate] = err == nil && !bench.cutShort
		if onTried != nil {
			onTried()
		}
	}
	tried.helpful = bestFirst(tried.helpful)
	return tried
}

// bestFirst ranks trials, and keeps only the best value of each setting. Of trials that gain about as much, the
// earlier wins, because smaller changes are suggested first.
func bestFirst(helpful []trial) []trial {
	slices.SortStableFunc(helpful, func(a, b trial) int { return cmp.Compare(b.gain(), a.gain()) })
	var best []trial
	for _, t := range helpful {
		if !slices.ContainsFunc(best, func(better trial) bool { return t.changesAllOf(better.candidate) }) {
			best = append(best, t)
		}
	}
	return best
}

func (t trial) fix() watch.TriedFix {
	return watch.TriedFix{Changes: t.changes, Summary: t.summary, Effect: t.effect()}
}

func (c *Case) verdict(tried trials) string {
	if len(c.findings) == 0 {
		return "Nothing is wrong."
	}
	worst := &c.findings[0]
	root := worst.Root()
	switch {
	case len(c.candidates) == 0:
		return "No setting would cure this. " + worst.Fix
	case tried.obstacle != nil:
		return fmt.Sprintf("No fix could be tried: %v.", tried.obstacle)
	case len(tried.helpful) == 0 && slices.ContainsFunc(c.candidates, tried.isInconclusive):
		return "The run is too long to try every fix on all of it, and nothing that was tried helps."
	case len(tried.helpful) == 0:
		return noSettingHelps(worst)
	case tried.helpful[0].cures():
		return fmt.Sprintf("%s cures it.", tried.helpful[0].summary)
	case root.Kind == watch.BackendSubject || root.Kind == watch.LockSubject:
		return fmt.Sprintf("No setting cures this: the cause is %s. These only ease it.", root)
	default:
		return fmt.Sprintf("%s helps most.", tried.helpful[0].summary)
	}
}

func (t trials) isInconclusive(c *candidate) bool { return !t.conclusive[c] }

func noSettingHelps(f *watch.Finding) string {
	root := f.Root()
	if len(f.Chain) == 0 && root.Kind != watch.BackendSubject {
		return "No setting helps. " + f.Cause
	}
	return fmt.Sprintf("No setting helps: the cause is %s.", root)
}

// advise replaces the first guess of the rules, in the case's finding with that index, by what the trials showed.
func (c *Case) advise(guess watch.Finding, index int, tried trials) watch.Finding {
	f := Untried(guess)
	guessHelps := false
	for _, t := range tried.helpful {
		if !slices.Contains(t.suggestedBy, index) {
			continue
		}
		f.Fixes = append(f.Fixes, t.fix())
		guessHelps = guessHelps || t.changes[0].Path == guess.Setting
		if f.Setting == "" && len(t.changes) == 1 {
			f.Setting = t.changes[0].Path
			f.Try = t.changes[0].Value
		}
	}
	own := slices.DeleteFunc(slices.Clone(c.candidates), func(c *candidate) bool {
		return !slices.Contains(c.suggestedBy, index)
	})
	allTried := len(own) > 0 && !slices.ContainsFunc(own, tried.isInconclusive)
	// The words of Fix go with the guess. Where there was no guess, they are about the code, and still hold.
	switch {
	case len(f.Fixes) > 0 && guess.Setting != "" && !guessHelps:
		f.Fix = fmt.Sprintf("Change %s.", f.Fixes[0].Summary)
	case len(f.Fixes) > 0 || !allTried:
	case guess.Setting == "":
		f.Fix = "No setting helps. " + guess.Fix
	case len(f.Chain) == 0:
		f.Fix = "No setting helps."
	default:
		f.Fix = noSettingHelps(&f)
	}
	return f
}

// Untried returns a finding without the setting and the value that the rules guess at.
func Untried(f watch.Finding) watch.Finding {
	f.Setting = ""
	f.Try = ""
	return f
}

// Report is like the run's own Report, but the advice of its findings has been tried.
func Report(ctx context.Context, run *scenarios.Run) *scenarios.Report {
	report := run.Report()
	if len(report.Findings) == 0 {
		return report
	}
	last := run.Snapshot()
	result := NewCase(run, &last, report.Findings).TryFromStart(ctx, nil)
	return run.ReportWith(result.Findings)
}
