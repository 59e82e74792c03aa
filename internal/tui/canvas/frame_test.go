package canvas_test

import (
	"slices"
	"testing"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

func TestAFrameHasRunsOfOneStyleAndEachClusterAlone(t *testing.T) {
	var c canvas.Canvas
	area := c.Clear(20, 2)
	area.Print(1, canvas.Styled(theme.Plain, "a─"), canvas.Styled(theme.Key, "b漢e\u0301\x1b"))
	frame := c.Frame()
	area.Erase()
	want := canvas.Row{
		{Text: " a─", Cells: 3},
		{Text: "b", Style: theme.Key, Cells: 1},
		{Text: "漢", Style: theme.Key, Cells: 2, Cluster: true},
		{Text: "e\u0301", Style: theme.Key, Cells: 1, Cluster: true},
		{Text: `\x1b`, Style: theme.Key, Cells: 4},
	}
	if !slices.Equal(frame.Rows[0], want) || frame.Text() != " a─b漢e\u0301\\x1b\n\n" {
		t.Errorf("got %+v", frame)
	}
}
