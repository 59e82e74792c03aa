// Package banner draws the sentence that says what is wrong, and what to do about it.
package banner

import (
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A Banner describes one frame's banner.
type Banner struct {
	Snapshot *watch.Snapshot
	// About is one line on the scenario, or empty.
	About string
	// Offer says what the key ! would do about the first finding, or is empty.
	Offer string
}

// Rows returns how many rows the banner has on a screen of that width.
func Rows(width int) int {
	const wideScreen = 110
	if width < wideScreen {
		return 3
	}
	return 2
}

// Draw says what is wrong now or, once the run has ended, what the run has shown.
func (b Banner) Draw(area canvas.Area) {
	s := b.Snapshot
	area = area.Inset(1)
	mark := area.CutLeft(2)
	say := func(glyph string, style theme.Style, headline string, more ...canvas.Span) {
		mark.Set(0, glyph, style)
		area.CutTop(area.Paragraph(canvas.Styled(style, headline)))
		area.Paragraph(more...)
	}
	switch {
	case s.Ending != nil && wentWrong(s.Ending):
		say("■", theme.Problem, s.Ending.Verdict, text.Plain(s.Ending.Lesson))
	case s.Ending != nil && s.Ending.Lesson != "":
		mark.Set(0, "■", theme.Strong)
		b.drawWithOffer(area, canvas.Styled(theme.Strong, s.Ending.Lesson))
	case s.Ending != nil && len(s.Findings) == 0:
		say("■", theme.Strong, s.Ending.Verdict, b.about())
	case len(s.Findings) > 0:
		mark.Set(0, "!", theme.Alert)
		b.drawFinding(area, s.Findings[0])
	case s.Stale:
		say("?", theme.Queue, "How it is now is unknown.")
	case !s.Has().Calls:
		headline, limit := unjudged(s)
		say("?", theme.Queue, headline, text.Dim(limit))
	default:
		say("●", theme.Good, "Nothing is wrong right now.", b.about())
	}
}

func (b Banner) about() canvas.Span {
	if b.About == "" {
		return canvas.Span{}
	}
	return text.Dim("The scenario: " + b.About)
}

// wentWrong reports whether a run was cut short, or did not do what its scenario expects.
func wentWrong(ending *watch.Ending) bool {
	failed := func(c watch.Check) bool { return !c.Held }
	return ending.By == watch.EndedByLimit || slices.ContainsFunc(ending.Checks, failed)
}

// drawFinding gives the evidence all the rows that it needs. The offer comes next in rank, and then the cause.
func (b Banner) drawFinding(area canvas.Area, f watch.Finding) {
	evidence, cause, fix := canvas.Styled(theme.Alert, f.Why), text.Plain(f.Cause), text.Dim(f.Fix)
	offer := canvas.Styled(theme.Key, b.Offer)
	below := area
	below.CutTop(area.Rows(evidence))
	for _, advice := range [][]canvas.Span{{cause, fix, offer}, {cause, offer}} {
		if below.Fits(advice...) {
			area.Paragraph(evidence)
			below.Paragraph(advice...)
			return
		}
	}
	switch {
	case area.Fits(evidence, cause, offer):
		area.Paragraph(evidence, cause, offer)
	case below.Height > 0:
		area.Paragraph(evidence)
		if b.Offer != "" {
			below.CutRight(canvas.Width(offer) + 1).Row(below.Height - 1).PrintRight(offer)
		}
		below.Paragraph(cause)
	default:
		b.drawWithOffer(area, evidence)
	}
}

// drawWithOffer writes words, and then the offer if there is room for it. The key bar has the offer's key too.
func (b Banner) drawWithOffer(area canvas.Area, words canvas.Span) {
	if offer := canvas.Styled(theme.Key, b.Offer); area.Fits(words, offer) {
		area.Paragraph(words, offer)
	} else {
		area.Paragraph(words)
	}
}

// unjudged says what a source that is only sampled shows, and what it cannot show. It never says that all is well.
func unjudged(s *watch.Snapshot) (headline, limit string) {
	headline = "No finding in this sample."
	switch {
	case len(s.Doubts) > 0:
		return "No finding, but: " + s.Doubts[0].Seen, s.Doubts[0].Unknown
	case slices.ContainsFunc(s.Pools, orphansUndecided):
		return headline, "Hystrix workers are reading. Only a later sample can tell if they are orphans."
	case !s.Has().Stacks:
		return headline, "These figures do not show what the workers do, or whether their callers still wait."
	case s.Has().Settings:
		return headline, "The agent does not see failures, or an orphan whose caller left without cancel(true)."
	case s.At == 0:
		return headline, "One dump cannot tell a slow worker from a stuck one. That takes another, a few seconds later."
	default:
		return headline, "A dump does not show queues, failures or what happens between samples."
	}
}

func orphansUndecided(p watch.Pool) bool { return p.Suspected && p.Workers != nil && !p.Orphans.Known }
