//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/dev/slowtest"
)

func withPool(settings string) string {
	return fmt.Sprintf("pools:\n  p: {%s}\nloads: {main: {rate: 1/s, do: [submit: p]}}\n", settings)
}

func TestWatchFollowsEveryWayOfSaving(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	file := write(t, filepath.Join(t.TempDir(), "mine.yaml"), withPool("core: 1"))
	run := startProgram(t, nil, "run", file, "--watch")
	run.says("submit task")

	write(t, file, withPool("core: 20"))
	run.says("set pools.p.core=20$")

	_ = os.Rename(write(t, file+".new", withPool("core: 3")), file)
	run.says("set pools.p.core=3$")

	write(t, file, withPool("core: 9, qeue: 1"))
	run.says(`mine.yaml:2: pool p has no key "qeue"`)

	_ = os.Remove(file)
	run.says("the file is gone")
	write(t, file, withPool("core: 3, queue: 1"))
	run.says(": set pools.p.queue=1$") // and no core, which the bad save had left alone
}

func TestTheInterfaceShowsABadSaveUntilItIsMended(t *testing.T) {
	slowtest.Skip(t)
	t.Parallel()
	file := write(t, filepath.Join(t.TempDir(), "mine.yaml"), withPool("core: 1"))
	cmd := exec.Command(binary, "run", "mine.yaml", "--watch")
	cmd.Dir = filepath.Dir(file)
	s := startInTerminal(t, cmd)
	s.sees(`0/1 `)
	write(t, file, withPool("core: many"))
	s.sees(`mine.yaml:2: pool p: core: expected a whole number`)
	write(t, file, withPool("core: 17"))
	s.until("the new size, and no error", func() bool {
		return strings.Contains(s.screen.String(), "0/17") && !strings.Contains(s.screen.String(), "mine.yaml:2")
	})
	s.sees(`REAL [2-9]\.`)
	s.press("r")
	s.sees(`(?s)REAL [01]\..*0/17`)
}
