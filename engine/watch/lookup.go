package watch

import "iter"

// Pool returns the pool of that name, or nil.
func (s *Snapshot) Pool(name string) *Pool {
	for i := range s.Pools {
		if s.Pools[i].Name == name {
			return &s.Pools[i]
		}
	}
	return nil
}

// Threads yields every thread, with the name of its pool or loader, which is empty for
// a caller. The slots of a pool that lends them are not threads.
func (s *Snapshot) Threads() iter.Seq2[string, *Thread] {
	return func(yield func(string, *Thread) bool) {
		all := func(owner string, threads []Thread) bool {
			for i := range threads {
				if !yield(owner, &threads[i]) {
					return false
				}
			}
			return true
		}
		for i := range s.Pools {
			if p := &s.Pools[i]; p.Kind != BorrowKind && !all(p.Name, p.Workers) {
				return
			}
		}
		for i := range s.Loaders {
			if !all(s.Loaders[i].Name, s.Loaders[i].Threads) {
				return
			}
		}
		all("", s.Callers)
	}
}

// StackOf returns a thread's stack, which is empty if it is unknown.
func (s *Snapshot) StackOf(t *Thread) *Stack {
	if t.Stack < 1 || t.Stack > len(s.Stacks) {
		return &Stack{}
	}
	return &s.Stacks[t.Stack-1]
}

// ByStack returns, for each of the snapshot's Stacks, the threads that have that stack.
func (s *Snapshot) ByStack() [][]*Thread {
	groups := make([][]*Thread, len(s.Stacks))
	for _, t := range s.Threads() {
		if t.Stack >= 1 && t.Stack <= len(groups) {
			groups[t.Stack-1] = append(groups[t.Stack-1], t)
		}
	}
	return groups
}
