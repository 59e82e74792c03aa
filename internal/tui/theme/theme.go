// Package theme names the screen's styles by what they mean.
//
// Colour only repeats what a word or a glyph says. Plain text keeps the terminal's
// own colour and background.
package theme

// A Style is a meaning that has a look.
type Style uint8

// Useful and UsefulAlt take turns, so that one call can be told from the next.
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
	styles
)

// ChangeMark is on a time axis where a setting was changed.
const ChangeMark = "◆"
