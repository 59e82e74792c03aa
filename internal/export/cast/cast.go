// Package cast writes a film in asciicast v2, which asciinema plays. Package export calls [Encode].
package cast

import (
	"io"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/escape"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// lastFrameStays is how long a player shows the end before it stops or loops.
const lastFrameStays = 2 * time.Second

type header struct {
	Version int         `json:"version"`
	Width   int         `json:"width"`
	Height  int         `json:"height"`
	Title   string      `json:"title"`
	Theme   playerTheme `json:"theme"`
}

type playerTheme struct {
	Foreground string `json:"fg"`
	Background string `json:"bg"`
	// Palette is required, though the frames name their colours outright.
	Palette string `json:"palette"`
}

// The codes of events.
const (
	output = "o"
	marker = "m"
)

// Encode writes the rows that change from frame to frame, and a marker for each caption.
func Encode(w io.Writer, f *film.Film) error {
	frames := f.Frames()
	height := len(frames[0].Rows)
	lines := []any{header{
		Version: 2,
		Width:   frames[0].Width,
		Height:  height,
		Title:   watch.Printable("pooltop: " + f.Name),
		Theme:   themeOf(theme.NewLooks(f.Light.Value)),
	}}
	add := func(played time.Duration, code, data string) {
		lines = append(lines, []any{float64(played.Milliseconds()) / 1000, code, data})
	}
	add(0, output, ansi.HideCursor+ansi.EraseEntireScreen)
	palette := theme.NewPalette(f.Light.Value, []string{"TERM=xterm-256color", "COLORTERM=truecolor"})
	captions := slices.DeleteFunc(slices.Clone(f.Moments), func(m film.Moment) bool {
		return m.Kind != film.Caption || m.At < f.Instants[0]
	})
	shown := make([]canvas.Row, height)
	for i, frame := range frames {
		played := f.PlayedAt(f.Instants[i])
		if changes := redraw(shown, frame.Rows, palette); changes != "" {
			add(played, output, changes)
		}
		shown = frame.Rows
		for ; len(captions) > 0 && captions[0].At <= f.Instants[i]; captions = captions[1:] {
			add(played, marker, watch.Printable(captions[0].Text))
		}
	}
	end := f.PlayedAt(f.Instants[len(frames)-1]) + lastFrameStays
	add(end, output, ansi.CursorPosition(1, height)+ansi.ShowCursor)

	encoder := escape.NewJSONEncoder(w)
	for _, line := range lines {
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return nil
}

// redraw returns what turns a terminal's rows into the next rows.
func redraw(shown, next []canvas.Row, palette *theme.Palette) string {
	var changes strings.Builder
	for y, row := range next {
		if slices.Equal(row, shown[y]) {
			continue
		}
		kept, column := 0, 0
		for ; kept < min(len(row), len(shown[y])) && row[kept] == shown[y][kept]; kept++ {
			column += row[kept].Cells
		}
		changes.WriteString(ansi.CursorPosition(column+1, y+1) + ansi.EraseLineRight + row[kept:].Render(palette))
	}
	return changes.String()
}

func themeOf(looks *theme.Looks) playerTheme {
	// These stand for black, red, green, yellow, blue, magenta, cyan and white.
	styles := []theme.Style{
		theme.Faint, theme.Problem, theme.Good, theme.Queue, theme.Useful, theme.Fallback, theme.Good, theme.Plain,
	}
	colours := make([]string, len(styles))
	for i, style := range styles {
		colours[i] = theme.Hex(looks[style].Ink)
	}
	plain := looks[theme.Plain]
	return playerTheme{theme.Hex(plain.Ink), theme.Hex(plain.Paper), strings.Join(colours, ":")}
}
