package tui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/table"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A processList is the panel of processes, and its selection.
type processList struct {
	all []watch.Process
	// focused is true while the keys move this selection rather than the timeline's.
	focused       bool
	selected, top int
	// picked is false until the user moves, so that the oldest process under way is selected.
	picked bool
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
	watch.ProcessQueued: theme.Queue, watch.ProcessRunning: theme.Useful, watch.ProcessSucceeded: theme.Good,
	watch.ProcessFailed: theme.Problem, watch.ProcessCancelled: theme.Fallback,
}

// show keeps the selection on its process, so that a key never cancels another.
func (l *processList) show(all []watch.Process) {
	if was := l.current(); was != nil && l.picked {
		l.selected = slices.IndexFunc(all, func(p watch.Process) bool { return p.Call == was.Call })
	}
	l.all, l.selected = all, max(l.selected, 0)
}

func (l *processList) current() *watch.Process {
	if l.selected >= len(l.all) {
		return nil
	}
	return &l.all[l.selected]
}

func (l *processList) move(rows int) {
	l.selected, l.picked = max(0, min(l.selected+rows, len(l.all)-1)), true
}

func (l *processList) draw(area canvas.Area, s *watch.Snapshot) {
	rule, height := area.CutTop(1), max(area.Height-1, 1)
	l.top = max(0, min(max(l.top, l.selected-height+1), l.selected, len(l.all)-height))
	shown := l.all[l.top:min(l.top+height, len(l.all))]
	title := "Processes"
	if len(shown) < len(l.all) {
		title += fmt.Sprintf(", %d to %d of %d", l.top+1, l.top+len(shown), len(l.all))
	}
	rule.Rule(title)
	rows := make([][]table.Cell, len(shown))
	for i, p := range shown {
		marker, name, age := canvas.Styled(theme.Key, " "), plain(p.Name), stamp(max(s.At-p.Since, 0))
		if l.focused && l.top+i == l.selected {
			marker.Text, name.Style = ">", theme.Selected
		}
		if p.Status.Final() {
			age = ""
		}
		rows[i] = []table.Cell{
			{marker}, {canvas.Styled(theme.Dim, fmt.Sprint("#", p.Call))}, {name}, {plain(p.User)}, {plain(p.Pool)},
			{canvas.Styled(theme.Dim, cmp.Or(p.Host, "-"))}, {canvas.Styled(processStyles[p.Status], string(p.Status))},
			{plain(age)}, {plain(p.Reason)},
		}
	}
	table.Draw(area, processColumns, rows)
}

func usageFacts(p watch.ProcessPool) []table.Cell {
	facts := []table.Cell{fact("pool", theme.Strong, p.Name), fact("per user", theme.Plain, limitText(watch.Known(p.PerUser)))}
	heaviestFirst := func(a, b watch.Usage) int { return b.Running + b.Queued - a.Running - a.Queued }
	for _, u := range slices.SortedStableFunc(slices.Values(p.Users), heaviestFirst) {
		style, usage := theme.Useful, fmt.Sprint(u.Running, " running")
		switch {
		case u.Running == 0:
			style, usage = theme.Queue, fmt.Sprint(u.Queued, " queued")
		case u.Queued > 0:
			usage += fmt.Sprint(", ", u.Queued, " queued")
		}
		facts = append(facts, table.Cell{canvas.Styled(theme.Strong, u.User+" "), canvas.Styled(style, usage)})
	}
	return facts
}
