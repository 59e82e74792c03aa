package table_test

import (
	"slices"
	"testing"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/table"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

func row(texts ...string) (cells []table.Cell) {
	for _, text := range texts {
		cells = append(cells, table.Cell{canvas.Styled(theme.Plain, text)})
	}
	return cells
}

func TestColumnsAreDroppedByPriorityAndANameTakesTheSpareRoom(t *testing.T) {
	columns := []table.Column{
		{Title: "POOL", Name: true},
		{Title: "KIND", DropPriority: 2},
		{Title: "BUSY", Right: true},
		{Title: "IDLE", Right: true, DropPriority: 1},
	}
	rows := [][]table.Cell{row("orders-async-1", "jdk", "3", "5")}
	for width, want := range map[int]string{
		100: "orders-async-1  jdk      3     5",
		29:  "orders-async-1 jdk     3    5",
		26:  "…rs-async-1 jdk     3    5",
		25:  "orders-async-1    3    5",
		16:  "…rs-async-1    3",
	} {
		got := canvastest.Lines(width, 2, func(a canvas.Area) { table.Draw(a, columns, rows) })
		if got[1] != want {
			t.Errorf("at width %d: got %q, want %q", width, got[1], want)
		}
	}
}

func TestALastColumnCanFillTheRest(t *testing.T) {
	columns := []table.Column{{Title: "ID"}, {Title: "WHY", Fill: true}}
	rows := [][]table.Cell{row("1", "the host refused the token")}
	got := canvastest.Lines(20, 2, func(a canvas.Area) { table.Draw(a, columns, rows) })
	if want := []string{"ID WHY", "1  the host refused…"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
