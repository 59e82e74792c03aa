package jvmdump

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// The JVM's own report of each deadlock follows a dump, between these lines.
const (
	reportStart = "Found one Java-level deadlock:"
	reportEnd   = "Java stack information for the threads listed above"
)

// reportLink matches one link of the report: a thread's name, the address of the lock that it
// waits for, and the name of that lock's owner. A name may span lines.
var reportLink = regexp.MustCompile(`(?ms)^\s*"(.*?)":` +
	`\s+waiting [^\n]*?(?:object|synchronizer) (0x[0-9a-f]+)` +
	`.*?which is held by (?:"(.*?)"\s*$|UNKNOWN)`)

// A waiter is a blocked thread as the report knows it. Its name alone may be another's too.
type waiter struct{ name, lockIdentity string }

// readDeadlock takes the owners of deadlocked ReentrantLocks, which only jstack -l tells otherwise.
// text begins after reportStart.
func (b *builder) readDeadlock(text string) {
	text, _, _ = strings.Cut(text, reportStart)
	text, _, _ = strings.Cut(text, reportEnd)
	links := reportLink.FindAllStringSubmatch(text, -1)
	chain := make([]*threaddump.Thread, len(links))
	for i, link := range links {
		chain[i] = b.waiters()[waiter{link[1], shortIdentity(link[2])}]
	}
	for i, link := range links {
		// Each link's owner is the next link's thread. The last link leads back to an earlier one.
		owner := i + 1
		if owner == len(links) {
			owner = slices.IndexFunc(links[:i], func(earlier []string) bool { return earlier[1] == link[3] })
		}
		if owner >= 0 && links[owner][1] == link[3] && chain[i] != nil && chain[owner] != nil {
			chain[owner].Holds = append(chain[owner].Holds, chain[i].Detail)
		}
	}
}

// waiters returns the blocked threads of a dump that has all its threads.
func (b *builder) waiters() map[waiter]*threaddump.Thread {
	if b.blocked == nil {
		b.blocked = map[waiter]*threaddump.Thread{}
		for i := range b.Threads {
			if t := &b.Threads[i]; t.State == watch.Blocked {
				b.blocked[waiter{t.Name, afterLast(t.Detail, "@")}] = t
			}
		}
	}
	return b.blocked
}
