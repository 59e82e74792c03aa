package callmap

import (
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

var causeMark = canvas.Styled(theme.Problem, " ◀ cause")

// SickPath returns one line of at most about width cells: the way from a load to the cause of the trouble or, if
// there is no trouble, the longest chain of calls. It is empty until something has called something else.
//
// To fit, the line sheds its gauges, then the figures of healthy nodes, and then the nodes after the first.
func (m *Map) SickPath(s *watch.Snapshot, history *series.Set, width int) []canvas.Span {
	path := withoutNamesakes(sickestPath(m.tree(present{s, history})))
	if len(path) < 2 {
		return nil
	}
	for _, detail := range []detail{withGauges, withFigures, onlyTrouble} {
		if line := pathLine(path, detail, 0); canvas.Width(line...) <= width {
			return line
		}
	}
	var line []canvas.Span
	for omitted := range len(path) - 1 {
		if line = pathLine(path, onlyTrouble, omitted); canvas.Width(line...) <= width {
			break
		}
	}
	return line
}

// sickestPath returns the path from a root to a leaf that has the cause, or else the most sick nodes, or else the
// most nodes.
func sickestPath(rows []row) []*row {
	const perNode, perSickNode, forCause = 1, 1 << 10, 1 << 20
	scores := make([]int, len(rows))
	best := -1
	for i, r := range rows {
		scores[i] = perNode
		if r.sick {
			scores[i] += perSickNode
		}
		if r.cause {
			scores[i] += forCause
		}
		if r.parent >= 0 {
			scores[i] += scores[r.parent]
		}
		if best < 0 || scores[i] > scores[best] {
			best = i
		}
	}
	var path []*row
	for i := best; i >= 0; i = rows[i].parent {
		path = append(path, &rows[i])
	}
	slices.Reverse(path)
	return path
}

// withoutNamesakes drops each healthy command whose pool has the same name, since it would only repeat that name.
func withoutNamesakes(path []*row) (kept []*row) {
	for i, r := range path {
		isNamesake := r.node.Kind == watch.CommandSubject && i+1 < len(path) && path[i+1].node.Name == r.node.Name
		if !isNamesake || r.sick {
			kept = append(kept, r)
		}
	}
	return kept
}

// detail is how much a line says of each node.
type detail int

const (
	onlyTrouble detail = iota
	withFigures
	withGauges
)

// pathLine writes a path without the omitted nodes that follow its first.
func pathLine(path []*row, detail detail, omitted int) []canvas.Span {
	line := nodeLine(path[0], detail)
	for i := max(omitted, 1); i < len(path); i++ {
		line = append(line, canvas.Styled(theme.Faint, " ▶ "))
		switch {
		case i == omitted:
			line = append(line, dim("…"))
		case path[i].node == path[i-1].node:
			line = append(line, plain("itself"))
		default:
			line = append(line, nodeLine(path[i], detail)...)
		}
	}
	return line
}

// nodeLine writes one node of a path.
func nodeLine(r *row, detail detail) []canvas.Span {
	const gaugeWidth = 4
	line := []canvas.Span{canvas.Styled(r.nameStyle(), r.node.Name)}
	if detail == withGauges && r.gauge.Known {
		line = append(append(line, plain(" ")), r.gauge.Value.Spans(gaugeWidth)...)
	}
	if detail >= withFigures || r.cause || r.gauge.Known && r.trouble.Text != "" {
		line = append(line, spaced(r.figure)...)
	}
	line = append(line, spaced(r.trouble)...)
	if r.cause {
		line = append(line, causeMark)
	}
	return line
}
