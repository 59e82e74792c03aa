//go:build unix

package e2e

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/ui"
)

func TestANewcomerSeesOrphansAndGrowsThePool(t *testing.T) {
	t.Parallel()
	s := startInTerminal(t, exec.Command(binary))
	s.sees(`orphan-pileup +REAL`)
	s.sees(`queryData workers are busy for callers that already left`)
	s.sees(`ryData-\d +ORPHANED .*▇.*▒`)
	s.press("]")
	s.sees(`\d/9 `)
	s.resize(200, 60)
	s.sees(`(?s)goroutines \d+.*What to watch`)
	s.press("?")
	s.sees(`An orphan is a worker`)
	s.press("q")
	s.exitsRestored(0)

	if bytes.Contains(s.raw, []byte("\x1b]11;?")) {
		t.Error("it asked for the background colour, which stalls a terminal that does not answer")
	}
}

func TestASignalRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		s := startInTerminal(t, exec.Command(binary))
		s.sees(`q quit`)
		_ = s.cmd.Process.Signal(signal)
		s.exitsRestored(0)
	}
}

const panicVariable = "POOLTOP_TEST_PANIC"

// fragile panics when the user restarts it.
type fragile struct{ *engine.Engine }

func (fragile) Play() {}

func showAndPanic() {
	opened := false
	_ = ui.Run(context.Background(), []ui.Entry{{Open: func() (ui.Playback, error) {
		if opened {
			panic("boom")
		}
		opened = true
		return fragile{engine.New(clock.NewVirtual())}, nil
	}}})
	os.Exit(3)
}

func TestAPanicRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	cmd := exec.Command(os.Args[0])
	cmd.Env = []string{panicVariable + "=1", "CI=1"} // CI keeps this test binary from querying the terminal
	s := startInTerminal(t, cmd)
	s.sees(`q quit`)
	s.press("r")
	s.exitsRestored(3)
}
