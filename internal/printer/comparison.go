package printer

import (
	"fmt"
	"slices"

	"github.com/pooltop/pooltop/internal/study"
)

// BeforeAndAfter returns a comparison as a table, without the figures that are 0 on both sides.
func BeforeAndAfter(c *study.Comparison, change string) string {
	rows, marked := [][]string{{"", "FIGURE", "BEFORE", "", "AFTER", "", "CHANGE", ""}}, 0
	for _, d := range c.Figures {
		if d.Before.Value.Mean == 0 && d.After.Value.Mean == 0 {
			continue
		}
		mark, change := " ", estimate(d.Path, d.Change)
		if d.Significant {
			mark, marked = "*", marked+1
		}
		if d.Change.Value.Mean > 0 {
			change[0] = "+" + change[0]
		} else if d.Change.Known && d.Change.Value == (study.Interval{}) {
			change = []string{"same", ""}
		}
		rows = append(rows, slices.Concat([]string{mark, d.Path}, estimate(d.Path, d.Before), estimate(d.Path, d.After), change))
	}
	verdict := fmt.Sprintf("* marks a change that exceeds the noise: %d of %d.", marked, len(rows)-1)
	if marked == 0 {
		verdict = "No change exceeds the noise."
	}
	return paragraphs([]string{
		wrapped("", "Before: "+c.Before) + "\n" + wrapped("", "After: "+c.After+" "+change),
		Columns(rows, "llrlrlrl"),
		fmt.Sprintf("%s\nEach figure is the mean of %d seeds, ± its 95%% interval.", verdict, c.Seeds),
		stoppedEarly(c.Complete),
	})
}
