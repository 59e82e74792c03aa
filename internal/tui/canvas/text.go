package canvas

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const ellipsis = "…"

// A Span is text in one style. The text may come from anywhere.
type Span struct {
	Text  string
	Style theme.Style
}

// Styled returns a span.
func Styled(style theme.Style, text string) Span { return Span{text, style} }

// Width returns how many cells spans take.
func Width(spans ...Span) (width int) {
	for _, span := range spans {
		width += ansi.StringWidth(watch.Printable(span.Text))
	}
	return width
}

// Print writes spans in the first row from x on, and returns where they end. What
// does not fit is cut, with an ellipsis.
func (a Area) Print(x int, spans ...Span) int {
	for _, span := range spans {
		for rest := watch.Printable(span.Text); rest != ""; {
			glyph, width := ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
			rest = rest[len(glyph):]
			if x+width > a.Width {
				a.Set(a.Width-1, ellipsis, span.Style)
				return a.Width
			}
			a.place(x, glyph, width, span.Style)
			x += width
		}
	}
	return x
}

func (a Area) place(x int, glyph string, width int, style theme.Style) {
	if x < 0 || width == 0 || a.Height == 0 {
		return
	}
	for i := range width {
		a.Set(x+i, " ", style)
	}
	cells := a.canvas.cells[a.top*a.canvas.width+a.left+x:][:width]
	for i := range cells {
		cells[i] = cell{style: style}
	}
	cells[0].glyph = glyph
}

// PrintRight writes spans so that they end at the right edge.
func (a Area) PrintRight(spans ...Span) { a.Print(max(0, a.Width-Width(spans...)), spans...) }

// PrintTail is Print that cuts the start, for names that differ at their end.
func (a Area) PrintTail(span Span) {
	if over := Width(span) - a.Width; over > 0 {
		span.Text = ansi.TruncateLeft(watch.Printable(span.Text), over+1, ellipsis)
	}
	a.Print(0, span)
}

// Paragraph writes spans as wrapped words, and returns how many rows they take.
func (a Area) Paragraph(spans ...Span) (rows int) {
	x, y := 0, 0
	for _, span := range spans {
		for word := range strings.FieldsSeq(span.Text) {
			piece := Span{word, span.Style}
			if x > 0 && x+Width(piece) > a.Width {
				if y++; y >= a.Height {
					a.Row(y-1).Set(min(x-1, a.Width-1), ellipsis, span.Style)
					return a.Height
				}
				x = 0
			}
			x = a.Row(y).Print(x, piece) + 1
		}
	}
	return min(y+1, a.Height)
}
