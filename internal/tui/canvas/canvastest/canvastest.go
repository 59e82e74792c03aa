// Package canvastest lets the tests of a widget see what the widget draws.
package canvastest

import (
	"strings"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// Lines calls draw with a blank area, and returns the area's rows as plain text without trailing spaces.
func Lines(width, height int, draw func(canvas.Area)) []string {
	var c canvas.Canvas
	draw(c.Clear(width, height))
	lines := strings.Split(c.Render(new(theme.Palette), false), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines
}
