package core

import (
	"slices"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
)

// mostLoadsTimed bounds the cost of each task's entry in TaskTimes. The tasks of further loads are timed as no load's.
const mostLoadsTimed = 32

// TaskTimes adds up how long a pool's tasks have queued and run, for each load. The pool's lock guards it.
type TaskTimes []watch.TaskTimes

// Add counts a task that has ended now.
func (t *TaskTimes) Add(load string, queued, ran, now time.Duration) {
	times := t.of(load)
	times.Tasks++
	times.Queued += float64(queued) / float64(time.Second)
	times.Ran += float64(ran) / float64(time.Second)
	if queued > ran {
		times.LastDelayed = now
	}
}

func (t *TaskTimes) of(load string) *watch.TaskTimes {
	for i := range *t {
		if (*t)[i].Load == load {
			return &(*t)[i]
		}
	}
	if len(*t) >= mostLoadsTimed && load != "" {
		return t.of("")
	}
	*t = append(*t, watch.TaskTimes{Load: load})
	return &(*t)[len(*t)-1]
}

// Describe returns a copy, for a snapshot.
func (t *TaskTimes) Describe() []watch.TaskTimes { return slices.Clone(*t) }
