package tui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/table"
	"github.com/pooltop/pooltop/internal/tui/theme"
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
	rule := area.CutTop(1)
	height := max(area.Height-1, 1) // below the titles
	l.top = canvas.ScrollTo(l.selected, l.top, height, len(l.all))
	shown := l.all[l.top:min(l.top+height, len(l.all))]
	title := "Processes"
	if len(shown) < len(l.all) {
		title += fmt.Sprintf(", %d to %d of %d", l.top+1, l.top+len(shown), len(l.all))
	}
	rule.Rule(title)
	rows := make([][]table.Cell, len(shown))
	for i, p := range shown {
		marker := canvas.Styled(theme.Key, " ")
		name := plain(p.Name)
		if l.focused && l.top+i == l.selected {
			marker.Text = ">"
			name.Style = theme.Selected
		}
		age := stamp(max(s.At-p.Since, 0))
		if p.Status.Final() {
			age = ""
		}
		rows[i] = []table.Cell{
			{marker},
			{dim(fmt.Sprint("#", p.Call))},
			{name},
			{plain(p.User)},
			{plain(p.Pool)},
			{dim(cmp.Or(p.Host, "-"))},
			{canvas.Styled(processStyles[p.Status], string(p.Status))},
			{plain(age)},
			{plain(p.Reason)},
		}
	}
	table.Draw(area, processColumns, rows)
}

func usageStats(p watch.ProcessPool) []table.Cell {
	stats := []table.Cell{
		stat("pool", theme.Strong, p.Name),
		stat("per user", theme.Plain, limitText(watch.Known(p.PerUser))),
	}
	heaviestFirst := func(a, b watch.Usage) int { return b.Running + b.Queued - a.Running - a.Queued }
	for _, u := range slices.SortedStableFunc(slices.Values(p.Users), heaviestFirst) {
		usage := canvas.Styled(theme.Useful, fmt.Sprint(u.Running, " running"))
		switch {
		case u.Running == 0:
			usage = canvas.Styled(theme.Queue, fmt.Sprint(u.Queued, " queued"))
		case u.Queued > 0:
			usage.Text += fmt.Sprint(", ", u.Queued, " queued")
		}
		stats = append(stats, table.Cell{canvas.Styled(theme.Strong, u.User+" "), usage})
	}
	return stats
}

func (m *model) showProcess(call int64) {
	m.overlay = &pager{write: func(m *model, p *page.Page) {
		for _, each := range m.snapshot.Processes {
			if each.Call == call {
				p.Title(each.Name + " of " + each.User)
				item(p, "Status", processStyles[each.Status], string(each.Status))
				item(p, "Reason", theme.Plain, each.Reason)
				item(p, "Pool", theme.Plain, each.Pool)
				item(p, "Host", theme.Plain, each.Host)
			}
		}
		if c := m.timeline.Call(call); c != nil {
			writeCall(p, c, m.snapshot.At)
		}
	}}
}
