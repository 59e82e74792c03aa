//go:build unix

package e2e

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/internal/tui"
)

func TestANewcomerSeesOrphansAndGrowsThePool(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	s := startInTerminal(t, exec.Command(binary))
	s.sees(`orphan-pileup +REAL`)
	s.sees(`queryData workers are busy for callers that already left`)
	s.sees(`ryData-\d +ORPHANED .*▂.*▦`)
	s.press("]")
	s.sees(`\d/9 `)
	s.resize(200, 60)
	s.sees(`(?s)goroutines \d+.*What to watch`)
	s.press("?G")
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

func TestADumbTerminalGetsText(t *testing.T) {
	t.Parallel()
	cmd := exec.Command(binary, "run", "hystrix-timeout", "--clock", "virtual")
	cmd.Env = []string{"TERM=dumb"}
	s := startInTerminal(t, cmd)
	s.until("the log", func() bool { return bytes.Contains(s.raw, []byte("execute command")) })
	s.exitsRestored(0)
	if bytes.Contains(s.raw, []byte("\x1b")) {
		t.Errorf("it sent escape sequences: %q", s.raw)
	}
}

func TestARestartGoesOnInANumberedRecording(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	cmd := exec.Command(binary, "run", "orphan-pileup", "--record", "outage.jsonl")
	cmd.Dir = t.TempDir()
	s := startInTerminal(t, cmd)
	s.sees(`q quit`)
	s.press("r?G")
	s.sees(`An orphan is a worker`)
	s.press("q")
	s.sees(`Recorded to outage.jsonl, outage-2.jsonl`)
	s.exitsRestored(0)

	for _, name := range []string{"outage.jsonl", "outage-2.jsonl"} {
		replay := startProgram(t, nil, "replay", filepath.Join(cmd.Dir, name))
		replay.exits(0)
		if strings.Contains(replay.said, "cut short") {
			t.Error(replay.said)
		}
	}
}

const panicVariable = "POOLTOP_TEST_PANIC"

// fragile panics when the user restarts it.
type fragile struct{ *engine.Engine }

func (fragile) Play() {}

func showAndPanic() {
	opened := false
	_ = tui.Run(context.Background(), []tui.Entry{{Open: func(watch.Clock) (tui.Playback, error) {
		if opened {
			panic("boom")
		}
		opened = true
		return fragile{engine.New(clock.NewVirtual())}, nil
	}}}, tui.Options{})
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

func TestEditForkSaveAndReplay(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	inFolder := func(folder string, args ...string) *exec.Cmd {
		cmd := exec.Command(binary, args...)
		cmd.Dir = folder
		return cmd
	}
	folder := t.TempDir()
	s := startInTerminal(t, inFolder(folder, "--clock", "virtual", "--record", "first.jsonl"))
	s.sees(`VIRTUAL`)
	s.press("n")
	s.sees(`3\.0s PAUSED`)
	s.press("!")
	s.sees(`10s → 900ms`)
	s.press("\r")
	s.sees(`CHANGED data.read_timeout 10s → 900ms`)

	s.press("f")
	s.sees(`(?s)0\.0s PAUSED.*Settings`)
	s.press("12\re")
	s.sees(`(?s)FORK.*0/12.*└ before`)
	s.press("w")
	s.sees(`Save as`)
	s.press("mine.yaml\r")
	s.sees(`Saved mine.yaml`)
	s.press("C")
	s.sees(`REAL 0`)
	s.press(" ")
	s.sees(`VIEW PAUSED`)
	s.press("q")
	s.exitsRestored(0)

	saved, err := inFolder(folder, "run", "mine.yaml", "--clock", "virtual", "--json").Output()
	if err != nil || !bytes.Contains(saved, []byte(`"peak_workers": 12`)) {
		t.Errorf("the saved file gave %v:\n%s", err, saved)
	}

	if out, err := inFolder(folder, "replay", "first.jsonl").CombinedOutput(); err != nil {
		t.Errorf("a run that was left was judged in its replay (%v):\n%s", err, out)
	}
	s = startInTerminal(t, inFolder(folder, "replay", "first.jsonl"))
	s.sees(`REPLAY .*┤ 3s`)
	s.press(")")
	s.sees(`(?s)ENDED.*read timeout 900ms`)
	s.press(" (")
	s.sees(`(?s)REPLAY 0\.\ds.*read timeout 10s`)
	s.press("e")
	s.sees(`read-only`)
	s.press("q")
	s.exitsRestored(0)
}

func TestAWorkersDetailHasItsRealStack(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	slowBackend := exec.Command(binary, "run", "hystrix-timeout",
		"--set", "backends.data.latency=1m", "--set", "backends.data.read_timeout=1m")
	s := startInTerminal(t, slowBackend)
	s.resize(100, 50)
	s.sees(`reading`)
	s.press("\r")
	s.sees(`net\.\(\*conn\)\.Read`)
}
