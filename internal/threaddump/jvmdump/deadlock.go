package jvmdump

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// The JVM's own report of each deadlock is between these lines.
const (
	reportStart = "Found one Java-level deadlock:"
	reportEnd   = "Java stack information for the threads listed above"
)

// reportLink matches one link of the report: a thread's name, the address and the class of the lock
// that it waits for, and the name of that lock's owner. A name may span lines.
var reportLink = regexp.MustCompile(`(?ms)^\s*"(.*?)":` +
	`\s+waiting [^\n]*?(?:object |Object@|synchronizer )(0x[0-9a-f]+)(?:, \(?a ([^)\s]+))?` +
	`.*?which is held by (?:"(.*?)"\s*$|UNKNOWN)`)

// A deadlockLink says that a thread waits for a lock that the thread named owner holds.
type deadlockLink struct {
	name  string
	lock  object
	owner string
}

// A waiter identifies a blocked thread as the report does. Two threads may have the same name.
type waiter struct{ name, lockIdentity string }

func (l deadlockLink) waiter() waiter { return waiter{l.name, l.lock.identity} }

// parseDeadlock returns the links of one report. text begins after reportStart.
func parseDeadlock(text string) []deadlockLink {
	text, _, _ = strings.Cut(text, reportStart)
	text, _, _ = strings.Cut(text, reportEnd)
	text = text[:endOfLinks(text)]
	var links []deadlockLink
	for _, match := range reportLink.FindAllStringSubmatch(text, -1) {
		class := strings.ReplaceAll(match[3], "/", ".") // as jstack -F prints it
		links = append(links, deadlockLink{name: match[1], lock: newObject(class, match[2]), owner: match[4]})
	}
	return links
}

// endOfLinks returns the end of the last line that names an owner, so that the slow pattern is spared what follows.
func endOfLinks(text string) int {
	last := strings.LastIndex(text, "which is held by ")
	if last < 0 {
		return 0
	}
	if length := strings.Index(text[last:], "\"\n"); length >= 0 {
		return last + length + 1
	}
	return len(text)
}

// addReportedThreads completes a dump that began with a report, whose stacks may have been cut off or left out.
func (b *builder) addReportedThreads() {
	indexes := map[string]int{}
	for i := range b.Threads {
		indexes[b.Threads[i].Name] = i
	}
	blocked := b.blockedThreads()
	noStack := &watch.Stack{}
	for _, link := range slices.Concat(b.reports...) {
		if blocked[link.waiter()] != nil {
			continue
		}
		i, listed := indexes[link.name]
		if !listed || b.Threads[i].BlockedOn != "" {
			i = len(b.Threads)
			b.Threads = append(b.Threads, threaddump.Thread{Name: link.name, Stack: noStack})
			b.hints = append(b.hints, threadHints{})
		}
		b.hints[i].awaited = link.lock
		b.Threads[i].BlockedOn = link.lock.name()
		b.Threads[i].Activity = threaddump.BlockedOn(link.lock.name())
	}
}

// applyReports gives each deadlocked lock to its owner. For a ReentrantLock, only jstack -l names the owner otherwise.
func (b *builder) applyReports() {
	if b.reports == nil {
		return
	}
	if b.beganWithReport {
		b.addReportedThreads()
	}
	blocked := b.blockedThreads()
	for _, links := range b.reports {
		for i, link := range links {
			// Each link's owner is the next link's thread. The last link leads back to an earlier one.
			next := i + 1
			if next == len(links) {
				isOwner := func(earlier deadlockLink) bool { return earlier.name == link.owner }
				next = slices.IndexFunc(links[:i], isOwner)
			}
			if next < 0 || links[next].name != link.owner {
				continue
			}
			thread, owner := blocked[link.waiter()], blocked[links[next].waiter()]
			if thread != nil && owner != nil {
				owner.HeldLocks = append(owner.HeldLocks, thread.BlockedOn)
			}
		}
	}
}

// blockedThreads returns the threads that wait for a known lock.
func (b *builder) blockedThreads() map[waiter]*threaddump.Thread {
	blocked := map[waiter]*threaddump.Thread{}
	for i := range b.Threads {
		if thread := &b.Threads[i]; thread.BlockedOn != "" {
			blocked[waiter{thread.Name, b.hints[i].awaited.identity}] = thread
		}
	}
	return blocked
}

// hasThread reports whether the dump so far has a thread of that name.
func (b *builder) hasThread(name string) bool {
	if b.names == nil {
		b.names = map[string]bool{}
	}
	for ; b.namesIndexed < len(b.Threads); b.namesIndexed++ {
		b.names[b.Threads[b.namesIndexed].Name] = true
	}
	return b.names[name]
}
