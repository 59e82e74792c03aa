package canvas_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
)

func TestAPaneKeepsItsCornersWhateverIsWrittenOnIt(t *testing.T) {
	long := canvas.Span{Text: strings.Repeat("x", 40)}
	got := canvastest.Lines(14, 3, func(area canvas.Area) {
		pane := area.Pane("Pools", false)
		pane.Note(long)
		pane.Print(0, long)
		pane.Footer(long)
	})
	want := []string{"╭ Pools  xx…─╮", "│xxxxxxxxxxx…│", "╰ xxxxxxxxxx…╯"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
