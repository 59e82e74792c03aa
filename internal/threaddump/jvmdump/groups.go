package jvmdump

import (
	"cmp"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// numberedKind is the kind of a group of numbered threads whose stacks show no executor.
const numberedKind watch.PoolKind = "threads"

func withoutNumber(name string) string { return strings.TrimRight(name, "0123456789") }

func isNumbered(name string) bool { return withoutNumber(name) != name }

// groupOf groups threads by their names without the final number, and by their executor where the
// dump names it. A group gets the name by which the pool's metrics and configuration know it.
func groupOf(thread *javaThread, executor watch.PoolKind) threaddump.Group {
	if !isNumbered(thread.Name) && executor == "" {
		return threaddump.Group{}
	}
	prefix := withoutNumber(thread.Name)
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
	return group
}

// isTomcatExecutor recognises the threads of a connector, such as http-nio-8080-exec, and of the shared executor.
func isTomcatExecutor(stem string) bool {
	isConnector := strings.HasPrefix(stem, "http") || strings.HasPrefix(stem, "ajp")
	return stem == "catalina-exec" || isConnector && strings.HasSuffix(stem, "-exec")
}
