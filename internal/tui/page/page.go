// Package page lays text out in lines that scroll.
package page

import (
	"fmt"
	"strings"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

const readableWidth = 100

// A Page is written anew for each frame, and keeps only how far it is scrolled.
type Page struct {
	width, top int
	lines      []line
}

type line struct {
	spans  []canvas.Span
	indent int
	title  string
}

// Begin empties the page, for an area of that width.
func (p *Page) Begin(width int) { p.width, p.lines = min(width-2, readableWidth), p.lines[:0] }

// Width returns the room in a line.
func (p *Page) Width() int { return p.width }

// Len returns how many lines there are.
func (p *Page) Len() int { return len(p.lines) }

// Title adds a rule.
func (p *Page) Title(title string) { p.lines = append(p.lines, line{title: title}) }

// Line adds spans as they are.
func (p *Page) Line(spans ...canvas.Span) { p.lines = append(p.lines, line{spans: spans}) }

// Text adds wrapped words after a label, under which they leave room.
func (p *Page) Text(label canvas.Span, spans ...canvas.Span) {
	indent := canvas.Width(label)
	current, x := line{spans: []canvas.Span{label}}, indent
	for _, span := range spans {
		for word := range strings.FieldsSeq(span.Text) {
			piece := canvas.Styled(span.Style, word+" ")
			if x > indent && x+canvas.Width(piece)-1 > p.width {
				p.lines, current, x = append(p.lines, current), line{indent: indent}, indent
			}
			current.spans, x = append(current.spans, piece), x+canvas.Width(piece)
		}
	}
	p.lines = append(p.lines, current)
}

// Paragraph adds wrapped words.
func (p *Page) Paragraph(style theme.Style, text string) {
	p.Text(canvas.Span{}, canvas.Styled(style, text))
}

// Scroll moves down by lines.
func (p *Page) Scroll(lines int) { p.top = max(0, min(p.top+lines, len(p.lines))) }

// Reveal scrolls as little as will show those lines in that height.
func (p *Page) Reveal(from, to, height int) { p.top = min(max(p.top, to-height), from) }

// Draw shows as much as fits, and says so if there is more.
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
