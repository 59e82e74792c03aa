package glyph_test

import (
	"testing"

	"github.com/pooltop/pooltop/internal/export/glyph"
)

func TestEveryShapeStaysInItsCell(t *testing.T) {
	const slack = 0.001
	for r := range rune(0x3000) {
		shape, _ := glyph.Of(r)
		for _, polygon := range shape.Polygons {
			for _, p := range polygon {
				if p.X < -slack || p.Y < -slack || p.X > glyph.CellWidth+slack || p.Y > glyph.CellHeight+slack {
					t.Fatalf("%c has the point %v", r, p)
				}
			}
		}
	}
}

func TestAPathIsRelativeToItsCell(t *testing.T) {
	for character, want := range map[rune]string{
		'▄': "m0 9h9v9h-9z",
		'⡈': "m6 1h2v2h-2zm-5 14h2v2h-2z", // dots 4 and 7: top right, and bottom left
		'▼': "m0 5h9l-4.5 9z",
	} {
		if shape, _ := glyph.Of(character); shape.Path() != want {
			t.Errorf("%c is %s, want %s", character, shape.Path(), want)
		}
	}
}
