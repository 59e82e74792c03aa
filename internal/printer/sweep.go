package printer

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/study"
)

const overMark = "!"

// Sweep returns a table with a chart of the first figure or, for two settings, a heat map of each.
func Sweep(s *study.Sweep) string {
	parts := []string{wrapped("", fmt.Sprintf("%s: the mean of %d seeds, ± its 95%% interval.", s.Scenario, s.Seeds))}
	if len(s.Vary) == 1 {
		parts = append(parts, sweepTable(s))
	} else {
		for _, path := range s.Show {
			parts = append(parts, heatMap(s, path))
		}
	}
	if i := slices.IndexFunc(s.Points, func(p study.Point) bool { return p.Error != "" }); i >= 0 {
		parts = append(parts, wrapped("", "x marks a variant that could not run. The first: "+s.Points[i].Error))
	}
	return paragraphs(append(parts, tips(s), stoppedEarly(s.Complete)))
}

// heading puts the end of a path on the second of two lines.
func heading(path string) (above, below string) {
	last := strings.LastIndex(path, ".") + 1
	return path[:last], path[last:]
}

func sweepTable(s *study.Sweep) string {
	const barWidth = 16
	rows := make([][]string, 2)
	for i, path := range append([]string{string(s.Vary[0].Path)}, s.Show...) {
		above, below := heading(path)
		if rows[0], rows[1] = append(rows[0], above), append(rows[1], below); i <= 1 {
			rows[0], rows[1] = append(rows[0], ""), append(rows[1], "")
		}
	}
	_, high := s.Range(s.Show[0])
	for i, p := range s.Points {
		row := []string{s.Vary[0].Values[i], markOf(p)}
		for j, path := range s.Show {
			if row = append(row, strings.Join(estimate(path, p.Figures[path]), " ")); j == 0 {
				row = append(row, bar(p.Figures[path].Value.Mean, high, barWidth))
			}
		}
		rows = append(rows, row)
	}
	return Columns(rows, "rlrlr")
}

func markOf(p study.Point) string {
	switch {
	case p.Error != "":
		return "x"
	case p.Over != "":
		return overMark
	default:
		return " "
	}
}

func bar(value, full float64, width int) string {
	if value <= 0 {
		return ""
	}
	eighths := int(math.Ceil(value / full * float64(8*width)))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

var shades = []string{"·", "░", "▒", "▓", "█"}

// heatMap has a row for each value of the setting that has more. If even the other has
// too many for their numbers to fit, it has only the shades.
func heatMap(s *study.Sweep, path string) string {
	const mostNumbered = 8
	down, across, rowStride, columnStride := s.Vary[0], s.Vary[1], len(s.Vary[1].Values), 1
	if len(across.Values) > len(down.Values) {
		down, across, rowStride, columnStride = across, down, columnStride, rowStride
	}
	low, high := s.Range(path)
	numbered, margin := len(across.Values) <= mostNumbered, 0.0
	rows := [][]string{append([]string{""}, across.Values...)}
	if !numbered {
		rows = [][]string{{"", across.Values[0] + " to " + across.Values[len(across.Values)-1]}}
	}
	for y, value := range down.Values {
		cells := make([]string, len(across.Values))
		for x := range cells {
			p := s.Points[y*rowStride+x*columnStride]
			e, shade := p.Figures[path], " "
			if margin = max(margin, e.Value.Margin()); e.Known {
				shade = shades[int(math.Ceil((e.Value.Mean-low)/cmp.Or(high-low, 1)*float64(len(shades)-1)))]
			}
			if cells[x] = shade + markOf(p); numbered {
				cells[x] = shade + shade + markOf(p) + estimate(path, e)[0]
			}
		}
		if !numbered {
			cells = []string{strings.Join(cells, "")}
		}
		rows = append(rows, append([]string{value}, cells...))
	}
	title := fmt.Sprintf("%s, with %s down and %s across", path, down.Path, across.Path)
	if low > high {
		return wrapped("", title+": no run has this figure.")
	}
	return fmt.Sprintf("%s\n%s\n%s from %s to %s, each within ±%s", wrapped("", title), Columns(rows, "rl"),
		strings.Join(shades, ""), figure(path, low), figure(path, high), figure(path, margin))
}

func tips(s *study.Sweep) string {
	const mostTold = 8
	if !slices.ContainsFunc(s.Points, func(p study.Point) bool { return p.Over != "" }) {
		return "It does not tip over here: no variant does much worse than the best."
	}
	told := []string{overMark + " marks where it falls behind its work, or does much worse than at its best."}
	for _, tip := range s.Tips[:min(len(s.Tips), mostTold)] {
		path, with := s.Vary[0].Path, ""
		if len(s.Vary) > 1 {
			with = fmt.Sprintf(", with %s=%v", s.Vary[1].Path, tip.Over[s.Vary[1].Path])
		}
		told = append(told, wrapped("", fmt.Sprintf("It copes at %s=%v and tips over at %v%s: %s.", path, tip.Copes[path], tip.Over[path], with, tip.Why)))
	}
	return strings.Join(told, "\n")
}

// SweepCSV returns a row for each variant, with three columns for each figure.
func SweepCSV(s *study.Sweep) string {
	var header []string
	for _, axis := range s.Vary {
		header = append(header, inert(string(axis.Path)))
	}
	for _, path := range s.Show {
		header = append(header, inert(path), inert(path+".low"), inert(path+".high"))
	}
	rows := [][]string{append(header, "over", "error")}
	for _, p := range s.Points {
		var row []string
		for _, axis := range s.Vary {
			row = append(row, inert(fmt.Sprint(p.Set[axis.Path])))
		}
		for _, path := range s.Show {
			e := p.Figures[path]
			for _, n := range []float64{e.Value.Mean, e.Value.Low, e.Value.High} {
				if row = append(row, ""); e.Known {
					row[len(row)-1] = strconv.FormatFloat(n, 'g', 8, 64)
				}
			}
		}
		rows = append(rows, append(row, p.Over, inert(p.Error)))
	}
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(rows) // a Builder cannot fail
	return text.String()
}

// inert keeps a spreadsheet from taking text for a formula.
func inert(text string) string {
	if strings.IndexAny(text, "=+-@") == 0 {
		text = "'" + text
	}
	return watch.Printable(text)
}
