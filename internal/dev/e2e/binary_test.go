//go:build unix

// Package e2e tests the built program from outside, as a user meets it. Most of its tests run in real time, and so
// only with POOLTOP_SLOW_TESTS=1. The rest are a smoke test: the program starts, draws, and restores the terminal.
package e2e

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/pooltop/pooltop/internal/dev/slowtest"
)

var binary string

func TestMain(m *testing.M) {
	if os.Getenv(panicVariable) != "" {
		showAndPanic()
	}
	if os.Getenv(watchVariable) != "" {
		watchOwnEngine()
	}
	folder, err := os.MkdirTemp("", "pooltop")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "pooltop")
	output, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "../../..").CombinedOutput()
	if err != nil {
		log.Panicf("%v: %s", err, output)
	}
	m.Run()
}

func TestCtrlCPrintsTheReportSoFar(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	run := startProgram(t, nil, "run", "hystrix-timeout")
	run.says("send request")
	_ = run.cmd.Process.Signal(os.Interrupt)
	run.says("Stopped early")
	run.says("PEAK_WORKERS")
	run.exits(1) // its expectations had yet to come true
}

func TestARecordingOutlivesAKill(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	file := filepath.Join(t.TempDir(), "run.jsonl")
	run := startProgram(t, nil, "run", "orphan-pileup", "--record", file)
	run.says(`main-8\]: execute command`)
	_ = run.cmd.Process.Kill()

	replay := startProgram(t, nil, "replay", file)
	replay.says(`run.jsonl:\d+: the recording .*cut short`)
	replay.says(`main-5\]: execute command`)
	replay.says(`Stopped early`)
	replay.exits(0)
}
