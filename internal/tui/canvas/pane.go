package canvas

import "github.com/pooltop/pooltop/internal/tui/theme"

// A Pane is the inside of a frame, and the frame's upper and lower edges without their corners.
type Pane struct {
	Area
	// Top and Bottom can be written over.
	Top, Bottom Area
	titleEnd    int
}

// Pane draws a frame around the edge of the area, with a title. The title of a focused pane stands out.
func (a Area) Pane(title string, focused bool) Pane {
	top := a.CutTop(1).edge("╭", "╮")
	bottom := a.CutBottom(1).edge("╰", "╯")
	for y := range a.Height {
		a.Row(y).Set(0, "│", theme.Faint)
		a.Row(y).Set(a.Width-1, "│", theme.Faint)
	}
	style := theme.Strong
	if focused {
		style = theme.Key
	}
	return Pane{Area: a.Inset(1), Top: top, Bottom: bottom, titleEnd: top.Print(0, padded(Span{title, style})...)}
}

func (a Area) edge(leftCorner, rightCorner string) Area {
	a.Fill("─", theme.Faint)
	a.Set(0, leftCorner, theme.Faint)
	a.Set(a.Width-1, rightCorner, theme.Faint)
	return a.Inset(1)
}

// Note writes spans at the right of the upper edge.
func (p Pane) Note(spans ...Span) {
	if Width(spans...) > 0 {
		p.Top.Sub(p.titleEnd, 0, p.Top.Width-p.titleEnd-1, 1).PrintRight(padded(spans...)...)
	}
}

// Footer writes spans at the left of the lower edge.
func (p Pane) Footer(spans ...Span) {
	if Width(spans...) > 0 {
		p.Bottom.Print(0, padded(spans...)...)
	}
}

func padded(spans ...Span) []Span {
	space := Span{Text: " "}
	return append(append([]Span{space}, spans...), space)
}
