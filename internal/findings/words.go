package findings

import (
	"fmt"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// someWorkers returns words such as "7 of 8 pricing workers".
func someWorkers(count int, size watch.Maybe[int], p *watch.Pool) string {
	return fmt.Sprintf("%d of %v %s %s", count, size, p.Name, wording.Form(size.Value, "worker", "workers"))
}

// orphansOf returns words such as "2 of 8 pricing workers are orphans", given their end for one orphan and for several.
func orphansOf(p *watch.Pool, singular, plural string) string {
	return someWorkers(p.Orphans.Value, p.Size, p) + " " + wording.Form(p.Orphans.Value, singular, plural)
}

// roughly returns a time to a tenth of a second.
func roughly(d time.Duration) string { return watch.Brief(d.Round(100 * time.Millisecond)) }

func poolSetting(p *watch.Pool, key string) watch.Path {
	return watch.PoolSection.Entry(p.Name).Key(key)
}

// prepositions has the states in which a thread waits for some named thing, with the word before that name.
var prepositions = map[watch.State]string{watch.Waiting: "for", watch.Reading: "from", watch.Blocked: "on"}

// hasObject reports whether a wait is for some named thing.
func hasObject(w watch.Wait) bool { return w.State == watch.Reading || isForAnotherThread(w) }

// describeWait returns words such as "reading from data".
func describeWait(w watch.Wait) string {
	if !hasObject(w) {
		return string(w.State)
	}
	return fmt.Sprintf("%s %s %s", w.State, prepositions[w.State], w.Detail)
}

// inFunction returns words such as " in Shop.pay" for where a thread is in the application's code, or "" if that is
// unknown.
func inFunction(s *watch.Snapshot, t *watch.Thread) string {
	if function := s.StackOf(t).Brief(); function != "" {
		return " in " + function
	}
	return ""
}

func waitOf(t *watch.Thread) watch.Wait {
	return watch.Wait{State: t.State, Detail: t.Detail, Deaf: t.Deaf}
}

// isForAnotherThread reports whether another thread, rather than the outside world, would end a wait.
func isForAnotherThread(w watch.Wait) bool {
	return w.State == watch.Waiting || w.State == watch.Blocked
}
