package jvmdump

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// GroupOfWorkers returns the group that a dump would give the threads of one pool, which has at least one. The
// group's kind is the given one, unless the threads' names show a library. Most of the threads decide, because
// a task may rename its thread.
func GroupOfWorkers(threadNames []string, kind watch.PoolKind) threaddump.Group {
	votes := map[threaddump.Group]int{}
	masked := map[string]bool{}
	for _, name := range threadNames {
		var thread javaThread
		thread.Name = name
		group, _ := groupOf(&thread, kind)
		votes[group]++
		masked[withInnerNumberMasked(name)] = true
	}
	if len(votes) > 1 && len(masked) == 1 && !masked[""] {
		name := withInnerNumberMasked(threadNames[0])
		return threaddump.Group{Key: name, Name: name, FullName: name, Kind: kind}
	}
	return slices.MinFunc(slices.Collect(maps.Keys(votes)), func(a, b threaddump.Group) int {
		return cmp.Or(votes[b]-votes[a], len(a.Key)-len(b.Key), cmp.Compare(a.Key, b.Key))
	})
}
