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

// progress draws a study's bar on a terminal. Anywhere else it gives only the size.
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
	const width, every = 30, 100 * time.Millisecond
	if p.live && time.Since(p.drawn) >= every {
		filled := width * p.done / p.total
		fmt.Fprintf(p.out, "\r%s%s %d of %d runs; Ctrl-C stops", strings.Repeat("█", filled), strings.Repeat("░", width-filled), p.done, p.total)
		p.drawn = time.Now()
	}
}

func (p *progress) end() {
	if p.live {
		fmt.Fprint(p.out, "\r"+ansi.EraseLineRight)
	}
}
