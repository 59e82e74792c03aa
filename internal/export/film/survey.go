package film

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/internal/tui/caption"
	"github.com/pooltop/pooltop/internal/tui/incident"
)

// LookEvery is the time between two looks at a source, as it is on screen.
const LookEvery = 100 * time.Millisecond

// nextLook returns the first instant to look at after another. Late in a long source the looks are further apart,
// so that a day takes only some thousands of them.
func nextLook(after time.Duration) time.Duration {
	const looksPerElapsed = 1000
	if after < 0 {
		return 0
	}
	return (after + max(LookEvery, after/looksPerElapsed)).Truncate(LookEvery)
}

// An Outline is what a survey has learnt of a source.
type Outline struct {
	// Start and End are the source's first and last instants.
	Start, End time.Duration
	// Worst is the instant at which things are worst, within the window that the survey was given.
	Worst time.Duration
	// Views are the names of the source's views.
	Views []string
	// Rows is the most rows that a lineup needed at the survey's width. It is 0 for any other source.
	Rows int

	source  Source
	account Account
	// captions has the first of each of the source's captions, and of the user's notes.
	captions []caption.Caption
}

// Moments returns the instants of the account's moments.
func (o *Outline) Moments() (instants []time.Duration) {
	for _, moment := range o.account.Moments {
		instants = append(instants, moment.At)
	}
	return instants
}

// Captions returns the instants of those moments that are captions or notes.
func (o *Outline) Captions() (instants []time.Duration) {
	for _, each := range o.captions {
		instants = append(instants, each.At)
	}
	return instants
}

// Survey goes through all of a source, for screens of some width.
// It calls onProgress with the share of the work that is done.
func Survey(
	ctx context.Context, source Source, window incident.Spell, width int, onProgress func(share float64),
) (*Outline, error) {
	reel, err := source.Open()
	if err != nil {
		return nil, err
	}
	defer reel.Close()
	feed := reel.Subscribe(watch.Unbounded, chronicledKinds...)
	outline := &Outline{source: source}
	rowsNeeded := tui.MeasureLineup(reel, width)
	var past chronicle
	var worst worstMoments
	var first, last watch.Snapshot
	for instant, more := time.Duration(0), true; more; instant = nextLook(max(instant, last.At)) {
		more = reel.Advance(ctx, instant)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		last = reel.Snapshot()
		if instant == 0 {
			first = last
		}
		outline.Rows = max(outline.Rows, rowsNeeded())
		events, _ := feed.Read()
		past.add(&last, events)
		if last.At >= window.From && last.At <= window.To {
			worst.add(&last)
		}
		if expected := max(source.Expected, last.Length.Value); expected > 0 {
			onProgress(min(float64(last.At)/float64(expected), 1))
		}
	}
	outline.Start, outline.End = first.At, last.At
	if window.From > outline.End {
		return nil, fmt.Errorf("%s ends at %s, before %s",
			source.Name, watch.Brief(outline.End), watch.Brief(window.From))
	}
	outline.Worst = max(outline.Start, min(window.To, outline.End))
	if at, found := worst.of(last.Findings); found {
		outline.Worst = at
	}
	outline.Views = tui.ViewNames(&last)
	if tui.MembersOf(reel) != nil {
		outline.Views = outline.Views[:1] // a lineup has only its timeline
	}
	for _, note := range source.Notes {
		past.addNote(note)
	}
	outline.account = newAccount(source, tui.MembersOf(reel), &first, &last, &past)
	for _, m := range past.moments {
		if m.Kind == Caption {
			outline.captions = append(outline.captions, caption.Caption{At: m.At, Text: m.Text})
		}
	}
	return outline, nil
}

// worstMoments has the worst moment of each finding, in the order in which the findings came.
type worstMoments []worstMoment

type worstMoment struct {
	finding watch.Finding
	at      time.Duration
	strain  int
	// lasting is true while the strain has stayed at its peak.
	lasting bool
}

// add takes a snapshot. Of a peak that lasts, the end is the worst moment, because the lanes then show all of it.
func (w *worstMoments) add(s *watch.Snapshot) {
	if sumsUp(s) {
		return
	}
	strain := strainOf(s)
	for _, f := range s.Findings {
		if w.index(f) < 0 {
			*w = append(*w, worstMoment{finding: f, strain: -1})
		}
	}
	for i := range *w {
		m := &(*w)[i]
		holds := slices.ContainsFunc(s.Findings, func(f watch.Finding) bool { return incident.Same(f, m.finding) })
		m.lasting = holds && (strain > m.strain || strain == m.strain && m.lasting)
		if m.lasting {
			m.at, m.strain = s.At, strain
		}
	}
}

func (w *worstMoments) index(f watch.Finding) int {
	return slices.IndexFunc(*w, func(m worstMoment) bool { return incident.Same(m.finding, f) })
}

// of returns the worst moment of the first of some findings that has any, or else the worst moment of all.
func (w *worstMoments) of(ranked []watch.Finding) (at time.Duration, found bool) {
	for _, f := range ranked {
		if i := w.index(f); i >= 0 {
			return (*w)[i].at, true
		}
	}
	if len(*w) == 0 {
		return 0, false
	}
	return slices.MaxFunc(*w, func(a, b worstMoment) int { return a.strain - b.strain }).at, true
}

// strainOf counts the work that the pools hold. Work that will help nobody counts twice.
func strainOf(s *watch.Snapshot) (strain int) {
	for i := range s.Pools {
		p := &s.Pools[i]
		strain += p.Active.Value + p.Queued.Value + p.Stalled + p.Orphans.Value + p.Stuck.Value
	}
	return strain
}

// sumsUp reports whether a snapshot's findings are of a whole run, rather than of one instant.
func sumsUp(s *watch.Snapshot) bool { return s.Ending != nil && s.Ending.Lesson != "" }
