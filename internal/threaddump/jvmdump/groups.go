package jvmdump

import (
	"cmp"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

const digits = "0123456789"

func isNumbered(name string) bool { return strings.TrimRight(name, digits) != name }

// groupOf goes by a thread's name without its number, and by its executor where the dump
// tells that. A pool is named as its metrics and its configuration name it.
func groupOf(j *javaThread, s *shape) threaddump.Group {
	prefix := strings.TrimRight(j.Name, digits)
	stem := strings.TrimRight(prefix, "-_ #.:")
	if !isNumbered(j.Name) && s.executor == "" {
		return threaddump.Group{}
	}
	g := threaddump.Group{Key: prefix + " " + j.container, Name: stem, Longer: stem, Kind: cmp.Or(s.executor, "threads")}
	switch {
	case stem == "":
		g.Name, g.Longer = "unnamed", "unnamed"
	case strings.HasPrefix(stem, "hystrix-"):
		g.Name, g.Kind = strings.TrimPrefix(stem, "hystrix-"), watch.HystrixKind
	case strings.HasSuffix(stem, "-exec") && (strings.HasPrefix(stem, "http") || strings.HasPrefix(stem, "ajp") || stem == "catalina-exec"):
		g.Name, g.Kind = strings.TrimSuffix(stem, "-exec"), watch.TomcatKind
	default:
		g.Name = cmp.Or(strings.TrimSuffix(strings.TrimSuffix(stem, "-thread"), "-worker"), stem)
	}
	return g
}
