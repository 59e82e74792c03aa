package callmap

import (
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/series"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A row is a node's place in the tree that the graph is drawn as. Rows are listed depth first.
type row struct {
	node *node
	status
	depth  int
	parent int  // a row, or -1 for a root
	last   bool // among its parent's callees
	// repeat is true if an earlier row has the same node, and that node's callees.
	repeat bool
}

// tree unfolds the graph from the nodes that nothing calls.
func (m *Map) tree(p present) (rows []row) {
	statuses := make(map[*node]status, len(m.nodes))
	for _, n := range m.nodes {
		statuses[n] = p.statusOf(n)
	}
	listed := make(map[*node]bool, len(m.nodes))
	var list func(n *node, depth, parent int, last bool)
	list = func(n *node, depth, parent int, last bool) {
		self := len(rows)
		rows = append(rows, row{
			node: n, status: statuses[n], depth: depth, parent: parent, last: last, repeat: listed[n],
		})
		if listed[n] {
			return
		}
		listed[n] = true
		for i, callee := range n.callees {
			list(callee, depth+1, self, i == len(n.callees)-1)
		}
	}
	for _, n := range m.nodes {
		if !n.called {
			list(n, 0, -1, true)
		}
	}
	for _, n := range m.nodes { // what is left is only called from within a cycle
		if !listed[n] {
			list(n, 0, -1, true)
		}
	}
	return rows
}

// Move moves the selection down by a number of nodes, or up if the number is negative.
func (m *Map) Move(nodes int) { m.selected = max(m.selected+nodes, 0) }

// Selected returns the selected load, command, pool or backend. It is zero in an empty map.
func (m *Map) Selected(s *watch.Snapshot, history *series.Set) watch.Subject {
	rows := m.tree(present{s, history})
	if len(rows) == 0 {
		return watch.Subject{}
	}
	return rows[min(m.selected, len(rows)-1)].node.id
}

// Draw fills an area with the map: as boxes from left to right where they fit, and otherwise as an indented list.
func (m *Map) Draw(area canvas.Area, s *watch.Snapshot, history *series.Set) {
	rows := m.tree(present{s, history})
	if len(rows) == 0 {
		area.Paragraph(dim("Nothing has been called yet."))
		return
	}
	m.selected = min(m.selected, len(rows)-1)
	if layout, fits := layOutBoxes(rows, area); fits {
		layout.draw(&m.selected)
		return
	}
	m.drawList(area, rows)
}

func (m *Map) drawList(area canvas.Area, rows []row) {
	const indent, gaugeWidth = 2, 10
	nameWidth := 0
	for _, r := range rows {
		nameWidth = max(nameWidth, indent*r.depth+canvas.Width(plain(r.node.Name)))
	}
	nameWidth = min(nameWidth+len(">  "), area.Width/2)
	path := sickestPath(rows)
	m.top = canvas.ScrollTo(m.selected, m.top, area.Height, len(rows))
	for i := m.top; i < min(len(rows), m.top+area.Height); i++ {
		r := &rows[i]
		line := area.Row(i - m.top)
		line.OnClick(func(_, _ int) { m.selected = i })
		names := line.CutLeft(nameWidth)
		name := canvas.Styled(r.nameStyle(), r.node.Name)
		if marker := names.CutLeft(1); i == m.selected {
			marker.Set(0, ">", theme.Key)
			name.Style = theme.Selected
		}
		names.Print(0, canvas.Styled(arrowStyle(path, r), branches(rows, i)), name)
		line.CutLeft(len("backend ")).Print(0, dim(r.kind))
		if gauge := line.CutLeft(gaugeWidth); r.gauge.Known {
			r.gauge.Value.Draw(gauge)
		}
		x := line.Print(0, spaced(r.figure, r.trouble)...)
		if r.cause {
			x = line.Print(x, causeMark)
		}
		line.Print(x+1, spaced(r.noteOrRepeat())...)
	}
}

func (r *row) noteOrRepeat() canvas.Span {
	if r.repeat && len(r.node.callees) > 0 {
		return dim("↑ as above")
	}
	return r.note
}

// arrowStyle returns the style of the arrow to a row, which stands out along a path that has trouble.
func arrowStyle(path []*row, r *row) theme.Style {
	if slices.Contains(path, r) && slices.ContainsFunc(path, func(r *row) bool { return r.cause }) {
		return theme.Alert
	}
	return theme.Faint
}

// branches returns the lines that join row i to its callers.
func branches(rows []row, i int) (lines string) {
	for ancestor := i; rows[ancestor].parent >= 0; ancestor = rows[ancestor].parent {
		switch last := rows[ancestor].last; {
		case ancestor == i && last:
			lines = "└ "
		case ancestor == i:
			lines = "├ "
		case last:
			lines = "  " + lines
		default:
			lines = "│ " + lines
		}
	}
	return lines
}
