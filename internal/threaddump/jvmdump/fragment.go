package jvmdump

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// unnamedThread labels a thread whose header was not pasted.
const unnamedThread = "unnamed thread"

// stackBottoms are the methods in which a thread begins.
var stackBottoms = []string{"java.lang.Thread.run", "java.util.concurrent.ForkJoinWorkerThread.run"}

// ReadFragment returns the dump of a text that has frames and no header, as when one stack is pasted.
// It stops at an exception, whose frames say where a thread was, and not where the thread is.
func ReadFragment(text string) ([]threaddump.Dump, error) {
	b := &builder{Dump: threaddump.Dump{Line: 1}}
	thread := namelessHeader(unnamedThread).thread
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "- "):
			thread.readLine(line)
		case thread.readBareFrame(strings.TrimPrefix(line, "at ")):
			if slices.Contains(stackBottoms, parseFrame(thread.trace[len(thread.trace)-1]).Function) {
				b.add(&thread)
				thread = namelessHeader(unnamedThread).thread
			}
		case isException(line):
			return finishFragment(b, &thread), nil
		}
		if len(b.Threads) > limits.DumpThreads.Max {
			return nil, limits.DumpThreads
		}
	}
	return finishFragment(b, &thread), nil
}

func finishFragment(b *builder, last *javaThread) []threaddump.Dump {
	if len(last.trace) > 0 {
		b.add(last)
	}
	return finishAll([]*builder{b})
}
