//go:build unix

package bench

import (
	"bufio"
	"bytes"
	"io"
	"os/exec"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/shirou/gopsutil/v3/process"
)

// watched is how a program did in a terminal of 200x60.
type watched struct {
	firstFrame time.Duration
	percent    float64 // of one core
}

// BenchmarkScreenBesideHtop needs htop on the path. It takes about a minute.
func BenchmarkScreenBesideHtop(b *testing.B) {
	binary := build(b)
	for b.Loop() {
		htop := watchInTerminal(b, "Load average", "", "htop")
		idle := watchInTerminal(b, "quit", " ", binary, "--clock", "virtual")
		busy := watchInTerminal(b, "quit", "", binary)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(htop.percent, "htop-%")
		b.ReportMetric(idle.percent, "paused-%")
		b.ReportMetric(busy.percent, "pileup-%")
		b.ReportMetric(htop.firstFrame.Seconds()*1000, "htop-first-ms")
		b.ReportMetric(busy.firstFrame.Seconds()*1000, "pooltop-first-ms")
	}
}

// watchInTerminal waits for a word of the first frame, presses keys, and then measures
// one whole cycle of orphan-pileup.
func watchInTerminal(b *testing.B, word, keys string, command ...string) (w watched) {
	b.Helper()
	const cycle = 16 * time.Second
	cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
	cmd.Env = []string{"TERM=xterm-256color", "COLORTERM=truecolor", "HOME=" + b.TempDir()}
	began := time.Now()
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 200, Rows: 60})
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _, _, _ = cmd.Process.Kill(), cmd.Wait(), terminal.Close() }()
	var seen []byte
	for screen := bufio.NewReader(terminal); !bytes.HasSuffix(seen, []byte(word)); {
		next, err := screen.ReadByte()
		seen = append(seen, next)
		if err != nil {
			b.Fatalf("%v: %s", err, seen)
		}
	}
	w.firstFrame = time.Since(began)
	go func() { _, _ = io.Copy(io.Discard, terminal) }()
	_, _ = terminal.WriteString(keys)
	share, err := (&process.Process{Pid: int32(cmd.Process.Pid)}).Percent(cycle)
	if err != nil {
		b.Fatal(err)
	}
	w.percent = share
	return w
}
