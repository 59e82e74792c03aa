// Package raster writes frames as pixels: a still with [EncodePNG], and a film with [EncodeGIF].
// Letters are in Go Mono, and the other characters are package glyph's. The caller is package export.
package raster

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"math"
	"slices"
	"time"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/export/glyph"
)

const (
	// A PNG has twice the pixels each way, so that it is sharp on a dense display too.
	pngScale, pngShades = 2, 15
	// A GIF has few shades, because each shade makes it larger.
	gifScale, gifShades = 1, 5

	restLasts      = 2 * time.Second
	lastFrameStays = 3 * time.Second
)

// EncodePNG writes the film's still.
func EncodePNG(w io.Writer, f *film.Film) error {
	p, err := newPainter(f.Light.Value, pngScale, pngShades)
	if err != nil {
		return err
	}
	return png.Encode(w, p.picture(f.Still()))
}

// EncodeGIF writes the film as an animation that loops. It calls onProgress with the share of the work that is done.
func EncodeGIF(ctx context.Context, w io.Writer, f *film.Film, onProgress func(share float64)) error {
	p, err := newPainter(f.Light.Value, gifScale, gifShades)
	if err != nil {
		return err
	}
	p.palette = append(p.palette, color.Transparent)
	frames := f.Frames()
	picture := p.picture(frames[0])
	animation := gifStream{screen: image.Config{
		ColorModel: p.palette,
		Width:      picture.Rect.Dx(),
		Height:     picture.Rect.Dy(),
	}}
	shown := cellsOf(frames[0])
	for i, frame := range frames {
		if err := ctx.Err(); err != nil {
			return err
		}
		if i > 0 {
			next := cellsOf(frame)
			picture = p.changes(shown, next, frame.Width)
			shown = next
		}
		if err := animation.add(picture, delayAfter(f, i)); err != nil {
			return err
		}
		onProgress(float64(i+1) / float64(len(frames)))
	}
	_, err = w.Write(animation.finish())
	return err
}

// Undrawn returns the characters of a film that show as boxes, because the font lacks them.
func Undrawn(f *film.Film) []rune {
	face, err := newFace(gomono.TTF, 1)
	if err != nil {
		return nil // encoding the film gives the error
	}
	var undrawn []rune
	seen := map[rune]bool{}
	for _, frame := range f.Frames() {
		for _, c := range cellsOf(frame) {
			if seen[c.character] {
				continue
			}
			seen[c.character] = true
			_, isShape := glyph.Of(c.character)
			if _, inFont := face.GlyphAdvance(c.character); !isShape && !inFont {
				undrawn = append(undrawn, c.character)
			}
		}
	}
	return undrawn
}

// changes returns the least picture that turns some cells into the next cells. Where it leaves a cell alone it is
// transparent, which takes the fewest bytes.
func (p *painter) changes(shown, next []cell, width int) *image.Paletted {
	var bounds image.Rectangle
	for i := range next {
		if next[i] != shown[i] {
			bounds = bounds.Union(p.place(i, width))
		}
	}
	if bounds.Empty() {
		bounds = image.Rect(0, 0, 1, 1)
	}
	picture := image.NewPaletted(bounds, p.palette)
	picture.Pix = bytes.Repeat([]byte{byte(len(p.palette) - 1)}, len(picture.Pix))
	for i := range next {
		if next[i] != shown[i] {
			p.paint(picture, p.place(i, width), next[i])
		}
	}
	return picture
}

// delayAfter returns for how many hundredths of a second a frame stays.
func delayAfter(f *film.Film, frame int) int {
	const hundredth = 10 * time.Millisecond
	const shortest = 2 // browsers take anything less for a tenth of a second
	if frame == len(f.Instants)-1 {
		return int(lastFrameStays / hundredth)
	}
	delay := f.PlayedAt(f.Instants[frame+1])/hundredth - f.PlayedAt(f.Instants[frame])/hundredth
	if slices.Contains(f.Rests, f.Instants[frame]) {
		delay = max(delay, restLasts/hundredth)
	}
	return int(min(max(delay, shortest), math.MaxUint16))
}

// A gifStream builds an animation frame by frame. gif.EncodeAll alone would need every frame in memory at once, and
// could not be stopped. So each frame is encoded as a GIF of its own, whose blocks are added to the first frame's.
type gifStream struct {
	screen image.Config
	data   []byte
}

// These are from the GIF89a specification, and from Netscape's extension of it.
const (
	screenDescriptorEnd = 13
	screenFlagsOffset   = 10
	trailer             = ";"
	loopForever         = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
)

func (s *gifStream) add(picture *image.Paletted, delay int) error {
	var single bytes.Buffer
	err := gif.EncodeAll(&single, &gif.GIF{
		Image:    []*image.Paletted{picture},
		Delay:    []int{delay},
		Disposal: []byte{gif.DisposalNone},
		Config:   s.screen,
	})
	if err != nil {
		return err
	}
	encoded := single.Bytes()
	colours := 2 << (encoded[screenFlagsOffset] & 0b111)
	blocksStart := screenDescriptorEnd + 3*colours
	if s.data == nil {
		s.data = append(bytes.Clone(encoded[:blocksStart]), loopForever...)
	}
	s.data = append(s.data, encoded[blocksStart:len(encoded)-len(trailer)]...)
	return nil
}

func (s *gifStream) finish() []byte { return append(s.data, trailer...) }
