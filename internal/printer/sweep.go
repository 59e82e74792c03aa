package printer

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/study"
)

const overMark = "!"

// Sweep returns a table with a chart of the first figure or, for two settings, a heat map of each.
func Sweep(s *study.Sweep) string {
	parts := []string{wrap("", fmt.Sprintf("%s: the mean of %d seeds, ± its 95%% interval.", s.Scenario, s.Seeds))}
	if len(s.Vary) == 1 {
		parts = append(parts, sweepTable(s))
	} else {
		for _, path := range s.Show {
			parts = append(parts, heatMap(s, path))
		}
	}
	if i := slices.IndexFunc(s.Points, func(p study.Point) bool { return p.Error != "" }); i >= 0 {
		parts = append(parts, wrap("", "x marks a variant that could not run. The first: "+s.Points[i].Error))
	}
	return paragraphs(append(parts, tippingPoints(s), stoppedEarly(s.Complete)))
}

// splitPath puts the end of a path on the second of two lines.
func splitPath(path string) (above, below string) {
	last := strings.LastIndex(path, ".") + 1
	return path[:last], path[last:]
}

// sweepTable has a row for each value of the one setting, and a bar beside the first figure.
func sweepTable(s *study.Sweep) string {
	const barWidth = 16
	// The titles take two rows. The columns of the marks and of the bars have no title.
	titles := slices.Concat([]string{string(s.Vary[0].Path), "", s.Show[0], ""}, s.Show[1:])
	rows := make([][]string, 2)
	for _, title := range titles {
		above, below := splitPath(title)
		rows[0] = append(rows[0], above)
		rows[1] = append(rows[1], below)
	}
	_, high := s.Range(s.Show[0])
	for i, p := range s.Points {
		row := []string{s.Vary[0].Values[i], markOf(p)}
		for j, path := range s.Show {
			row = append(row, strings.Join(estimateCells(path, p.Figures[path]), " "))
			if j == 0 {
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

func tippingPoints(s *study.Sweep) string {
	const maxTips = 8
	if !slices.ContainsFunc(s.Points, func(p study.Point) bool { return p.Over != "" }) {
		return "It does not tip over here: no variant does much worse than the best."
	}
	out := []string{overMark + " marks where it falls behind its work, or does much worse than at its best."}
	for _, tip := range s.Tips[:min(len(s.Tips), maxTips)] {
		path := s.Vary[0].Path
		with := ""
		if len(s.Vary) > 1 {
			with = fmt.Sprintf(", with %s=%v", s.Vary[1].Path, tip.Over[s.Vary[1].Path])
		}
		sentence := fmt.Sprintf("It copes at %s=%v and tips over at %v%s: %s.",
			path, tip.Copes[path], tip.Over[path], with, tip.Why)
		out = append(out, wrap("", sentence))
	}
	return strings.Join(out, "\n")
}
