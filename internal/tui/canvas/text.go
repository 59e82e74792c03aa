package canvas

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const ellipsis = "…"

// A Span is text in one style. The text need not be trusted: its control characters are drawn as escapes.
type Span struct {
	Text  string
	Style theme.Style
}

// Styled returns a span of text in a style.
func Styled(style theme.Style, text string) Span { return Span{text, style} }

// Width returns how many cells spans take.
func Width(spans ...Span) (width int) {
	for _, span := range spans {
		for rest := watch.Printable(span.Text); rest != ""; {
			glyph, cells := firstGlyph(rest)
			rest = rest[len(glyph):]
			width += cells
		}
	}
	return width
}

// Print writes spans in the first row from column x on, and returns the column after them.
// Text that does not fit is cut, and ends in an ellipsis.
func (a Area) Print(x int, spans ...Span) int {
	for _, span := range spans {
		for rest := watch.Printable(span.Text); rest != ""; {
			glyph, width := firstGlyph(rest)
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

// firstGlyph returns the first grapheme cluster of printable text, and its width.
func firstGlyph(text string) (glyph string, width int) {
	first, size := utf8.DecodeRuneInString(text)
	if next, _ := utf8.DecodeRuneInString(text[size:]); isPlain(first) && (size == len(text) || isPlain(next)) {
		return text[:size], 1
	}
	return ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
}

// isPlain is true for ASCII, lines, blocks and most shapes, which make up nearly all of a frame. Each takes one cell,
// and joins no other such character in a cluster.
func isPlain(r rune) bool {
	const firstLine, lastNarrowShape = 0x2500, 0x25fc
	return r < utf8.RuneSelf || firstLine <= r && r <= lastNarrowShape
}

// place puts a glyph that is width cells wide in column x. The glyph must end inside the area.
func (a Area) place(x int, glyph string, width int, style theme.Style) {
	if x < 0 || width == 0 || a.Height == 0 {
		return
	}
	if width == 1 {
		a.Set(x, glyph, style)
		return
	}
	for i := range width {
		a.Set(x+i, " ", style)
	}
	cells := a.canvas.row(a.top)[a.left+x:][:width]
	for i := range cells {
		cells[i] = cell{style: style}
	}
	cells[0].glyph = glyph
}

// PrintRight writes spans so that they end at the right edge.
func (a Area) PrintRight(spans ...Span) { a.Print(max(0, a.Width-Width(spans...)), spans...) }

// PrintTail writes a span, and cuts its start if it is too long. It suits names that differ at their ends.
func (a Area) PrintTail(span Span) {
	if over := Width(span) - a.Width; over > 0 {
		span.Text = ansi.TruncateLeft(watch.Printable(span.Text), over+1, ellipsis)
	}
	a.Print(0, span)
}

// Fits reports whether Paragraph would write all of the spans.
func (a Area) Fits(spans ...Span) bool { return a.Rows(spans...) <= a.Height }

// Rows returns how many rows Paragraph needs for all of the spans, at the area's width.
func (a Area) Rows(spans ...Span) int {
	x, rows := 0, 1
	for _, span := range spans {
		for text := range strings.FieldsSeq(span.Text) {
			width := Width(Span{Text: text})
			if x > 0 && x+width > a.Width {
				x = 0
				rows++
			}
			x += width + 1
		}
	}
	return rows
}

// Paragraph writes spans as wrapped words, and returns how many rows they take.
// Text that does not fit in the area is cut, and ends in an ellipsis.
func (a Area) Paragraph(spans ...Span) (rows int) {
	x, y := 0, 0
	for _, span := range spans {
		for text := range strings.FieldsSeq(span.Text) {
			word := Span{text, span.Style}
			if x > 0 && x+Width(word) > a.Width {
				if y+1 >= a.Height {
					a.Row(y).Set(min(x-1, a.Width-1), ellipsis, span.Style)
					return a.Height
				}
				x = 0
				y++
			}
			x = a.Row(y).Print(x, word) + 1
		}
	}
	return min(y+1, a.Height)
}
