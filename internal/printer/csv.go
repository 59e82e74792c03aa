package printer

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/study"
)

// SweepCSV returns a row for each variant, with three columns for each figure.
func SweepCSV(s *study.Sweep) string {
	var header []string
	for _, axis := range s.Vary {
		header = append(header, csvSafe(string(axis.Path)))
	}
	for _, path := range s.Show {
		header = append(header, csvSafe(path), csvSafe(path+".low"), csvSafe(path+".high"))
	}
	rows := [][]string{append(header, "over", "error")}
	for _, p := range s.Points {
		var row []string
		for _, axis := range s.Vary {
			row = append(row, csvSafe(fmt.Sprint(p.Set[axis.Path])))
		}
		for _, path := range s.Show {
			row = append(row, csvCells(p.Figures[path])...)
		}
		rows = append(rows, append(row, p.Over, csvSafe(p.Error)))
	}
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(rows) // a Builder cannot fail
	return text.String()
}

// csvCells returns the mean and the ends of its interval, which are empty if the figure is unknown.
func csvCells(e study.Estimate) []string {
	if !e.Known {
		return []string{"", "", ""}
	}
	format := func(n float64) string { return strconv.FormatFloat(n, 'g', 8, 64) }
	return []string{format(e.Value.Mean), format(e.Value.Low), format(e.Value.High)}
}

// csvSafe keeps a spreadsheet from taking text for a formula.
func csvSafe(text string) string {
	if strings.IndexAny(text, "=+-@") == 0 {
		text = "'" + text
	}
	return watch.Printable(text)
}
