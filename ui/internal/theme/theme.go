// Package theme names the screen's styles by what they mean.
//
// Colour only repeats what a word or a glyph says. Plain text keeps the terminal's
// own colour, and the rest are mid tones, which read on dark and on light.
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

// Every colour has a hand-picked index, because converting turns some reds black.
func colour(hex, ansi256, ansi string) lipgloss.Style {
	return lipgloss.NewStyle().Foreground(lipgloss.CompleteColor{TrueColor: hex, ANSI256: ansi256, ANSI: ansi})
}

func looks() [styles]lipgloss.Style {
	blue, orange := colour("#4d9df0", "75", "12"), colour("#f08c2e", "208", "3")
	return [styles]lipgloss.Style{
		Plain:     lipgloss.NewStyle(),
		Strong:    lipgloss.NewStyle().Bold(true),
		Dim:       colour("#8a919e", "245", "8"),
		Faint:     colour("#565d6b", "240", "8"),
		Brand:     blue.Bold(true).Reverse(true),
		Key:       blue.Bold(true),
		Selected:  lipgloss.NewStyle().Reverse(true),
		Useful:    blue,
		UsefulAlt: colour("#3579c4", "32", "4"),
		Orphan:    orange,
		Alert:     orange.Bold(true),
		Fallback:  colour("#b587f5", "141", "13"),
		Queue:     colour("#d1ad2b", "178", "11"),
		Problem:   colour("#f2597f", "204", "9").Bold(true),
		Good:      colour("#2fb8a6", "37", "6"),
	}
}

// A Palette holds the escape sequences around each style. Rendering through
// lipgloss for every run of cells would take longer than all the rest of a frame.
type Palette [styles]struct{ Begin, End string }

// NewPalette returns the palette for this terminal's colours.
func NewPalette() *Palette {
	var p Palette
	for style, look := range looks() {
		p[style].Begin, p[style].End, _ = strings.Cut(look.Render("|"), "|")
	}
	return &p
}
