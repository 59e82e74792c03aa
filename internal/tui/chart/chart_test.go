package chart_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/chart"
)

func TestDraw(t *testing.T) {
	for name, test := range map[string]struct {
		columns [][]float64
		axis    chart.Axis
		want    []string
	}{
		"a solid top is drawn to an eighth, and an unknown column is blank": {
			columns: [][]float64{{0, 4}, {0, 3}, nil, {0, 0.1}},
			axis:    chart.Axis{Column: time.Second},
			want:    []string{"     4┤█▄", "      │██ ▁", "     0└0s──"},
		},
		"the smallest layer gets a whole cell": {
			columns: [][]float64{{0.01, 0.02}, nil, nil, nil},
			axis:    chart.Axis{Column: time.Second},
			want:    []string{"     4┤▁", "      │▒", "     0└0s──"},
		},
		"the scale grows to a round number": {
			columns: [][]float64{{0, 15}, nil, nil, nil},
			axis:    chart.Axis{Column: time.Second},
			want:    []string{"    20┤▄", "      │█", "     0└0s──"},
		},
		"only changes within the axis are marked": {
			columns: make([][]float64, 4),
			axis: chart.Axis{
				Start:   3 * time.Second,
				Column:  time.Second,
				Changes: []time.Duration{2500 * time.Millisecond, 5 * time.Second},
			},
			want: []string{"     4┤", "      │", "     0└──◆─"},
		},
	} {
		c := chart.Chart{
			Title:    "T",
			Layers:   []chart.Layer{{Name: "a", Glyph: "▒"}, {Glyph: chart.Solid}},
			MinScale: 4,
			Tops:     func(x int) []float64 { return test.columns[x] },
			Label:    func(value float64) string { return fmt.Sprint(value) },
		}
		got := canvastest.Lines(chart.Gutter+4, 4, func(a canvas.Area) { c.Draw(a, test.axis) })
		if want := append([]string{"T ▒ a"}, test.want...); !slices.Equal(got, want) {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, want)
		}
	}
}

func TestATallChartLabelsItsMiddleUnlessThatIsAHalf(t *testing.T) {
	for scale, want := range map[float64]string{8: "     4┤", 1: "      │"} {
		c := chart.Chart{
			MinScale: scale,
			Tops:     func(int) []float64 { return nil },
			Label:    func(value float64) string { return fmt.Sprint(value) },
		}
		lines := canvastest.Lines(10, 8, func(a canvas.Area) { c.Draw(a, chart.Axis{Column: time.Second}) })
		if lines[4] != want {
			t.Errorf("on a scale of %v the middle is %q, want %q", scale, lines[4], want)
		}
	}
}
