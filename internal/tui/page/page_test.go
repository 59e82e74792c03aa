package page_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/page"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

func TestTextWrapsUnderItsLabel(t *testing.T) {
	var p page.Page
	p.Begin(12)
	p.Text(canvas.Styled(theme.Dim, "Fix "), canvas.Styled(theme.Plain, "abc de fg"))
	got := canvastest.Lines(12, 2, p.Draw)
	if want := []string{" Fix abc de", "     fg"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestScrolling(t *testing.T) {
	for name, test := range map[string]struct {
		scroll func(*page.Page)
		want   []string
	}{
		"not at all":         {func(*page.Page) {}, []string{" a", " b  ↓3"}},
		"one line":           {func(p *page.Page) { p.Scroll(1) }, []string{" b", " c  ↓2"}},
		"past the end":       {func(p *page.Page) { p.Scroll(99) }, []string{" d", " e"}},
		"past the start":     {func(p *page.Page) { p.Scroll(-99) }, []string{" a", " b  ↓3"}},
		"to reveal a line":   {func(p *page.Page) { p.Reveal(3, 4, 2) }, []string{" c", " d  ↓1"}},
		"to reveal too much": {func(p *page.Page) { p.Reveal(1, 5, 2) }, []string{" b", " c  ↓2"}},
	} {
		var p page.Page
		p.Begin(6)
		for text := range strings.FieldsSeq("a b c d e") {
			p.Paragraph(theme.Plain, text)
		}
		test.scroll(&p)
		if got := canvastest.Lines(6, 2, p.Draw); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
