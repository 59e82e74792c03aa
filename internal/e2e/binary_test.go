//go:build unix

// Package e2e tests the built program from outside, as a user meets it.
package e2e

import (
	"bufio"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var binary string

func TestMain(m *testing.M) {
	if os.Getenv(panicVariable) != "" {
		showAndPanic()
	}
	folder, err := os.MkdirTemp("", "pooltop")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "pooltop")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "../..").CombinedOutput(); err != nil {
		log.Panicf("%v: %s", err, output)
	}
	m.Run()
}

func TestCtrlCPrintsTheReportSoFar(t *testing.T) {
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), binary, "run", "hystrix-timeout")
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var output strings.Builder
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if output.WriteString(lines.Text() + "\n"); strings.HasSuffix(lines.Text(), "send request") {
			_ = cmd.Process.Signal(os.Interrupt)
		}
	}
	_ = cmd.Wait() // its expectations have not come true yet
	if text := output.String(); !strings.Contains(text, "Stopped early") || !strings.Contains(text, "PEAK_WORKERS") {
		t.Errorf("the output is:\n%s", text)
	}
}
