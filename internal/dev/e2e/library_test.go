//go:build unix

package e2e

import (
	"context"
	"log"
	"os"
	"os/exec"
	"testing"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/ui"
)

// watchVariable makes the test binary run watchOwnEngine in place of its tests.
const watchVariable = "POOLTOP_TEST_WATCH"

// watchOwnEngine is a library user's program.
func watchOwnEngine() {
	e := engine.New(clock.NewReal())
	if _, err := e.NewPool("thumbnails", engine.Defaults(engine.JDK)); err != nil {
		log.Fatal(err)
	}
	if err := ui.Watch(context.Background(), e, ui.Options{}); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

func TestAProgramWatchesAndResizesItsOwnPool(t *testing.T) {
	t.Parallel()
	cmd := exec.Command(os.Args[0])
	cmd.Env = []string{watchVariable + "=1", "CI=1"} // CI keeps this test binary from querying the terminal
	s := startInTerminal(t, cmd)
	s.sees(`LIVE`)
	s.sees(`thumbnails +no queue|thumbnails +queue`)
	s.press("]")
	s.sees(`Set pools.thumbnails.core=\d+`)
	s.press("q")
	s.exitsRestored(0)
}
