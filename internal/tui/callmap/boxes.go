package callmap

import (
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const (
	boxHeight                = 5
	minBoxWidth, maxBoxWidth = 13, 24
	arrowWidth               = 3
	// arrowRow is the row of a box at which arrows leave and arrive.
	arrowRow = 2
)

// A boxLayout has a column for each depth of the tree, and a band for each leaf. A node is in its first callee's band.
type boxLayout struct {
	area       canvas.Area
	rows       []row
	bands      []int // of each row
	boxWidth   int
	bandHeight int
}

func layOutBoxes(rows []row, area canvas.Area) (layout boxLayout, fits bool) {
	layout = boxLayout{rows: rows, bands: make([]int, len(rows))}
	columns, bands := 0, 0
	for i, r := range rows {
		if i == 0 || r.parent != i-1 {
			bands++
		}
		layout.bands[i] = bands - 1
		columns = max(columns, r.depth+1)
	}
	layout.boxWidth = min((area.Width+arrowWidth)/columns-arrowWidth, maxBoxWidth)
	layout.bandHeight = min(area.Height/bands, boxHeight+1)
	width := columns*(layout.boxWidth+arrowWidth) - arrowWidth
	height := (bands-1)*layout.bandHeight + boxHeight
	layout.area = area.Sub((area.Width-width)/2, (area.Height-height)/3, width, height)
	return layout, layout.boxWidth >= minBoxWidth && layout.bandHeight >= boxHeight
}

// draw draws the boxes and the arrows. A click on a box moves the selection.
func (l boxLayout) draw(selected *int) {
	path := sickestPath(l.rows)
	for i := range l.rows {
		r := &l.rows[i]
		box := l.area.Sub(r.depth*(l.boxWidth+arrowWidth), l.bands[i]*l.bandHeight, l.boxWidth, boxHeight)
		drawBox(box, r, i == *selected)
		box.OnClick(func(_, _ int) { *selected = i })
		if r.parent >= 0 {
			l.drawArrow(i, theme.Faint)
		}
	}
	for i := range l.rows { // last, so that the sick path covers the branches that it shares
		if style := arrowStyle(path, &l.rows[i]); style != theme.Faint && l.rows[i].parent >= 0 {
			l.drawArrow(i, style)
		}
	}
}

// drawArrow joins row i to its parent, by way of the arrows to the parent's earlier callees.
func (l boxLayout) drawArrow(i int, style theme.Style) {
	r := &l.rows[i]
	gap := l.area.Sub(r.depth*(l.boxWidth+arrowWidth)-arrowWidth, 0, arrowWidth, l.area.Height)
	from := l.bands[r.parent]*l.bandHeight + arrowRow
	to := l.bands[i]*l.bandHeight + arrowRow
	gap.Row(from).Set(0, "─", style)
	for y := from; y < to; y++ {
		gap.Row(y).Set(1, "│", style)
	}
	for sibling := r.parent + 1; sibling <= i; sibling++ {
		if l.rows[sibling].parent == r.parent {
			joint := jointOf(sibling == r.parent+1, l.rows[sibling].last)
			gap.Row(l.bands[sibling]*l.bandHeight+arrowRow).Set(1, joint, style)
		}
	}
	gap.Row(to).Set(2, "▶", style)
}

func jointOf(first, last bool) string {
	switch {
	case first && last:
		return "─"
	case first:
		return "┬"
	case last:
		return "╰"
	default:
		return "├"
	}
}

func drawBox(box canvas.Area, r *row, selected bool) {
	border := theme.Faint
	if r.cause {
		border = theme.Problem
	}
	top := drawEdge(box.CutTop(1), "╭", "╮", border)
	bottom := drawEdge(box.CutBottom(1), "╰", "╯", border)
	for y := range box.Height {
		box.Row(y).Set(0, "│", border)
		box.Row(y).Set(box.Width-1, "│", border)
	}
	name := []canvas.Span{plain(" "), canvas.Styled(r.nameStyle(), r.node.Name), plain(" ")}
	if selected {
		name[0] = canvas.Styled(theme.Key, ">")
		name[1].Style = theme.Selected
	}
	top.Print(0, name...)
	if r.cause {
		bottom.PrintRight(canvas.Styled(theme.Failure, " cause "))
	}

	inside := box.Inset(1)
	if r.gauge.Known {
		r.gauge.Value.Draw(inside.Inset(1))
	} else {
		inside.Print(1, dim(r.kind))
	}
	first, second := spaced(r.figure, r.trouble), spaced(r.noteOrRepeat())
	if canvas.Width(first...) > inside.Width { // trouble matters more than the note
		first, second = spaced(r.figure), spaced(r.trouble)
	}
	printSnugly(inside.Row(1), first)
	printSnugly(inside.Row(2), second)
}

// printSnugly writes spaced spans, without their first space if they would not fit with it.
func printSnugly(line canvas.Area, spans []canvas.Span) {
	if len(spans) > 0 && canvas.Width(spans...) > line.Width {
		spans = spans[1:]
	}
	line.Print(0, spans...)
}

// drawEdge draws the top or the bottom of a box, and returns the part between the corners.
func drawEdge(line canvas.Area, left, right string, style theme.Style) canvas.Area {
	line.Fill("─", style)
	line.Set(0, left, style)
	line.Set(line.Width-1, right, style)
	return line.Inset(1)
}
