package page

import (
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/export/glyph"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/text"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A reel is what the player plays. player.js declares the same types.
type reel struct {
	Cell cell `json:"cell"`
	// Papered lists the styles that have a background of their own.
	Papered []int            `json:"papered"`
	Shapes  map[string]shape `json:"shapes"`

	Shots  []shot  `json:"shots"`
	Poster int     `json:"poster"`
	View   int     `json:"view"`
	Speed  float64 `json:"speed"`
	Tracks []track `json:"tracks"`
}

type cell struct {
	Width    int `json:"width"`
	Height   int `json:"height"`
	Baseline int `json:"baseline"`
	Margin   int `json:"margin"`
}

type shape struct {
	Path    string  `json:"path"`
	Opacity float32 `json:"opacity"`
}

type shot struct {
	Seconds float64 `json:"seconds"`
	Stamp   string  `json:"stamp"`
	// Troubled is true if there is trouble before the next shot.
	Troubled bool `json:"troubled"`
}

type track struct {
	Columns int `json:"columns"`
	// Rows are by view, then by line, then by shot, and are nil where the line has not changed. In that order
	// each row comes straight after the row that is most like it, so the reel compresses well.
	Rows [][][]row `json:"rows"`
}

// A row has a list for each run: its style, its text and, for a cluster, its cells.
type row [][]any

// packReel returns the reel as JSON, compressed, in the base64 of URLs, which a page need not escape.
func packReel(ctx context.Context, f *film.Film, onProgress func(share float64)) (string, error) {
	r := reel{
		Cell:   cell{glyph.CellWidth, glyph.CellHeight, glyph.Baseline, glyph.Margin},
		Shapes: map[string]shape{},
		Shots:  shotsOf(f),
		Poster: f.Poster,
		View:   f.View,
		Speed:  f.Speed,
	}
	for style := range len(theme.Looks{}) {
		if theme.Style(style).Reversed() {
			r.Papered = append(r.Papered, style)
		}
	}
	for i, views := range f.Tracks {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		next := track{Columns: views[0][0].Width}
		for _, frames := range views {
			next.Rows = append(next.Rows, r.linesOf(frames))
		}
		r.Tracks = append(r.Tracks, next)
		onProgress(float64(i+1) / float64(len(f.Tracks)+1))
	}
	var packed strings.Builder
	encoder := base64.NewEncoder(base64.URLEncoding, &packed)
	compressor := gzip.NewWriter(encoder)
	err := cmp.Or(json.NewEncoder(compressor).Encode(r), compressor.Close(), encoder.Close())
	return packed.String(), err
}

func shotsOf(f *film.Film) []shot {
	shots := make([]shot, len(f.Instants))
	for i, at := range f.Instants {
		next := f.Instants[min(i+1, len(f.Instants)-1)]
		shots[i] = shot{at.Seconds(), text.Stamp(at), f.Incidents.Troubled(at, max(next, at+time.Nanosecond))}
	}
	return shots
}

// linesOf returns the rows of a view's frames by line and then by shot, and adds their shapes to the reel.
func (r *reel) linesOf(frames []canvas.Frame) [][]row {
	lines := make([][]row, len(frames[0].Rows))
	for y := range lines {
		lines[y] = make([]row, len(frames))
		for i, frame := range frames {
			if i == 0 || !slices.Equal(frame.Rows[y], frames[i-1].Rows[y]) {
				lines[y][i] = r.rowOf(frame.Rows[y])
			}
		}
	}
	return lines
}

func (r *reel) rowOf(runs canvas.Row) row {
	packed := make(row, len(runs))
	for i, run := range runs {
		packed[i] = []any{run.Style, run.Text}
		if run.Cluster {
			packed[i] = append(packed[i], run.Cells)
		}
		for _, character := range run.Text {
			if _, known := r.Shapes[string(character)]; known {
				continue
			}
			if outline, isShape := glyph.Of(character); isShape {
				r.Shapes[string(character)] = shape{outline.Path(), outline.Opacity}
			}
		}
	}
	return packed
}
