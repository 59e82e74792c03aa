package playback

import (
	"slices"
	"strings"
	"sync"

	"github.com/pooltop/pooltop/engine/watch"
)

// A Ledger is a watch.Controls that remembers what it has changed in another process, where a change outlasts pooltop.
// It is safe for concurrent use.
type Ledger struct {
	watch.Controls

	mu      sync.Mutex
	entries []*ledgerEntry
}

// A ledgerEntry is a setting of a pool or a command that the user has tried to change.
type ledgerEntry struct {
	// original is from before the first attempt, and latest is from after the last attempt.
	original, latest watch.Setting
	// unconfirmed has the values of the attempts that failed. A process that did not answer may still take one up.
	unconfirmed []string
}

// A LeftChange is a setting that is not as it was found.
type LeftChange struct {
	Path     watch.Path
	Old, New string
}

// NewLedger returns a ledger that has changed nothing yet.
func NewLedger(controls watch.Controls) *Ledger { return &Ledger{Controls: controls} }

// Set implements watch.Controls.
func (l *Ledger) Set(changes ...watch.Change) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := l.Settings()
	err := l.Controls.Set(changes...)
	after := l.Settings()
	for _, old := range before {
		// A setting may follow another of its pool's, as max follows core.
		if !slices.ContainsFunc(changes, func(c watch.Change) bool { return inOneEntry(c.Path, old.Path) }) {
			continue
		}
		if now, found := findSetting(after, old.Path); found && now != old {
			l.entryFor(old).latest = now
		}
		i := slices.IndexFunc(changes, func(c watch.Change) bool { return c.Path.EqualFold(old.Path) })
		if i >= 0 && err != nil {
			entry := l.entryFor(old)
			entry.unconfirmed = append(entry.unconfirmed, changes[i].Value)
		}
	}
	return err
}

func (l *Ledger) entryFor(setting watch.Setting) *ledgerEntry {
	i := slices.IndexFunc(l.entries, func(e *ledgerEntry) bool { return e.original.Path == setting.Path })
	if i >= 0 {
		return l.entries[i]
	}
	entry := &ledgerEntry{original: setting, latest: setting}
	l.entries = append(l.entries, entry)
	return entry
}

// Left returns the settings that the ledger has left changed, and the changes that undo them. It leaves out a
// setting that the process, or anyone else, has changed since.
func (l *Ledger) Left() (left []LeftChange, undo []watch.Change) {
	l.mu.Lock()
	defer l.mu.Unlock()
	settings := l.Settings()
	for _, entry := range l.entries {
		original := entry.original
		now, found := findSetting(settings, original.Path)
		if !found { // a JVM's pool is out of sight while it has no thread
			now = entry.latest
		}
		isOurs := now.Value == entry.latest.Value || slices.Contains(entry.unconfirmed, now.Value)
		if !isOurs || now == original {
			continue
		}
		// A setting that has kept its value may have come to follow another, so the undo must name it too.
		undo = append(undo, watch.Change{Path: original.Path, Value: original.Value})
		if now.Value != original.Value {
			left = append(left, LeftChange{Path: original.Path, Old: original.Value, New: now.Value})
		}
	}
	return left, undo
}

func findSetting(settings []watch.Setting, path watch.Path) (_ watch.Setting, found bool) {
	i := slices.IndexFunc(settings, func(s watch.Setting) bool { return s.Path == path })
	if i < 0 {
		return watch.Setting{}, false
	}
	return settings[i], true
}

// inOneEntry reports whether two paths are of the same pool or command. A JVM's pool may be named with or without
// its identity, as in orders@1b6d3586.
func inOneEntry(a, b watch.Path) bool {
	sectionA, nameA, _ := a.Split()
	sectionB, nameB, _ := b.Split()
	nameA, _, _ = strings.Cut(nameA, "@")
	nameB, _, _ = strings.Cut(nameB, "@")
	return sectionA == sectionB && nameA == nameB
}
