// Package filmtest makes films for the tests of an encoder.
package filmtest

import (
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// Random returns a film with a frame each second. Each frame is the frame before it, with a few words written over it.
func Random(random *rand.Rand, length int) *film.Film {
	const width, height = 20, 5
	words := []string{"pool", "    ", "▇▇▂", "╭─╮", "⣶⠒", "漢字", "▦", "▓"}
	var c canvas.Canvas
	area := c.Clear(width, height)
	f := &film.Film{Speed: 1}
	var frames []canvas.Frame
	for second := range length {
		for range 3 {
			word := canvas.Styled(theme.Style(random.IntN(len(theme.Looks{}))), words[random.IntN(len(words))])
			area.Row(random.IntN(height)).Print(random.IntN(width), word)
		}
		area.Print(0, canvas.Styled(theme.Plain, strconv.Itoa(second)))
		frames = append(frames, c.Frame())
		f.Instants = append(f.Instants, time.Duration(second)*time.Second)
	}
	f.Tracks = []film.Track{{frames}}
	return f
}
