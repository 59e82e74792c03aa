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

const statInterval = 100 * time.Millisecond

// A scenarioFile is the scenario that the user named and, with --watch, its later versions. It polls the path instead
// of subscribing to the file, so that it also sees a save by renaming, through a link or from another machine.
type scenarioFile struct {
	path      string
	overrides []watch.Change
	watched   bool
	lastRead  fs.FileInfo // nil if there is no such file
	// latest is the last version that was valid.
	latest atomic.Pointer[scenarios.Scenario]
}

// newScenarioFile returns a file that is not watched.
func newScenarioFile(scenario *scenarios.Scenario) *scenarioFile {
	s := &scenarioFile{}
	s.latest.Store(scenario)
	return s
}

// watch makes follow look for saves after the version that was read. Only a regular file can be watched.
func (s *scenarioFile) watch(path string, read fs.FileInfo, overrides []watch.Change) error {
	if read == nil || !read.Mode().IsRegular() {
		return fmt.Errorf("--watch needs a file, and %s is none; pooltop show NAME > mine.yaml makes one", path)
	}
	s.path = path
	s.overrides = overrides
	s.watched = true
	s.lastRead = read
	return nil
}

// follow calls onSave after each save, until stop is called.
func (s *scenarioFile) follow(onSave func()) (stop func()) {
	if !s.watched {
		return func() {}
	}
	stopped := make(chan struct{})
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		seen := s.lastRead
		tick := time.Tick(statInterval)
		for {
			select {
			case <-stopped:
				return
			case <-tick:
			}
			now, _ := os.Stat(s.path) // nil while the file is gone
			// A file that is still changing may be half written.
			if sameVersion(now, seen) && !sameVersion(now, s.lastRead) {
				s.lastRead = now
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

// apply loads the file again, and applies its settings to run, which may be nil.
// It returns a notice for the user, which is empty if there is nothing to say.
func (s *scenarioFile) apply(run *scenarios.Run) (notice string) {
	const unchanged = "\nThe save changed nothing."
	if s.lastRead == nil || !s.lastRead.Mode().IsRegular() {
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
