package svg_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/export/glyph"
	"github.com/pooltop/pooltop/internal/export/svg"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

type picture struct {
	Title string `xml:"title"`
	Texts []struct {
		X      int    `xml:"x,attr"`
		Length int    `xml:"textLength,attr"`
		Text   string `xml:",chardata"`
	} `xml:"g>text"`
	Paths []struct{} `xml:"g>path"`
}

func pictureOf(t *testing.T, line, title string) (p picture) {
	t.Helper()
	var c canvas.Canvas
	c.Clear(40, 1).Print(0, canvas.Styled(theme.Plain, line))
	if err := xml.Unmarshal([]byte(svg.Picture(c.Frame(), title)), &p); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestTextKeepsItsCellsAndARowOfShapesIsOnePath(t *testing.T) {
	for line, want := range map[string]string{
		"":          "0 paths",
		"a b  c":    "a b in 0+3, c in 5+1, 0 paths",
		"a▇▇▇b──":   "a in 0+1, b in 4+1, 2 paths",
		"注x":        "注 in 0+2, x in 2+1, 0 paths",
		"</text>&c": "</text>&c in 0+9, 0 paths",
	} {
		p := pictureOf(t, line, "")
		var got strings.Builder
		for _, text := range p.Texts {
			fmt.Fprintf(&got, "%s in %d+%d, ", text.Text, text.X/glyph.CellWidth, text.Length/glyph.CellWidth)
		}
		if fmt.Fprint(&got, len(p.Paths), " paths"); got.String() != want {
			t.Errorf("%q: got %q, want %q", line, &got, want)
		}
	}
}

func TestATitleStaysText(t *testing.T) {
	if got, want := pictureOf(t, "", "</title>&\x1b").Title, `</title>&\x1b`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
