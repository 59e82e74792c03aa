package raster

import (
	"image"
	"image/color"
	"slices"
	"unicode/utf8"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"github.com/pooltop/pooltop/internal/export/glyph"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A cell is what one cell of a frame shows.
type cell struct {
	character rune
	style     theme.Style
}

var blank = cell{character: ' '}

// cellsOf returns a frame's cells, row by row. A cluster shows only its first rune.
func cellsOf(frame canvas.Frame) []cell {
	cells := slices.Repeat([]cell{blank}, frame.Width*len(frame.Rows))
	for y, row := range frame.Rows {
		rest := cells[y*frame.Width:]
		for _, run := range row {
			characters := []rune(run.Text)
			if run.Cluster {
				first, _ := utf8.DecodeRuneInString(run.Text)
				characters = append([]rune{first}, slices.Repeat([]rune{' '}, run.Cells-1)...)
			}
			for x, character := range characters {
				if character != ' ' || run.Style.Reversed() { // any other space is blank, so that it is no change
					rest[x] = cell{character, run.Style}
				}
			}
			rest = rest[run.Cells:]
		}
	}
	return cells
}

// A painter draws cells into paletted pictures. It draws each different cell once, as a tile.
type painter struct {
	scale         int
	looks         *theme.Looks
	regular, bold font.Face
	palette       color.Palette
	// ramps has, for each style, the indexes of its colours from paper to ink.
	ramps [len(theme.Looks{})][]uint8
	tiles map[cell][]uint8
}

// newPainter returns a painter whose pixels are a scale-th of package glyph's. An edge has one of a
// number of shades, which must be at most 15 so that the palette has room for all the styles.
func newPainter(light bool, scale, shades int) (*painter, error) {
	p := &painter{scale: scale, looks: theme.NewLooks(light), tiles: map[cell][]uint8{}}
	var err error
	if p.regular, err = newFace(gomono.TTF, scale); err != nil {
		return nil, err
	}
	if p.bold, err = newFace(gomonobold.TTF, scale); err != nil {
		return nil, err
	}
	for style, look := range p.looks { // the first colour is the paper of theme.Plain
		for shade := range shades {
			colour := blend(look.Paper, look.Ink, float64(shade)/float64(shades-1))
			if !slices.Contains(p.palette, colour) {
				p.palette = append(p.palette, colour)
			}
			p.ramps[style] = append(p.ramps[style], uint8(slices.Index(p.palette, colour)))
		}
	}
	return p, nil
}

func newFace(ttf []byte, scale int) (font.Face, error) {
	const pointsPerInch = 72 // so that a point is a pixel
	parsed, err := opentype.Parse(ttf)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(glyph.FontSize * scale), DPI: pointsPerInch})
}

func blend(from, to color.RGBA, share float64) color.Color {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + share*(float64(b)-float64(a)) + 0.5) }
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 0xff}
}

// picture returns a whole frame, with its margin.
func (p *painter) picture(frame canvas.Frame) *image.Paletted {
	cells := cellsOf(frame)
	margin := image.Pt(glyph.Margin, glyph.Margin).Mul(p.scale)
	corner := p.place(len(cells)-1, frame.Width).Max.Add(margin)
	picture := image.NewPaletted(image.Rectangle{Max: corner}, p.palette)
	for i, c := range cells {
		p.paint(picture, p.place(i, frame.Width), c)
	}
	return picture
}

// place returns the pixels of the cell that has an index in a frame of that width.
func (p *painter) place(index, width int) image.Rectangle {
	corner := image.Pt(glyph.Margin+index%width*glyph.CellWidth, glyph.Margin+index/width*glyph.CellHeight)
	return image.Rectangle{
		Min: corner.Mul(p.scale),
		Max: corner.Add(image.Pt(glyph.CellWidth, glyph.CellHeight)).Mul(p.scale),
	}
}

func (p *painter) paint(picture *image.Paletted, place image.Rectangle, c cell) {
	tile, width := p.tile(c), place.Dx()
	for y := range place.Dy() {
		copy(picture.Pix[picture.PixOffset(place.Min.X, place.Min.Y+y):], tile[y*width:(y+1)*width])
	}
}

func (p *painter) tile(c cell) []uint8 {
	if tile, drawn := p.tiles[c]; drawn {
		return tile
	}
	tile := p.coverage(c).Pix
	ramp := p.ramps[c.style]
	for i, covered := range tile {
		tile[i] = ramp[(int(covered)*(len(ramp)-1)+0x7f)/0xff]
	}
	p.tiles[c] = tile
	return tile
}

// coverage returns how much of each of a cell's pixels the ink covers.
func (p *painter) coverage(c cell) *image.Alpha {
	mask := image.NewAlpha(image.Rect(0, 0, glyph.CellWidth*p.scale, glyph.CellHeight*p.scale))
	shape, isShape := glyph.Of(c.character)
	if !isShape {
		pen := font.Drawer{Dst: mask, Src: image.Opaque, Face: p.regular, Dot: fixed.P(0, glyph.Baseline*p.scale)}
		if p.looks[c.style].Bold {
			pen.Face = p.bold
		}
		pen.DrawString(string(c.character))
		return mask
	}
	scale := float32(p.scale)
	outline := vector.NewRasterizer(mask.Rect.Dx(), mask.Rect.Dy())
	for _, polygon := range shape.Polygons {
		outline.MoveTo(polygon[0].X*scale, polygon[0].Y*scale)
		for _, point := range polygon[1:] {
			outline.LineTo(point.X*scale, point.Y*scale)
		}
		outline.ClosePath()
	}
	outline.Draw(mask, mask.Rect, image.NewUniform(color.Alpha{A: uint8(0xff * shape.Opacity)}), image.Point{})
	return mask
}
