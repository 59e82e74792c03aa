package printer

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/pooltop/pooltop/engine/watch"
)

// Columns lays rows out two spaces apart. Each column goes to the right if its letter in
// aligns is r, and those beyond aligns follow its last. A short row's last cell runs on.
func Columns(rows [][]string, aligns string) string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if row[i] = watch.Printable(cell); i == len(widths) {
				widths = append(widths, 0)
			}
			if i < len(row)-1 || len(row) >= len(rows[0]) {
				widths[i] = max(widths[i], ansi.StringWidth(row[i]))
			}
		}
	}
	laid := make([]string, len(rows))
	for y, row := range rows {
		for i, cell := range row {
			pad := strings.Repeat(" ", max(widths[i]-ansi.StringWidth(cell), 0))
			if row[i] = cell + pad; aligns[min(i, len(aligns)-1)] == 'r' {
				row[i] = pad + cell
			}
		}
		laid[y] = strings.TrimRight(strings.Join(row, "  "), " ")
	}
	return strings.Join(laid, "\n")
}

// width is what prose is wrapped to.
const width = 80

// wrapped makes text printable, and breaks it at spaces into lines that begin with indent.
func wrapped(indent, text string) string {
	var all []string
	for word := range strings.FieldsSeq(watch.Printable(text)) {
		if last := len(all) - 1; last >= 0 && ansi.StringWidth(all[last])+ansi.StringWidth(word) < width {
			all[last] += " " + word
		} else {
			all = append(all, indent+word)
		}
	}
	return strings.Join(all, "\n")
}
