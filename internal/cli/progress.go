package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/pooltop/pooltop/internal/study"
)

// progress prints a study's size and, on a terminal, a progress bar. advance is safe for concurrent use.
type progress struct {
	out  io.Writer
	live bool

	mu          sync.Mutex
	done, total int
	drawn       time.Time
}

func (p *progress) begin(size study.Size) {
	fmt.Fprintf(p.out, "%v.\n", size)
	p.total = size.Runs
	p.draw()
}

func (p *progress) advance() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	p.total = max(p.total, p.done) // a tuning may have to confirm more than one answer
	p.draw()
}

func (p *progress) draw() {
	const interval = 100 * time.Millisecond
	if !p.live || time.Since(p.drawn) < interval {
		return
	}
	fmt.Fprintf(p.out, "\r%s %d of %d runs; Ctrl-C stops", progressBar(p.done, p.total), p.done, p.total)
	p.drawn = time.Now()
}

func progressBar(done, total int) string {
	const width = 30
	filled := width * done / total
	return strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
}

func (p *progress) end() {
	if p.live {
		fmt.Fprint(p.out, "\r"+ansi.EraseLineRight)
	}
}

// drawShare returns a function that draws a progress bar, whenever the share has grown by a percent.
func drawShare(out io.Writer) func(share float64) {
	drawn := -1
	return func(share float64) {
		if percent := int(100 * share); percent > drawn {
			drawn = percent
			fmt.Fprintf(out, "\r%s %d%%; Ctrl-C stops", progressBar(percent, 100), percent)
		}
	}
}
