package tui

import (
	"slices"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// drawKeyBar draws the actions' hints, or the notice while there is one. If the hints do not fit, it drops them
// from the end, but keeps the last three, which lead to everything else and out of the view.
func (m *model) drawKeyBar(area canvas.Area, actions []*action) {
	const alwaysKept = 3
	if m.noticeTicksLeft > 0 {
		area.Print(0, m.notice)
		return
	}
	if m.catchUp != nil && (m.overlay == nil || m.held != nil) {
		area.Print(0, canvas.Styled(theme.Queue, m.catchUpNotice()))
		return
	}
	var hints []hint
	for _, a := range actions {
		h := a.hint
		if a == pauseKey && m.motionless() {
			h.word = "resume"
		}
		tooLate := m.Snapshot.Ending != nil && slices.Contains(keysOfARun(), a)
		if h.keys != "" && a.suits(m) && !tooLate {
			hints = append(hints, h)
		}
	}
	for len(hints) > alwaysKept && canvas.Width(hintSpans(hints)...) > area.Width {
		dropped := len(hints) - alwaysKept - 1
		hints = slices.Delete(hints, dropped, dropped+1)
	}
	area.Print(0, hintSpans(hints)...)
}

// keysOfARun returns the actions that cannot act once the source has ended.
func keysOfARun() []*action {
	return []*action{pauseKey, stepKey, editKey, resizeKey, undoKey, cancelKey}
}

func hintSpans(hints []hint) (spans []canvas.Span) {
	for i, h := range hints {
		if i > 0 {
			spans = append(spans, text.Dim("  "))
		}
		spans = append(spans, canvas.Styled(theme.Key, h.keys), text.Dim(" "+h.word))
	}
	return spans
}

// hints returns the actions that the key bar offers in a view, most useful first.
func (m *model) hints() (hints []*action) {
	if m.lineup != nil {
		return lineupHints()
	}
	if m.offer() != "" {
		hints = append(hints, fixKey)
	}
	usual := m.tabs[m.tab].hints
	if m.Snapshot.Ending != nil {
		hints = append(hints, restartKey, tryKey, pickKey, exportKey)
		usual = slices.DeleteFunc(slices.Clone(usual), func(a *action) bool { return slices.Contains(hints, a) })
	}
	if m.tab == overviewTab && len(m.Snapshot.ProcessPools) > 0 {
		hints = append(hints, cancelKey)
	}
	if m.external() {
		hints = append(hints, agentKey, saveKey)
	}
	if m.external() && m.Snapshot.Ending == nil {
		hints = append(hints, exportKey)
	}
	return slices.Concat(hints, usual, []*action{paletteKey, helpKey, quitKey})
}
