package jvmdump

import (
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump/frametable"
	"github.com/pooltop/pooltop/internal/threaddump/frametable/frametest"
)

func TestEachRowOfTheFrameTableHasASampleStack(t *testing.T) {
	frametest.Run(t, frameTable, "testdata/stacks.txt", func(table frametable.Table, functions []string) string {
		stack := classify(table, functions)
		words := []string{string(stack.activity.State)}
		if stack.activity.Detail != "" {
			words = append(words, stack.activity.Detail)
		}
		if stack.activity.Deaf {
			words = append(words, "deaf")
		}
		if stack.activity.Reason != watch.NoReason {
			words = append(words, "with a reason")
		}
		if stack.Place.Function != "" {
			words = append(words, "in "+stack.Place.Function)
		}
		if stack.executor != "" {
			words = append(words, "on "+string(stack.executor))
		}
		if stack.pinned {
			words = append(words, "pinned")
		}
		if stack.carrier {
			words = append(words, "a carrier")
		}
		return strings.Join(words, ", ")
	})
}

func TestAFrameLosesItsModule(t *testing.T) {
	want := watch.Frame{Function: "java.lang.Thread.run", Location: "Thread.java:840"}
	for _, line := range []string{
		"java.lang.Thread.run(Thread.java:840)",
		"java.lang.Thread.run(java.base@17.0.9/Thread.java:840)",
		"java.base/java.lang.Thread.run(Thread.java:840)",
	} {
		if got := parseFrame(line); got != want {
			t.Errorf("parseFrame(%q) = %#v", line, got)
		}
	}
}
