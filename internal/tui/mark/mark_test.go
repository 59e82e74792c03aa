package mark_test

import (
	"testing"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/mark"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

func TestEveryMarkHasAnASCIIForm(t *testing.T) {
	var c canvas.Canvas
	area := c.Clear(int(mark.Changed)+1, 1)
	for m := range mark.Changed + 1 {
		m.Draw(area, int(m))
	}
	got := c.Render(new(theme.Palette), true)
	if len(got) != area.Width {
		t.Errorf("%q is not one ASCII character for each mark", got)
	}
}

func TestALegendWrapsWholeEntries(t *testing.T) {
	lines := mark.Legend(16, mark.Working.Means("works"), mark.Waiting.Means("waits"), mark.Idle.Means("idle"))
	if len(lines) != 2 || canvas.Width(lines[0]...) != 16 {
		t.Errorf("got %v", lines)
	}
}
