package tui

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/chart"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// fixing is the overlay that shows the fixes being tried, and then what each would do.
type fixing struct {
	adviser  Adviser
	finding  watch.Finding
	advice   Advice
	selected int
	// takeBest is true if the user has pressed enter before the trials were done.
	takeBest bool
}

// offer says what the key ! would do, or is empty if it is of no use.
func (m *model) offer() string {
	if len(m.Snapshot.Findings) == 0 {
		return ""
	}
	_, readOnly := m.controls()
	adviser, advises := m.playback.(Adviser)
	switch {
	case advises && adviser.NothingHelps(m.Snapshot.Findings):
		return ""
	case advises && m.Snapshot.Ending != nil:
		return "Press ! to rerun with a fix"
	case advises, readOnly == nil && m.Snapshot.Findings[0].Setting != "":
		return "Press !"
	default:
		return ""
	}
}

func (m *model) fixFirst() error {
	if len(m.Snapshot.Findings) == 0 {
		return errors.New("there is no finding")
	}
	return m.fix(m.Snapshot.Findings[0])
}

// fix tries fixes if the source can. Otherwise it opens the editor on the setting that the finding names.
func (m *model) fix(f watch.Finding) error {
	if adviser, ok := m.playback.(Adviser); ok {
		adviser.TryFixes()
		m.overlay = &fixing{adviser: adviser, finding: f, advice: adviser.Advice()}
		return nil
	}
	if f.Setting == "" {
		return errors.New("no setting would cure this. " + strings.TrimSuffix(f.Fix, "."))
	}
	return m.editOne(f.Setting, f.Try)
}

// runAgainWith replaces the session by a run that has the changes from its start.
func (m *model) runAgainWith(changes []watch.Change) error {
	adviser, ok := m.playback.(Adviser)
	if !ok {
		return errors.New("this source is not a run of a scenario")
	}
	playback, err := adviser.RunAgain(changes...)
	if err != nil {
		return errors.New(messageOf(err))
	}
	m.playback.Close()
	m.begin(m.entry, playback)
	m.notify(theme.Good, "Running again with "+describe(changes))
	return nil
}

// poll implements worker.
func (f *fixing) poll(m *model) (working bool) {
	if f.advice.Done {
		return false
	}
	f.advice = f.adviser.Advice()
	if f.advice.Done && f.takeBest && len(f.advice.Fixes) > 0 {
		m.notifyFailure("apply the fix", f.apply(m))
	}
	return !f.advice.Done
}

func (f *fixing) apply(m *model) error {
	if !f.advice.Done {
		f.takeBest = true
		return nil
	}
	m.overlay = nil
	if len(f.advice.Fixes) == 0 {
		return nil
	}
	changes := f.advice.Fixes[f.selected].Changes
	if f.advice.FromStart || m.Snapshot.Ending != nil {
		return m.runAgainWith(changes)
	}
	return m.set(changes...)
}

// edit opens the editor on the selected fix, so that the user can choose another value.
func (f *fixing) edit(m *model) error {
	if len(f.advice.Fixes) == 0 {
		return m.editSelected()
	}
	change := f.advice.Fixes[f.selected].Changes[0]
	return m.editOne(change.Path, change.Value)
}

func (f *fixing) actions() []*action {
	move := func(rows int) func(*model) {
		return func(*model) { f.selected = max(0, min(f.selected+rows, len(f.advice.Fixes)-1)) }
	}
	down := bind("↓ j", "go down", move(+1), "down", "j")
	apply := bindChecked("enter", "apply the fix", f.apply)
	switch {
	case !f.advice.Done:
		apply.withHint("enter", "apply the best")
	case len(f.advice.Fixes) == 0:
	case f.advice.FromStart:
		down.withHint("↑↓", "select")
		apply.withHint("enter", "run again with it")
	default:
		down.withHint("↑↓", "select")
		apply.withHint("enter", "apply")
	}
	edit := bindChecked("e", "edit the settings", f.edit).withHint("e", "edit").needing(func(m *model) bool {
		return m.Snapshot.Ending == nil
	})
	return []*action{down, bind("↑ k", "go up", move(-1), "up", "k"), apply, edit, pauseKey, back("!"), quitKey}
}

// draw puts the fixes below the view, in a pane whose height does not depend on the advice.
func (f *fixing) draw(m *model, area canvas.Area) {
	const minHeight, maxHeight = 7, 9
	place := area.CutBottom(max(minHeight, min(area.Height/3, maxHeight)))
	m.drawBehind(area)
	pane := place.Pane("Fixes, tried on copies of this run", true)
	body := pane.Inset(1)
	switch {
	case !f.advice.Done:
		progress := fmt.Sprintf("Trying fixes: %d of %d ", f.advice.Tried, f.advice.Candidates)
		body.CutLeft(body.Print(0, text.Plain(progress)))
		chart.Gauge{Busy: f.advice.Tried, Limit: max(f.advice.Candidates, 1)}.Draw(body.CutLeft(body.Width / 3))
	case len(f.advice.Fixes) == 0:
		body.CutTop(body.Paragraph(canvas.Styled(theme.Alert, f.advice.Verdict)))
		body.CutTop(body.Paragraph(text.Plain(f.finding.Cause)))
		if !strings.Contains(f.advice.Verdict, f.finding.Fix) {
			body.Paragraph(text.Dim(f.finding.Fix))
		}
	default:
		pane.Note(text.Dim(fmt.Sprintf("%d of %d help", len(f.advice.Fixes), f.advice.Candidates)))
		pane.CutTop(body.Sub(0, 0, body.Width, 2).Paragraph(text.Dim(f.advice.Verdict)))
		f.drawFixes(pane.Area)
	}
}

// drawFixes gives each fix one row or, if its effect would be cut, two rows.
func (f *fixing) drawFixes(area canvas.Area) {
	const margins = 4
	summaryWidth, effectWidth := 0, 0
	for _, fix := range f.advice.Fixes {
		summaryWidth = max(summaryWidth, canvas.Width(text.Plain(fix.Summary)))
		effectWidth = max(effectWidth, canvas.Width(text.Plain(fix.Effect)))
	}
	rows := 1
	if summaryWidth+effectWidth+margins > area.Width {
		rows = 2
	}
	first := canvas.ScrollTo(f.selected, 0, max(area.Height/rows, 1), len(f.advice.Fixes))
	for i := first; i < len(f.advice.Fixes) && area.Height >= rows; i++ {
		place := area.CutTop(rows)
		place.OnClick(func(int, int) { f.selected = i })
		line := place.Row(0)
		text.DrawName(&line, summaryWidth, f.advice.Fixes[i].Summary, i == f.selected)
		if rows > 1 {
			line = place.Row(1).Inset(2)
		}
		line.Print(2, canvas.Styled(theme.Good, f.advice.Fixes[i].Effect))
	}
}
