package cli

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

const lookEvery = 100 * time.Millisecond

// saves follows the versions of a scenario file. It looks at the path rather than
// listen to the file, so a save by renaming, through a link or from another machine
// is like any other.
type saves struct {
	path      string
	overrides []watch.Change
	watched   bool
	read      fs.FileInfo
	// latest is the last version that was valid.
	latest atomic.Pointer[scenarios.Scenario]
}

// open reads the scenario. It keeps what it needs to follow the file only if asked to.
func open(nameOrPath string, overrides []watch.Change, watched bool) (*saves, error) {
	s := &saves{path: nameOrPath, overrides: overrides, watched: watched}
	s.read, _ = os.Stat(nameOrPath) // first, so that no save is missed
	scenario, err := scenarios.Load(nameOrPath, overrides...)
	switch {
	case err != nil:
		return nil, err
	case watched && (s.read == nil || !s.read.Mode().IsRegular()):
		return nil, fmt.Errorf("--watch needs a file, and %s is none; pooltop show NAME > mine.yaml makes one", nameOrPath)
	}
	s.latest.Store(scenario)
	return s, nil
}

// follow calls onSave after each save, until stop is called.
func (s *saves) follow(onSave func()) (stop func()) {
	if !s.watched {
		return func() {}
	}
	stopped, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for seen, tick := s.read, time.Tick(lookEvery); ; {
			select {
			case <-stopped:
				return
			case <-tick:
			}
			now, _ := os.Stat(s.path) // nil while the file is gone
			// A file that is still changing may be half written.
			if sameVersion(now, seen) && !sameVersion(now, s.read) {
				s.read = now
				onSave()
			}
			seen = now
		}
	}()
	return func() {
		close(stopped)
		<-ended
	}
}

func sameVersion(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

// apply gives a run, if there is one, the file as it is now, and returns what the user should be told,
// which may be nothing.
func (s *saves) apply(run *scenarios.Run) (notice string) {
	const unchanged = "\nThe save changed nothing."
	if s.read == nil || !s.read.Mode().IsRegular() {
		return s.path + ": the file is gone"
	}
	saved, err := scenarios.Load(s.path, s.overrides...)
	if err != nil {
		return err.Error() + unchanged
	}
	s.latest.Store(saved)
	if run == nil || run.Ended() {
		return s.path + ": the run has ended; only a restart takes up the save"
	}
	postponed, err := run.Reload(saved)
	if err != nil {
		return err.Error() + unchanged
	}
	lines := saved.Warnings().Lines()
	if len(postponed) > 0 {
		lines = append(lines, fmt.Sprintf("%s: only a restart takes up %s", s.path, strings.Join(postponed, ", ")))
	}
	return strings.Join(lines, "\n")
}
