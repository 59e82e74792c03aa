package overview

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/detail"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/table"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
	"github.com/pooltop/pooltop/internal/tui/view"
)

// A processList is the panel of processes, and its selection.
type processList struct {
	all []watch.Process
	// focused is true while the keys move this selection rather than the timeline's.
	focused       bool
	selected, top int
	// Until userSelected is true, the oldest process under way is selected.
	userSelected bool
}

var processColumns = []table.Column{
	{Title: " "},
	{Title: "CALL"},
	{Title: "PROCESS", Name: true},
	{Title: "USER", Name: true},
	{Title: "POOL", Name: true},
	{Title: "HOST", Name: true},
	{Title: "STATUS"},
	{Title: "FOR", Right: true, DropPriority: 1},
	{Title: "REASON", Fill: true},
}

var processStyles = map[watch.ProcessStatus]theme.Style{
	watch.ProcessQueued:    theme.Queue,
	watch.ProcessRunning:   theme.Useful,
	watch.ProcessSucceeded: theme.Good,
	watch.ProcessFailed:    theme.Problem,
	watch.ProcessCancelled: theme.Fallback,
}

// show replaces the list. The selection stays on its process, so that a key never cancels the wrong process.
func (l *processList) show(all []watch.Process) {
	if was := l.current(); was != nil && l.userSelected {
		l.selected = slices.IndexFunc(all, func(p watch.Process) bool { return p.Call == was.Call })
	}
	l.all = all
	l.selected = max(l.selected, 0)
}

func (l *processList) current() *watch.Process {
	if l.selected >= len(l.all) {
		return nil
	}
	return &l.all[l.selected]
}

func (l *processList) move(rows int) {
	l.selected = max(0, min(l.selected+rows, len(l.all)-1))
	l.userSelected = true
}

func (l *processList) draw(area canvas.Area, s *watch.Snapshot) {
	pane := area.Pane("Processes", l.focused)
	height := max(pane.Height-1, 1) // below the titles
	l.top = canvas.ScrollTo(l.selected, l.top, height, len(l.all))
	shown := l.all[l.top:min(l.top+height, len(l.all))]
	if len(shown) < len(l.all) {
		pane.Note(text.Dim(fmt.Sprintf("%d to %d of %d", l.top+1, l.top+len(shown), len(l.all))))
	}
	pane.Sub(0, 1, pane.Width, len(shown)).OnClick(func(_, y int) {
		l.focused = true
		l.move(l.top + y - l.selected)
	})
	rows := make([][]table.Cell, len(shown))
	for i, p := range shown {
		marker := canvas.Styled(theme.Key, " ")
		name := text.Plain(p.Name)
		if l.focused && l.top+i == l.selected {
			marker.Text = ">"
			name.Style = theme.Selected
		}
		age := text.Stamp(max(s.At-p.Since, 0))
		if p.Status.Final() {
			age = ""
		}
		rows[i] = []table.Cell{
			{marker},
			{text.Dim(fmt.Sprint("#", p.Call))},
			{name},
			{text.Plain(p.User)},
			{text.Plain(p.Pool)},
			{text.Dim(cmp.Or(p.Host, "-"))},
			{canvas.Styled(processStyles[p.Status], string(p.Status))},
			{text.Plain(age)},
			{text.Plain(p.Reason)},
		}
	}
	table.Draw(pane.Area, processColumns, rows)
}

func processPage(call int64) view.OpenPage {
	return view.OpenPage{Title: "Process", Write: func(s *view.State, p *page.Page) {
		for _, each := range s.Snapshot.Processes {
			if each.Call == call {
				p.Title(each.Name + " of " + each.User)
				p.Item("Status", processStyles[each.Status], string(each.Status))
				p.Item("Reason", theme.Plain, each.Reason)
				p.Item("Pool", theme.Plain, each.Pool)
				p.Item("Host", theme.Plain, each.Host)
			}
		}
		if c := s.Timeline.Call(call); c != nil {
			detail.WriteCall(p, c, s.Snapshot.At)
		}
	}}
}
