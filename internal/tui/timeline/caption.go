package timeline

import (
	"cmp"

	"github.com/charmbracelet/x/ansi"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/mark"
	"github.com/pooltop/pooltop/internal/tui/theme"
)

// A caption says on a bar whose work the bar is.
type caption struct {
	first, last int // cells
	text        canvas.Span
	// extra follows the text, if both fit whole.
	extra string
	// minCells is the room below which the text would say nothing.
	minCells int
}

// captionWork names the user of each process, and the tenant of any other work that has one or should have had one.
func (l *lane) captionWork(calls []*watch.Call, processes map[int64]*watch.Process) {
	for _, c := range l.visible(calls) {
		next := caption{minCells: 2}
		switch process := processes[c.ID]; {
		case process != nil:
			next.text = canvas.Styled(theme.Brand, process.User)
			next.extra = " " + process.Name
		case c.Tenant != c.CallersTenant:
			next.text = canvas.Styled(theme.Failure, mark.WrongTenant.Glyph()+cmp.Or(c.Tenant, "none"))
			next.minCells = 1
		case c.Tenant != "":
			next.text = canvas.Styled(theme.Brand, c.Tenant)
		default:
			continue
		}
		next.first = l.x(c.Started.Value)
		next.last = l.x(l.now)
		if c.Ended.Known {
			next.last = max(l.x(c.Ended.Value)-1, next.first)
		}
		if next.last >= 0 {
			l.captions = append(l.captions, next)
		}
	}
}

// drawCaption writes as much of a caption as fits on the plain part of its bar, so that it hides no trouble.
func (l *lane) drawCaption(area canvas.Area, c caption) {
	first := max(c.first, 0)
	end := first
	for end <= min(c.last, l.width-1) && l.marks[end] >= mark.Working && l.marks[end] <= mark.LongWait {
		end++
	}
	if canvas.Width(c.text, canvas.Span{Text: c.extra}) <= end-first {
		c.text.Text += c.extra
	}
	// The stub of a bar that began out of sight would run its text into the next bar's.
	isStub := c.first < 0 && end-first <= canvas.Width(c.text) && c.text.Style != theme.Failure
	if end-first >= c.minCells && !isStub {
		c.text.Text = ansi.Truncate(watch.Printable(c.text.Text), end-first, "")
		area.Print(first, c.text)
	}
}
