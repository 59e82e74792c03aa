package dumpfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// unknownGap is how far apart dumps are drawn that do not say when they were taken.
const unknownGap = time.Second

// stampError is how far apart two timestamps, each cut to the second, may put one instant.
const stampError = 2 * time.Second

const mostNotices = 10

const untimedNotice = "The dumps do not say when they were taken by one clock, " +
	"so they are drawn a second apart, in the order given."

// Series returns a snapshot for each dump of some files, in the order taken. timeout is
// that of a threaddump.Tracker.
func Series(paths []string, stdin io.Reader, timeout time.Duration) ([]watch.Snapshot, error) {
	dumps, notices, err := readAll(paths, stdin)
	if err != nil {
		return nil, err
	}
	timed := !slices.ContainsFunc(dumps, func(d threaddump.Dump) bool {
		return d.Taken.IsZero() || d.Zoned != dumps[0].Zoned // a local time cannot be set against an instant
	})
	if timed {
		slices.SortStableFunc(dumps, func(a, b threaddump.Dump) int { return a.Taken.Compare(b.Taken) })
	}
	tracker, at := threaddump.Tracker{Timeout: timeout}, time.Duration(0)
	series := make([]watch.Snapshot, len(dumps))
	for i := range dumps {
		if i > 0 {
			gap, known := between(&dumps[i-1], &dumps[i], timed)
			if at += gap; !sameProcess(&dumps[i-1], &dumps[i], timed) {
				tracker.Reset()
				notices = append(notices, fmt.Sprintf("Dump %d seems to be of another process than the one before it.", i+1))
			} else if !known {
				tracker.Reset()
				notices = append(notices, untimedNotice)
			}
		}
		series[i] = tracker.Add(&dumps[i], at)
	}
	notices = slices.Compact(notices)
	if more := len(notices) - mostNotices; more > 1 {
		notices = append(notices[:mostNotices], fmt.Sprintf("%d more such notices are left out.", more))
	}
	notice := strings.Join(notices, "\n")
	for i := range series {
		s := &series[i]
		s.Name, s.Clock, s.Length = nameOf(paths), watch.DumpClock, watch.Known(at)
		s.Notice = strings.TrimSpace(notice + "\n" + s.Notice)
	}
	return series, nil
}

func nameOf(paths []string) string {
	switch {
	case len(paths) > 1:
		return fmt.Sprintf("%s and %d more", filepath.Base(paths[0]), len(paths)-1)
	case paths[0] == Stdin:
		return "standard input"
	default:
		return filepath.Base(paths[0])
	}
}

// between prefers the threads' ages, which are finer than the second of a timestamp.
func between(a, b *threaddump.Dump, timed bool) (gap time.Duration, known bool) {
	const least = time.Millisecond
	byAge, byClock := b.Uptime-a.Uptime, b.Taken.Sub(a.Taken)
	switch {
	case a.Uptime > 0 && byAge > 0 && (!timed || (byAge-byClock).Abs() <= stampError):
		return byAge, true
	case timed:
		return max(byClock, least), true
	default:
		return unknownGap, false
	}
}

// sameProcess is false of dumps that share no thread, or whose processes began at different times.
func sameProcess(a, b *threaddump.Dump, timed bool) bool {
	if timed && a.Uptime > 0 && b.Uptime > 0 && (b.Uptime-a.Uptime-b.Taken.Sub(a.Taken)).Abs() > stampError {
		return false
	}
	names := map[string]bool{}
	for i := range a.Threads {
		names[a.Threads[i].Name] = true
	}
	return slices.ContainsFunc(b.Threads, func(t threaddump.Thread) bool { return names[t.Name] })
}

func readAll(paths []string, stdin io.Reader) (all []threaddump.Dump, notices []string, _ error) {
	count := 0
	for _, path := range paths {
		dumps, err := readPath(path, stdin)
		if failure, is := errors.AsType[*fs.PathError](err); is {
			err = failure.Err
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, d := range dumps {
			if count += len(d.Threads); d.CutAt > 0 {
				notices = append(notices, fmt.Sprintf("%s:%d: the dump is cut off or damaged here, so threads are missing, and the last may be misread.", path, d.CutAt))
			}
		}
		all = append(all, slices.DeleteFunc(dumps, func(d threaddump.Dump) bool { return len(d.Threads) == 0 })...)
		if count > limits.DumpThreads.Max {
			return nil, nil, fmt.Errorf("%s: %w", path, limits.DumpThreads)
		}
	}
	return all, notices, nil
}

func readPath(path string, stdin io.Reader) ([]threaddump.Dump, error) {
	if path == Stdin {
		return read(stdin, 0)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.Size() > int64(limits.DumpBytes.Max):
		return nil, limits.DumpBytes
	default:
		return read(file, info.Size())
	}
}
