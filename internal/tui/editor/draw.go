package editor

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A line is a setting, or the heading of the entry that the setting begins.
type line struct {
	setting int
	heading bool
}

// Draw fills an area with a pane that has the settings, and advice on the selected setting.
func (e *Editor) Draw(area canvas.Area) {
	pane := area.Pane("Settings", true)
	if e.mode == Searching || e.search.Text() != "" {
		pane.Note(text.Dim(fmt.Sprintf("%d of %d", len(e.listed), len(e.all))))
		e.drawSearch(pane.CutTop(1))
	}
	if len(e.listed) == 0 {
		pane.Print(1, text.Dim("No setting matches."))
		return
	}
	e.drawAdvice(pane.CutBottom(min(5, pane.Height/2)))

	lines, selected := e.lines()
	if e.top < 0 { // the selection has jumped, so its entry goes to the top
		e.top = selected - 1
	}
	e.top = canvas.ScrollTo(selected, min(e.top, selected-1), pane.Height, len(lines))
	shown := lines[min(e.top, len(lines)):min(e.top+pane.Height, len(lines))]
	if e.mode != Changing {
		pane.Sub(0, 0, pane.Width, len(shown)).OnClick(func(_, y int) { e.selected = shown[y].setting })
	}
	for y, l := range shown {
		if l.heading {
			entry, _ := entryOf(e.listed[l.setting].Path)
			pane.Row(y).Inset(1).PrintTail(canvas.Styled(theme.Strong, cmp.Or(entry, "the run")))
		} else {
			e.drawSetting(pane.Row(y), l.setting)
		}
	}
}

func (e *Editor) lines() (lines []line, selected int) {
	for i := range e.listed {
		if e.startsEntry(i) {
			lines = append(lines, line{setting: i, heading: true})
		}
		if i == e.selected {
			selected = len(lines)
		}
		lines = append(lines, line{setting: i})
	}
	return lines, selected
}

func (e *Editor) drawSearch(row canvas.Area) {
	x := row.Print(1, canvas.Styled(theme.Key, "/"))
	if e.mode == Searching {
		e.search.Draw(row, x)
	} else {
		row.Print(x, text.Plain(e.search.Text()))
	}
}

func (e *Editor) drawSetting(row canvas.Area, i int) {
	s := e.listed[i]
	_, key := entryOf(s.Path)
	text.DrawName(&row, min(row.Width/2, len("await_termination")), key, i == e.selected)
	arrow := text.Dim(" → ")
	switch old, changed := e.oldValues[s.Path]; {
	case i == e.selected && e.mode == Changing:
		x := row.Sub(0, 0, row.Width/2, 1).Print(2, text.Dim(s.Value), arrow)
		e.value.Draw(row, x)
	case changed && old != s.Value:
		row.Print(2, text.Dim(old), arrow, canvas.Styled(theme.Good, s.Value))
	case s.Default:
		row.Print(2, text.Dim(strings.TrimSpace(s.Value+" (default)")))
	default:
		row.Print(2, text.Plain(s.Value))
	}
}

func (e *Editor) drawAdvice(area canvas.Area) {
	s := e.Current()
	area.CutTop(1).Rule(string(s.Path))
	switch choices := choicesOf(s); {
	case e.problem != "":
		area.Inset(1).Paragraph(canvas.Styled(theme.Problem, "Refused: "+e.problem))
	case choices != nil:
		area.Inset(1).Paragraph(text.Plain(s.Help), text.Dim("Tab offers "+strings.Join(choices, ", ")+"."))
	default:
		area.Inset(1).Paragraph(text.Plain(s.Help))
	}
}
