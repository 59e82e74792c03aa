// Package page lays styled text out as a [Page] of lines that scrolls. The interface uses it for help, details,
// stacks and findings.
package page

import (
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const (
	readableWidth = 100
	margins       = 2
)

// A Page is written anew for each frame: call Begin, add lines, and Draw. Only its scroll position lasts.
type Page struct {
	width int
	top   int // the first line shown
	lines []line
}

type line struct {
	spans  []canvas.Span
	indent int
	title  string
}

// Begin empties the page, and sets the width of the area in which it will be drawn.
func (p *Page) Begin(width int) {
	p.width = min(width-margins, readableWidth)
	p.lines = p.lines[:0]
}

// BeginWide is Begin for lines that are not prose, and so may take the whole width.
func (p *Page) BeginWide(width int) {
	p.Begin(width)
	p.width = width - margins
}

// Width returns how many cells a line can hold.
func (p *Page) Width() int { return p.width }

// Len returns how many lines there are.
func (p *Page) Len() int { return len(p.lines) }

// Title adds a horizontal rule with a title.
func (p *Page) Title(title string) { p.lines = append(p.lines, line{title: title}) }

// Line adds one line, which is not wrapped.
func (p *Page) Line(spans ...canvas.Span) { p.lines = append(p.lines, line{spans: spans}) }

// Text adds a label followed by wrapped words. Later lines are indented by the label's width.
func (p *Page) Text(label canvas.Span, spans ...canvas.Span) {
	indent := canvas.Width(label)
	current := line{spans: []canvas.Span{label}}
	x := indent
	for _, span := range spans {
		for word := range strings.FieldsSeq(span.Text) {
			spaced := canvas.Styled(span.Style, word+" ")
			width := canvas.Width(spaced)
			if x > indent && x+width-1 > p.width {
				p.lines = append(p.lines, current)
				current = line{indent: indent}
				x = indent
			}
			current.spans = append(current.spans, spaced)
			x += width
		}
	}
	p.lines = append(p.lines, current)
}

// Paragraph adds wrapped words.
func (p *Page) Paragraph(style theme.Style, text string) {
	p.Text(canvas.Span{}, canvas.Styled(style, text))
}

// Item adds a named paragraph, unless there is nothing to say.
func (p *Page) Item(name string, style theme.Style, text string) {
	if text != "" {
		p.Text(canvas.Styled(theme.Dim, fmt.Sprintf("%-10s", name)), canvas.Styled(style, text))
	}
}

// Scroll moves down by a number of lines, or up if the number is negative. The next Draw stops it at the end, so it
// works before the page has been written.
func (p *Page) Scroll(lines int) { p.top = max(0, p.top+lines) }

// Reveal scrolls as little as will show the lines [from, to) in height rows. If they do not fit, it shows the first.
func (p *Page) Reveal(from, to, height int) { p.top = min(max(p.top, to-height), from) }

// Draw shows the lines that fit, and counts those below them in the bottom right corner.
func (p *Page) Draw(area canvas.Area) {
	p.top = max(0, min(p.top, len(p.lines)-area.Height))
	for y, l := range p.lines[p.top:min(p.top+area.Height, len(p.lines))] {
		if l.title != "" {
			area.Row(y).Rule(l.title)
		} else {
			area.Row(y).Print(1+l.indent, l.spans...)
		}
	}
	if more := len(p.lines) - p.top - area.Height; more > 0 {
		area.Row(area.Height - 1).PrintRight(canvas.Styled(theme.Key, fmt.Sprint(" ↓", more)))
	}
}
