// Package theme names the screen's styles by what they mean.
//
// Colour only repeats what a word or a glyph says. Plain text keeps the terminal's
// own colour and background.
package theme

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
)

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

// A shade has a hand-picked index for each depth of colour, because converting turns
// some reds black.
type shade = lipgloss.CompleteColor

func tone(hex, ansi256, ansi string) shade {
	return shade{TrueColor: hex, ANSI256: ansi256, ANSI: ansi}
}

var (
	onDark = [styles]shade{
		Dim: tone("#8a919e", "245", "8"), Faint: tone("#565d6b", "240", "8"),
		Useful: tone("#4d9df0", "75", "12"), UsefulAlt: tone("#3579c4", "32", "4"), Orphan: tone("#f08c2e", "208", "3"),
		Fallback: tone("#b587f5", "141", "13"), Queue: tone("#d1ad2b", "178", "11"),
		Problem: tone("#f2597f", "204", "9"), Good: tone("#2fb8a6", "37", "6"),
	}
	onLight = [styles]shade{
		Dim: tone("#596170", "241", "8"), Faint: tone("#a3aab7", "248", "8"),
		Useful: tone("#1565c0", "26", "4"), UsefulAlt: tone("#4a8bd6", "68", "12"), Orphan: tone("#c25400", "166", "3"),
		Fallback: tone("#7b3fc9", "92", "5"), Queue: tone("#8a6d00", "94", "3"),
		Problem: tone("#c81e4e", "161", "1"), Good: tone("#00796b", "30", "6"),
	}
)

func looks(shades *[styles]shade) (all [styles]lipgloss.Style) {
	for style, colour := range shades {
		if all[style] = lipgloss.NewStyle(); colour != (shade{}) {
			all[style] = all[style].Foreground(colour)
		}
	}
	all[Strong], all[Selected] = all[Plain].Bold(true), all[Plain].Reverse(true)
	all[Key], all[Alert], all[Problem] = all[Useful].Bold(true), all[Orphan].Bold(true), all[Problem].Bold(true)
	all[Brand] = all[Key].Reverse(true)
	return all
}

// A Palette holds the escape sequences around each style. Rendering through
// lipgloss for every run of cells would take longer than all the rest of a frame.
type Palette [styles]struct{ Begin, End string }

// NewPalette returns the palette for this terminal's colours, and a dark or light background.
func NewPalette(light bool) *Palette {
	var p Palette
	shades := &onDark
	if light {
		shades = &onLight
	}
	for style, look := range looks(shades) {
		p[style].Begin, p[style].End, _ = strings.Cut(look.Render("|"), "|")
	}
	return &p
}
