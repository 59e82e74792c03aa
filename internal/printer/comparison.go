package printer

import (
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/internal/study"
)

// BeforeAndAfter returns a comparison as a table, without the figures that are 0 on both sides.
// change is the flags that made the second scenario, if there were any.
func BeforeAndAfter(c *study.Comparison, change string) string {
	rows := [][]string{{"", "FIGURE", "BEFORE", "", "AFTER", "", "CHANGE", ""}}
	significant := 0
	for _, d := range c.Figures {
		if d.Before.Value.Mean == 0 && d.After.Value.Mean == 0 {
			continue
		}
		mark := " "
		if d.Significant {
			mark = "*"
			significant++
		}
		rows = append(rows, slices.Concat(
			[]string{mark, d.Path},
			estimateCells(d.Path, d.Before),
			estimateCells(d.Path, d.After),
			changeCells(d.Path, d.Change),
		))
	}
	verdict := fmt.Sprintf("* marks a change that exceeds the noise: %d of %d.", significant, len(rows)-1)
	if significant == 0 {
		verdict = "No change exceeds the noise."
	}
	return paragraphs([]string{
		wrap("", "Before: "+c.Before) + "\n" + wrap("", "After: "+c.After+" "+change),
		Columns(rows, "llrlrlrl"),
		fmt.Sprintf("%s\nEach figure is the mean of %d seeds, ± its 95%% interval.", verdict, c.Seeds),
		stoppedEarly(c.Complete),
	})
}

// changeCells is estimateCells for a difference, which has a sign or is "same".
func changeCells(path string, change study.Estimate) []string {
	if change.Known && change.Value == (study.Interval{}) {
		return []string{"same", ""}
	}
	cells := estimateCells(path, change)
	if change.Value.Mean > 0 {
		cells[0] = "+" + cells[0]
	}
	return cells
}
