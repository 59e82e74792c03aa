// Package controltest is the contract of a process whose pools can be changed from outside. A Go service with
// engine/serve and a JVM with the agent must both pass [Run].
package controltest

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
)

// The pool that a subject must have. Its core and its max are both Workers, and no task of the pool ever ends by
// itself. Every worker is busy, and the queue holds Queued tasks, of which Cancelled have been cancelled.
const (
	Pool      = "orders"
	Workers   = 2
	Queued    = 6
	Cancelled = 2
)

// patience bounds the wait for a snapshot, so that a broken subject fails rather than hangs.
const patience = 30 * time.Second

// A Subject is the client of a process that has the pool.
type Subject interface {
	probe.Probe
	watch.Controls
}

// Run follows a subject, and changes its pool. Each step begins where the step before left the pool.
func Run(t *testing.T, subject Subject) {
	t.Helper()
	s := Follow(t, subject)
	s.Await(t, "the pool as it was set up", func(p *watch.Pool) bool {
		return hasSize(p, Workers) && p.Queued == watch.Known(Queued) && len(subject.Settings()) > 0
	})
	s.listsItsSettings(t)
	s.refusesAllOfABadSet(t)
	s.refusesABadAction(t)
	s.purges(t)
	s.growsIntoItsQueue(t)
	s.shrinksWithoutEndingATask(t)
}

// A Session is a subject that is being followed.
type Session struct {
	subject Subject
	watcher *probe.Watcher
}

// Follow follows a subject until the test ends.
func Follow(t *testing.T, subject Subject) *Session {
	t.Helper()
	watcher := probe.NewWatcher(probe.Target{Probe: subject, Name: "subject"})
	ctx, stop := context.WithCancel(t.Context())
	var following sync.WaitGroup
	following.Go(func() { watcher.Run(ctx) })
	t.Cleanup(func() {
		stop()
		following.Wait()
	})
	return &Session{subject: subject, watcher: watcher}
}

// Await returns the pool once a snapshot shows it as wanted.
func (s *Session) Await(t *testing.T, what string, wanted func(*watch.Pool) bool) *watch.Pool {
	t.Helper()
	timeout := time.After(patience)
	for {
		snapshot := s.watcher.Snapshot()
		pool := snapshot.Pool(Pool)
		if pool != nil && wanted(pool) {
			return pool
		}
		select {
		case <-s.watcher.Changed():
		case <-timeout:
			t.Fatalf("no snapshot showed %s; the last has the notice %q and the pool %+v", what, snapshot.Notice, pool)
		}
	}
}

func hasSize(p *watch.Pool, workers int) bool {
	size := watch.Known(workers)
	return p.Core == size && p.Max == size && p.Active == size
}

func pathOf(key string) watch.Path { return watch.PoolSection.Entry(Pool).Key(key) }

func change(key, value string) watch.Change { return watch.Change{Path: pathOf(key), Value: value} }

func (s *Session) wantSetting(t *testing.T, key, want string) {
	t.Helper()
	settings := s.subject.Settings()
	i := slices.IndexFunc(settings, func(s watch.Setting) bool { return s.Path == pathOf(key) })
	if i < 0 || settings[i].Value != want || settings[i].Type == "" || settings[i].Help == "" {
		t.Errorf("want %s=%s, with a type and help, among %+v", pathOf(key), want, settings)
	}
}

func (s *Session) set(t *testing.T, changes ...watch.Change) {
	t.Helper()
	if err := s.subject.Set(changes...); err != nil {
		t.Fatalf("set %v: %v", changes, err)
	}
}

func (s *Session) listsItsSettings(t *testing.T) {
	t.Helper()
	s.wantSetting(t, "core", strconv.Itoa(Workers))
	s.wantSetting(t, "max", strconv.Itoa(Workers))
	s.set(t, change("keep_alive", "1500ms"))
	s.wantSetting(t, "keep_alive", "1.5s")
}

func (s *Session) refusesAllOfABadSet(t *testing.T) {
	t.Helper()
	for _, bad := range [][]watch.Change{
		{change("core", "4"), change("max", "3")},
		{change("core", "0"), change("max", "0")},
		{change("core", "many")},
		{change("colour", "red")},
		{{Path: "pools.absent.core", Value: "1"}},
	} {
		changes := append([]watch.Change{change("keep_alive", "9s")}, bad...)
		if err := s.subject.Set(changes...); err == nil {
			t.Errorf("set %v was not refused", changes)
		}
	}
	// The answer to a change that is made has the settings as the process has them.
	s.set(t, change("max", strconv.Itoa(Workers)))
	s.wantSetting(t, "core", strconv.Itoa(Workers))
	s.wantSetting(t, "keep_alive", "1.5s")
}

func (s *Session) refusesABadAction(t *testing.T) {
	t.Helper()
	for _, action := range []watch.Action{
		{},
		{Verb: watch.Purge, Target: "absent"},
		{Verb: watch.Interrupt, Target: "absent"},
		watch.CancelAction(1 << 40),
		{Verb: watch.Shutdown, Target: Pool},
		{Verb: watch.ShutdownNow, Target: Pool},
		{Verb: watch.AddPool, Target: "more", Kind: watch.JDKKind},
	} {
		if err := s.subject.Do(action); err == nil {
			t.Errorf("%q was not refused", action)
		}
	}
}

func (s *Session) purges(t *testing.T) {
	t.Helper()
	if err := s.subject.Do(watch.Action{Verb: watch.Purge, Target: Pool}); err != nil {
		t.Fatalf("purge: %v", err)
	}
	s.Await(t, "a queue without its cancelled tasks", func(p *watch.Pool) bool {
		return p.Queued == watch.Known(Queued-Cancelled)
	})
}

func (s *Session) growsIntoItsQueue(t *testing.T) {
	t.Helper()
	const added = 3
	size := strconv.Itoa(Workers + added)
	s.set(t, change("core", size), change("max", size)) // in the order that a JDK's setters would refuse
	s.wantSetting(t, "core", size)
	s.wantSetting(t, "max", size)
	s.Await(t, "new workers with the queue's tasks", func(p *watch.Pool) bool {
		return hasSize(p, Workers+added) && p.Queued == watch.Known(Queued-Cancelled-added)
	})
}

func (s *Session) shrinksWithoutEndingATask(t *testing.T) {
	t.Helper()
	before := s.Await(t, "the pool", func(*watch.Pool) bool { return true })
	size := strconv.Itoa(Workers)
	s.set(t, change("max", size), change("core", size)) // in the order that a JDK's setters would refuse
	s.wantSetting(t, "core", size)
	s.wantSetting(t, "max", size)
	s.Await(t, "the lower limits, with every task still running", func(p *watch.Pool) bool {
		return p.Max == watch.Known(Workers) && p.Active == before.Active && p.Queued == before.Queued
	})
}
