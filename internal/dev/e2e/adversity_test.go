//go:build unix

package e2e

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/pooltop/pooltop/internal/dev/slowtest"
)

func TestCtrlZSuspendsToTheShellAndBack(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	s := startInTerminal(t, exec.Command("sh", "-mc", `"$0"; echo "in the shell"; read line; fg`, binary))
	s.sees(`q quit`)
	s.press("\x1a")
	s.sees(`in the shell`)
	s.press("\n")
	s.sees(`q quit`)
	s.press("q")
	s.exitsRestored(0)
}

func TestCtrlZWithNoShellSaysSo(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	s := startInTerminal(t, exec.Command(binary))
	s.sees(`q quit`)
	s.press("\x1a")
	s.sees(`Cannot suspend`)
	s.press("q")
	s.exitsRestored(0)
}

func TestAClosedPipeEndsARunAndKeepsItsRecording(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	file := filepath.Join(t.TempDir(), "run.jsonl")
	const script = `"$0" run orphan-pileup --duration 1h --record "$1" | head -n 3 && "$0" replay "$1"`
	run := start(t, "sh", nil, "-c", script, binary, file)
	run.says(`Stopped early`)
	run.exits(0)
}

func TestTooFewDescriptorsStopARunRatherThanFalsifyIt(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	const script = `ulimit -n 20 &&
		exec "$0" run orphan-pileup --set pools.queryData.core=50 --set loads.main.rate=200/s`
	run := start(t, "sh", nil, "-c", script, binary)
	run.says(`the run was stopped: .*limit of open files`)
	run.exits(2)
}
