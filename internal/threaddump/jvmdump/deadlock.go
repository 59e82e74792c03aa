package jvmdump

import (
	"regexp"
	"slices"
	"strings"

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

// A waiter identifies a blocked thread as the report does. Two threads may have the same name.
type waiter struct{ name, lockIdentity string }

// A deadlockLink says that a thread waits for a lock that the thread named owner holds.
type deadlockLink struct {
	waiter
	owner string
}

// readDeadlock gives each deadlocked ReentrantLock to its owner, which only jstack -l names otherwise.
// text begins after reportStart.
func (b *builder) readDeadlock(text string) {
	links := parseDeadlock(text)
	blocked := b.blockedThreads()
	for i, link := range links {
		// Each link's owner is the next link's thread. The last link leads back to an earlier one.
		next := i + 1
		if next == len(links) {
			next = slices.IndexFunc(links[:i], func(earlier deadlockLink) bool { return earlier.name == link.owner })
		}
		if next < 0 || links[next].name != link.owner {
			continue
		}
		thread, owner := blocked[link.waiter], blocked[links[next].waiter]
		if thread != nil && owner != nil {
			owner.HeldLocks = append(owner.HeldLocks, thread.BlockedOn)
		}
	}
}

// parseDeadlock returns the links of the one report that text begins with.
func parseDeadlock(text string) []deadlockLink {
	text, _, _ = strings.Cut(text, reportStart)
	text, _, _ = strings.Cut(text, reportEnd)
	var links []deadlockLink
	for _, match := range reportLink.FindAllStringSubmatch(text, -1) {
		links = append(links, deadlockLink{
			waiter: waiter{name: match[1], lockIdentity: shortIdentity(match[2])},
			owner:  match[3],
		})
	}
	return links
}

// blockedThreads returns the threads that wait for a known lock. The dump must have all its threads.
func (b *builder) blockedThreads() map[waiter]*threaddump.Thread {
	if b.waiters != nil {
		return b.waiters
	}
	b.waiters = map[waiter]*threaddump.Thread{}
	for i := range b.Threads {
		if thread := &b.Threads[i]; thread.BlockedOn != "" {
			b.waiters[waiter{thread.Name, b.hints[i].awaited.identity}] = thread
		}
	}
	return b.waiters
}
