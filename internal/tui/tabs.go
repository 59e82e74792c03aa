package tui

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/view"
	"github.com/pooltop/pooltop/internal/tui/view/calls"
	"github.com/pooltop/pooltop/internal/tui/view/charts"
	"github.com/pooltop/pooltop/internal/tui/view/events"
	"github.com/pooltop/pooltop/internal/tui/view/findings"
	"github.com/pooltop/pooltop/internal/tui/view/overview"
	"github.com/pooltop/pooltop/internal/tui/view/stacks"
	"github.com/pooltop/pooltop/internal/tui/view/system"
)

// A tab is a view on a number key. To add a view, add its tab to newTabs.
type tab struct {
	view.View
	// withoutCalls, if not nil, takes the view's place for a source that has no calls.
	withoutCalls view.View
	// help describes the tab's key.
	help string
	// needs is nil if every source has the tab.
	needs need
	// hints names the actions that the key bar should offer, most useful first. It offers those that suit the source.
	hints []*action
}

// The tabs that other parts of the interface lead to.
const (
	overviewTab = 0
	chartsTab   = 1
)

// newTabs returns the tabs in the order of their keys, with views that have seen nothing yet.
func newTabs() []tab {
	log := &events.View{}
	callMap := &system.View{}
	return []tab{
		{
			View: overview.New(log, callMap),
			help: "show the timeline",
			hints: []*action{
				nextPoolKey, enterKey, pauseKey, editKey, rewindKey, tryKey,
				resizeKey, stepKey, forkKey, pickKey, filterKey,
			},
		},
		{
			View:  &charts.View{},
			help:  "show the charts",
			hints: []*action{nextPoolKey, editKey, resizeKey, zoomKey, pauseKey, undoKey},
		},
		{
			View:         &calls.View{},
			withoutCalls: &stacks.View{},
			help:         "show calls, stacks",
			hints:        []*action{selectKey, enterKey, filterKey, pauseKey, cancelKey},
		},
		{
			View:  &findings.View{},
			help:  "show the findings",
			hints: []*action{selectKey, enterKey, editKey, pauseKey},
		},
		{
			View:  callMap,
			help:  "show the map",
			needs: hasCalls,
			hints: []*action{selectKey, enterKey, editKey, resizeKey, pauseKey},
		},
		{
			View:  log,
			help:  "show the events",
			needs: hasCalls,
			hints: []*action{selectKey, enterKey, filterKey, pauseKey},
		},
	}
}

// viewFor returns the tab's view of a source.
func (t tab) viewFor(s *watch.Snapshot) view.View {
	if t.withoutCalls != nil && !s.Has().Calls {
		return t.withoutCalls
	}
	return t.View
}

// view returns the view on screen.
func (m *model) view() view.View {
	if m.lineup != nil {
		return lineupView{m.lineup}
	}
	if !m.tabs[m.tab].needs.metBy(m) { // the source has been replaced
		m.tab = overviewTab
	}
	return m.tabs[m.tab].viewFor(&m.Snapshot)
}

// tabKeys returns the number keys.
func tabKeys() (keys []*action) {
	for i, t := range newTabs() {
		show := func(m *model) error {
			if !t.needs.metBy(m) {
				return errors.New("this source does not publish its calls")
			}
			m.tab = i
			return nil
		}
		keys = append(keys, bindChecked(strconv.Itoa(i+1), t.help, show).needing(t.needs))
	}
	return keys
}

// drawTabs draws the tabs from the left of a line, and returns the column after them.
// If their names would take more than width cells, only the tab on screen is named.
func (m *model) drawTabs(line canvas.Area, width int) int {
	labels := m.tabLabels(true)
	if canvas.Width(labels...) > width {
		labels = m.tabLabels(false)
	}
	x := 0
	for i, label := range labels {
		line.Sub(x, 0, canvas.Width(label), 1).OnClick(func(int, int) { m.tab = i })
		x = line.Print(x, label)
	}
	return x
}

// tabLabels returns a label for each tab, which is empty for a tab that the source does not have.
func (m *model) tabLabels(allNamed bool) []canvas.Span {
	labels := make([]canvas.Span, len(m.tabs))
	for i, t := range m.tabs {
		name := t.viewFor(&m.Snapshot).Tab(&m.State)
		switch {
		case !t.needs.metBy(m):
		case i == m.tab:
			labels[i] = canvas.Styled(theme.Brand, fmt.Sprintf("[%d %s]", i+1, name))
		case allNamed:
			labels[i] = text.Dim(fmt.Sprintf(" %d %s ", i+1, name))
		default:
			labels[i] = text.Dim(fmt.Sprintf(" %d", i+1))
			if i+1 == m.tab {
				labels[i].Text += " "
			}
		}
	}
	return labels
}
