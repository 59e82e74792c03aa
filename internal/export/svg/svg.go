// Package svg writes a frame as an SVG picture: text as text, and lines, blocks and marks as paths.
// Package export calls [Encode], and package page puts a [Picture] in its page.
package svg

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/export/glyph"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// Fonts are the monospaced fonts of the usual systems, for CSS.
const Fonts = `ui-monospace, Menlo, "Cascadia Mono", "DejaVu Sans Mono", "Liberation Mono", Consolas, monospace`

// Encode writes the film's still.
func Encode(w io.Writer, f *film.Film) error {
	style := fmt.Sprintf("<style>text{font-family:%s;font-size:%dpx;white-space:pre}%s</style>\n",
		Fonts, glyph.FontSize, Colours("", theme.NewLooks(f.Light.Value)))
	_, err := io.WriteString(w, picture(f.Still(), f.Title(), style))
	return err
}

// Picture returns an svg element with no style sheet. It needs the rules of Colours, and a font.
func Picture(frame canvas.Frame, title string) string { return picture(frame, title, "") }

// Colours returns the CSS that colours a picture, with a prefix on each selector.
// The class of a style's ink is i and the style's number, and the class of its paper is p and that number.
func Colours(prefix string, looks *theme.Looks) string {
	var css strings.Builder
	for style, look := range looks {
		weight := ""
		if look.Bold {
			weight = ";font-weight:700"
		}
		fmt.Fprintf(&css, "%s.i%d{fill:%s%s}", prefix, style, theme.Hex(look.Ink), weight)
		fmt.Fprintf(&css, "%s.p%d{fill:%s}", prefix, style, theme.Hex(look.Paper))
	}
	return css.String()
}

func picture(frame canvas.Frame, title, style string) string {
	var out strings.Builder
	width := frame.Width*glyph.CellWidth + 2*glyph.Margin
	height := len(frame.Rows)*glyph.CellHeight + 2*glyph.Margin
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%[1]d" height="%[2]d" `+
		`viewBox="0 0 %[1]d %[2]d" xml:space="preserve">`, width, height)
	fmt.Fprintf(&out, "\n<title>%s</title>\n%s", escaped(watch.Printable(title)), style)
	fmt.Fprintf(&out, `<rect class="p%d" width="100%%" height="100%%" rx="8"/>`+"\n", theme.Plain)
	for y, row := range frame.Rows {
		fmt.Fprintf(&out, `<g transform="translate(%d %d)">`, glyph.Margin, glyph.Margin+y*glyph.CellHeight)
		column := 0
		for _, run := range row {
			writeRun(&out, column, run)
			column += run.Cells
		}
		out.WriteString("</g>\n")
	}
	out.WriteString("</svg>\n")
	return out.String()
}

func writeRun(out *strings.Builder, column int, run canvas.Run) {
	if run.Style.Reversed() {
		fmt.Fprintf(out, `<rect class="p%d" x="%d" width="%d" height="%d"/>`,
			run.Style, column*glyph.CellWidth, run.Cells*glyph.CellWidth, glyph.CellHeight)
	}
	if run.Cluster {
		writeText(out, column, run)
		return
	}
	for _, piece := range piecesOf(run.Text) {
		runes := []rune(piece.text)
		if shape, isShape := glyph.Of(runes[0]); isShape {
			writeShapes(out, column+piece.column, len(runes), shape, run.Style)
		} else {
			writeText(out, column+piece.column, canvas.Run{Text: piece.text, Style: run.Style, Cells: len(runes)})
		}
	}
}

// writeText holds the text to its cells, whatever the width of the reader's font.
func writeText(out *strings.Builder, column int, run canvas.Run) {
	fmt.Fprintf(out, `<text class="i%d" x="%d" y="%d" textLength="%d">%s</text>`,
		run.Style, column*glyph.CellWidth, glyph.Baseline, run.Cells*glyph.CellWidth, escaped(run.Text))
}

// writeShapes repeats a shape in one path, so that no seam shows between the cells.
func writeShapes(out *strings.Builder, column, count int, shape glyph.Shape, style theme.Style) {
	fmt.Fprintf(out, `<path class="i%d"`, style)
	if shape.Opacity < 1 {
		fmt.Fprintf(out, ` opacity="%g"`, shape.Opacity)
	}
	out.WriteString(` d="`)
	path := shape.Path()
	for i := range count {
		fmt.Fprintf(out, "M%d 0%s", (column+i)*glyph.CellWidth, path)
	}
	out.WriteString(`"/>`)
}

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder never fails
	return out.String()
}
