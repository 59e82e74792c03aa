package canvas_test

import (
	"testing"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

func plain(text string) canvas.Span { return canvas.Styled(theme.Plain, text) }

func TestDrawingStaysInItsArea(t *testing.T) {
	for name, test := range map[string]struct {
		draw func(canvas.Area)
		want string
	}{
		"text that fits exactly": {func(a canvas.Area) { a.Print(0, plain("abcdef")) }, "abcdef\n"},
		"text that is too long":  {func(a canvas.Area) { a.Print(0, plain("abcdefg")) }, "abcde…\n"},
		"right alignment":        {func(a canvas.Area) { a.PrintRight(plain("ab")) }, "    ab\n"},
		"the tail of a name":     {func(a canvas.Area) { a.PrintTail(plain("worker-12")) }, "…er-12\n"},
		"an inner area":          {func(a canvas.Area) { a.Sub(1, 1, 3, 9).Print(0, plain("abcd")) }, "\n ab…"},
		"a row below the area":   {func(a canvas.Area) { a.Row(2).Fill("x", theme.Plain) }, "\n"},
		"a cell beside the area": {func(a canvas.Area) { a.Inset(1).Set(4, "x", theme.Plain) }, "\n"},
		"the bottom row":         {func(a canvas.Area) { a.CutBottom(1).Print(0, plain("b")) }, "\nb"},
		"a rule":                 {func(a canvas.Area) { a.Rule("a") }, "─ a ──\n"},
		"wide glyphs":            {func(a canvas.Area) { a.Print(0, plain("注文注文")) }, "注文 …\n"},
		"wrapped words":          {func(a canvas.Area) { a.Paragraph(plain("ab cde fg")) }, "ab cde\nfg"},
		"too many words":         {func(a canvas.Area) { a.Paragraph(plain("abcd efg hijk")) }, "abcd\nefg…"},
		"half of a wide glyph": {func(a canvas.Area) {
			a.Print(0, plain("注文"))
			a.Set(1, "x", theme.Plain)
			a.Set(2, "y", theme.Plain)
			a.Set(4, "z", theme.Plain)
		}, " xy z\n"},
	} {
		var c canvas.Canvas
		test.draw(c.Clear(6, 2))
		if got := c.Render(new(theme.Palette), false); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestRenderStylesRunsAndReplacesOnlyItsOwnGlyphs(t *testing.T) {
	var palette theme.Palette
	palette[theme.Good].Begin, palette[theme.Good].End = "<", ">"
	var c canvas.Canvas
	c.Clear(20, 1).Print(0, plain("é"), canvas.Styled(theme.Good, "▇▒"), plain("\x1b"), canvas.Styled(theme.Good, "a"))
	if got, want := c.Render(&palette, true), `é<#!>\x1b<a>`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLocateGivesTheAreasOwnCoordinates(t *testing.T) {
	area := new(canvas.Canvas).Clear(9, 9).Sub(2, 3, 2, 2)
	if x, y, inside := area.Locate(3, 4); x != 1 || y != 1 || !inside {
		t.Errorf("got %d, %d, %v", x, y, inside)
	}
	for _, point := range [][2]int{{1, 3}, {4, 3}, {2, 2}, {2, 5}} {
		if _, _, inside := area.Locate(point[0], point[1]); inside {
			t.Errorf("%v is inside", point)
		}
	}
}

func TestScrollToMovesTheWindowAsLittleAsItCan(t *testing.T) {
	for _, test := range []struct{ selected, top, count, want int }{
		{selected: 4, top: 2, count: 10, want: 2},
		{selected: 5, top: 2, count: 10, want: 3},
		{selected: 1, top: 2, count: 10, want: 1},
		{selected: 4, top: 4, count: 5, want: 2},
		{selected: 1, top: 1, count: 2, want: 0},
	} {
		if got := canvas.ScrollTo(test.selected, test.top, 3, test.count); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}
