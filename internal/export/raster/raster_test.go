package raster

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/export/film/filmtest"
	"github.com/pooltop/pooltop/internal/export/glyph"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

func newTestPainter(t *testing.T, light bool, scale, shades int) *painter {
	t.Helper()
	p, err := newPainter(light, scale, shades)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestTheGIFsChangesAddUpToEachFrame(t *testing.T) {
	f := filmtest.Random(rand.New(rand.NewPCG(1, 2)), 40)
	f.Frames()[7] = f.Frames()[6] // a frame in which nothing changes
	f.Speed = 4
	var out bytes.Buffer
	if err := EncodeGIF(t.Context(), &out, f, func(float64) {}); err != nil {
		t.Fatal(err)
	}
	animation, err := gif.DecodeAll(&out)
	if err != nil {
		t.Fatal(err)
	}
	delays := append(slices.Repeat([]int{25}, 39), 300)
	if !slices.Equal(animation.Delay, delays) || animation.LoopCount != 0 {
		t.Fatalf("the delays are %v, and the loop count is %d", animation.Delay, animation.LoopCount)
	}
	p := newTestPainter(t, false, gifScale, gifShades)
	shown, want := image.NewRGBA(animation.Image[0].Rect), image.NewRGBA(animation.Image[0].Rect)
	for i, changes := range animation.Image {
		draw.Draw(shown, changes.Rect, changes, changes.Rect.Min, draw.Over)
		draw.Draw(want, want.Rect, p.picture(f.Frames()[i]), image.Point{}, draw.Src)
		if !bytes.Equal(shown.Pix, want.Pix) {
			t.Fatalf("frame %d differs", i)
		}
	}
}

func TestEveryStyleFitsInThePalette(t *testing.T) {
	for _, light := range []bool{false, true} {
		p := newTestPainter(t, light, pngScale, pngShades)
		if len(p.palette) > 255 || p.palette[0] != p.looks[theme.Plain].Paper {
			t.Errorf("there are %d colours, and the first is %v", len(p.palette), p.palette[0])
		}
	}
}

func TestLinesBlocksAndBrailleAreSharp(t *testing.T) {
	p := newTestPainter(t, false, gifScale, gifShades)
	for _, character := range "─━│┄┌└├┤┬▁▂▃▄▅▆▇█▉▊▋▌▍▎▏▞■▦⠁⠒⣶⣿" {
		pixels := p.coverage(cell{character: character}).Pix
		isBlurred := func(alpha uint8) bool { return alpha != 0 && alpha != 0xff }
		if !slices.Contains(pixels, 0xff) || slices.ContainsFunc(pixels, isBlurred) {
			t.Errorf("%c is %v", character, pixels)
		}
	}
}

func TestEveryCharacterOfTheInterfaceCanBeDrawn(t *testing.T) {
	p := newTestPainter(t, false, gifScale, gifShades)
	files := 0
	err := filepath.WalkDir("../../tui", func(path string, _ os.DirEntry, err error) error {
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		files++
		source, err := os.ReadFile(path)
		for _, character := range string(source) {
			if character <= '~' {
				continue
			}
			_, isShape := glyph.Of(character)
			if _, inFont := p.regular.GlyphAdvance(character); !isShape && !inFont {
				t.Errorf("%s has %c, which needs a shape in package glyph", path, character)
			}
		}
		return err
	})
	if err != nil || files == 0 {
		t.Fatalf("%v after %d files", err, files)
	}
}
