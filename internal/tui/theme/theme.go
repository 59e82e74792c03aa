// Package theme names each [Style] of the interface by what it means, and a [Palette] gives the styles their
// escape sequences. Every widget draws with styles, and only package canvas applies the palette.
//
// Colour only repeats what a word or a glyph says. Plain text keeps the terminal's own colour and background.
package theme

// A Style says what a piece of text means, and so how it is coloured.
type Style uint8

// The styles. Useful and UsefulAlt alternate along a lane, so that one call can be told from the next.
const (
	Plain Style = iota
	Strong
	Dim
	Faint
	Brand
	Key
	Selected
	Useful
	UsefulAlt
	Orphan
	Alert
	Fallback
	Queue
	Problem
	Good
	// Failure is a Problem that must be seen among many other marks.
	Failure
	styles
)

// ChangeMark is the glyph that shows on a time axis where a setting was changed.
const ChangeMark = "◆"

// ChapterMark is the glyph that shows on a time axis where a caption begins, and before the caption's text.
const ChapterMark = "¶"
