package jvmdump

import (
	"cmp"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// numberedKind is the kind of a group of numbered threads whose stacks show no executor.
const numberedKind watch.PoolKind = "threads"

// groupOf groups threads by their names without the worker's number, and by their executor where the
// dump names it. A group gets the name by which the pool's metrics and configuration know it.
func groupOf(thread *javaThread, executor watch.PoolKind) (_ threaddump.Group, numbered bool) {
	prefix, numbered := withoutCounter(thread.Name)
	if thread.poolUnknown || !numbered && executor == "" {
		return threaddump.Group{}, false
	}
	stem := cmp.Or(strings.TrimRight(prefix, "-_ #.:"), "unnamed")
	group := threaddump.Group{Key: prefix + " " + thread.container, FullName: stem}
	switch {
	case strings.HasPrefix(stem, "hystrix-"):
		group.Name = strings.TrimPrefix(stem, "hystrix-")
		group.Kind = watch.HystrixKind
	case isTomcatExecutor(stem):
		group.Name = strings.TrimSuffix(stem, "-exec")
		group.Kind = watch.TomcatKind
	default:
		short := strings.TrimSuffix(strings.TrimSuffix(stem, "-thread"), "-worker")
		group.Name = cmp.Or(short, stem)
		group.Kind = cmp.Or(executor, numberedKind)
	}
	return group, numbered
}

// joinShortened puts each thread whose stack is too short to show its executor in the pool of its namesakes.
func (b *builder) joinShortened() {
	executors := map[string]threaddump.Group{}
	for i := range b.Threads {
		if group := b.Threads[i].Group; group.Kind != numberedKind {
			executors[group.Key] = group
		}
	}
	for i, hints := range b.hints {
		if group, found := executors[b.Threads[i].Group.Key]; found && hints.shortened {
			b.Threads[i].Group = group
		}
	}
}

// joinByInnerNumber makes one pool of the executor threads whose names differ only in an unmarked number
// that is not last, as io-3-worker does. Such a number may instead count the executors, as it does in
// "HikariPool-2 housekeeper", and then the idle threads wait on different queues.
func (b *builder) joinByInnerNumber() {
	candidates := map[string][]int{}
	for i, hints := range b.hints {
		if thread := &b.Threads[i]; !hints.numbered && thread.Group.Kind == watch.JDKKind {
			masked := withInnerNumberMasked(thread.Name)
			candidates[masked] = append(candidates[masked], i)
		}
	}
	delete(candidates, "")
	for masked, indexes := range candidates {
		if len(indexes) == 1 || !b.mayShareAnExecutor(indexes) {
			continue
		}
		for _, i := range indexes {
			b.Threads[i].Group = threaddump.Group{Key: masked, Name: masked, FullName: masked, Kind: watch.JDKKind}
		}
	}
}

// mayShareAnExecutor is false if some of the threads at the indexes wait on different queues, or are in
// different containers.
func (b *builder) mayShareAnExecutor(indexes []int) bool {
	queues := map[object]bool{}
	containers := map[string]bool{}
	for _, i := range indexes {
		containers[b.hints[i].container] = true
		if b.hints[i].awaitsTask {
			queues[b.hints[i].awaited] = true
		}
	}
	return len(queues) <= 1 && len(containers) == 1
}

// isTomcatExecutor recognises the threads of a connector, such as http-nio-8080-exec, and of the shared executor.
func isTomcatExecutor(stem string) bool {
	isConnector := strings.HasPrefix(stem, "http") || strings.HasPrefix(stem, "ajp")
	return stem == "catalina-exec" || isConnector && strings.HasSuffix(stem, "-exec")
}
