package core

import "slices"

// A Holding is something that a task has borrowed, and that is wasted once the task is an orphan.
type Holding interface {
	// Orphan says that nobody waits for the holder any more. It may come just after the holding's release.
	Orphan()
}

// heldByTask names the task, because a goroutine of an earlier task may outlive that task.
type heldByTask struct {
	holding Holding
	task    *TaskContext
}

// Hold notes a holding until Release, and reports whether the task is an orphan already. It does nothing for a nil
// TaskContext.
func (c *TaskContext) Hold(h Holding) (orphaned bool) {
	t := c.Thread()
	if t == nil {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.holdings = append(t.holdings, heldByTask{h, c})
	return t.orphaned && t.task == c
}

// Release undoes Hold.
func (c *TaskContext) Release(h Holding) {
	t := c.Thread()
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.holdings = slices.DeleteFunc(t.holdings, func(held heldByTask) bool { return held.holding == h })
}

// MarkOrphaned tells the holdings of a running task that nobody waits for the task.
func (c *TaskContext) MarkOrphaned() {
	t := c.Thread()
	t.mu.Lock()
	t.orphaned = true
	holdings := slices.Clone(t.holdings)
	t.mu.Unlock() // a holding takes its pool's lock, which comes before a thread's
	for _, held := range holdings {
		if held.task == c {
			held.holding.Orphan()
		}
	}
}
