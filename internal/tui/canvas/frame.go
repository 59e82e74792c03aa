package canvas

import (
	"strings"
	"unicode/utf8"

	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A Frame is a copy of what a canvas held, for encoders other than the terminal's. It never changes.
type Frame struct {
	Width int
	Rows  []Row
}

// A Row is the runs of one line from left to right, without trailing blanks.
type Row []Run

// A Run is adjacent cells in one style. Its text is printable.
type Run struct {
	Text  string
	Style theme.Style
	Cells int
	// Cluster is true if the run is one wide character, or one character of several runes.
	// Otherwise each rune takes one cell.
	Cluster bool
}

// Frame returns a copy of the canvas.
func (c *Canvas) Frame() Frame {
	frame := Frame{Width: c.width, Rows: make([]Row, c.height)}
	for y := range frame.Rows {
		frame.Rows[y] = runsOf(withoutTrailingBlanks(c.row(y)))
	}
	return frame
}

func runsOf(cells []cell) (row Row) {
	isSimple := func(x int) bool {
		isWide := x+1 < len(cells) && cells[x+1].glyph == ""
		return !isWide && utf8.RuneCountInString(cells[x].glyph) == 1
	}
	for start, end := 0, 0; start < len(cells); start = end {
		first := cells[start]
		belongs := func(x int) bool { return cells[x].glyph == "" }
		if isSimple(start) {
			matches := func(x int) bool { return x < len(cells) && cells[x].style == first.style && isSimple(x) }
			// A paragraph leaves the cell between two words blank, and its words are still one run.
			isGap := func(x int) bool { return cells[x] == blank && matches(x+1) && !first.style.Reversed() }
			belongs = func(x int) bool { return matches(x) || isGap(x) }
		}
		var text strings.Builder
		text.WriteString(first.glyph)
		for end = start + 1; end < len(cells) && belongs(end); end++ {
			text.WriteString(cells[end].glyph)
		}
		row = append(row, Run{Text: text.String(), Style: first.style, Cells: end - start, Cluster: !isSimple(start)})
	}
	return row
}

// Render returns the row as styled text. The zero palette gives plain text.
func (r Row) Render(palette *theme.Palette) string {
	var line strings.Builder
	for _, run := range r {
		line.WriteString(palette[run.Style].Begin)
		line.WriteString(run.Text)
		line.WriteString(palette[run.Style].End)
	}
	return line.String()
}

// Text returns the frame as lines of plain text, without trailing spaces.
func (f Frame) Text() string {
	var text strings.Builder
	for _, row := range f.Rows {
		text.WriteString(strings.TrimRight(row.Render(new(theme.Palette)), " "))
		text.WriteByte('\n')
	}
	return text.String()
}
