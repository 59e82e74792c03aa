package jvmdump

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// unnamedThread labels a thread whose header was not pasted.
const unnamedThread = "unnamed thread"

// stackBottoms are the methods in which a thread begins.
var stackBottoms = []string{"java.lang.Thread.run", "java.util.concurrent.ForkJoinWorkerThread.run"}

// framesInLine captures each frame of a line that has more than a frame: a log's prefix, Logback's name of a jar, or
// the other frames of a stack that has lost its line breaks.
var framesInLine = regexp.MustCompile(`(?:^|\s)at ([^\s(]+\([^()]*\))`)

// lockInLine captures what a line says of a lock, after a log's prefix.
var lockInLine = regexp.MustCompile(`\s- ((?:locked|waiting|parking) .*)`)

// errOnlyException is the error for a text whose only frames are an exception's.
var errOnlyException = errors.New("it has an exception's trace, which says where a thread was, and names no " +
	"pool that turned work away; take a dump while the trouble lasts, with jcmd PID Thread.print, and open that")

// FramesIn returns the text of each frame that follows an "at" in a line.
func FramesIn(line string) []string {
	if !strings.Contains(line, "at ") { // which spares most lines the pattern
		return nil
	}
	var frames []string
	for _, match := range framesInLine.FindAllStringSubmatch(line, -1) {
		frames = append(frames, match[1])
	}
	return frames
}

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
		case strings.Contains(line, "- ") && lockInLine.MatchString(line):
			thread.readLock(submatch(lockInLine, line))
		case isException(line):
			if len(b.Threads) == 0 && len(thread.trace) == 0 && hasFrames(text) {
				return nil, errOnlyException
			}
			return finishFragment(b, &thread), nil
		default:
			for _, frame := range possibleFrames(line) {
				if thread.readBareFrame(frame) && slices.Contains(stackBottoms, parseFrame(frame).Function) {
					b.add(&thread)
					thread = namelessHeader(unnamedThread).thread
				}
			}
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

// possibleFrames returns the whole line if it has no "at", since some tools print frames without that word.
func possibleFrames(line string) []string {
	if frames := FramesIn(line); frames != nil {
		return frames
	}
	return []string{line}
}

func hasFrames(text string) bool {
	for line := range strings.Lines(text) {
		if FramesIn(line) != nil {
			return true
		}
	}
	return false
}
