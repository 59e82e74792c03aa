package dumpfile

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump"
)

const (
	// unknownGap is how far apart dumps are drawn that do not say when they were taken.
	unknownGap = time.Second
	// minGap keeps apart two dumps that have the same timestamp.
	minGap = time.Millisecond
	// timestampError is how far apart two timestamps, each cut to the second, may put one instant.
	timestampError = 2 * time.Second

	maxNotices = 10
)

const (
	untimedNotice = "The dumps do not say when they were taken by one clock, " +
		"so they are drawn a second apart, in the order given."
	otherProcessNotice = "Dump %d seems to be of another process than the one before it."
)

// Series returns a snapshot for each dump of some files, in the order in which the dumps were taken.
// If the files have no dump, the snapshots are of the lines that hold a pool's state.
// It returns an error if any file has neither. timeout is the Timeout of a threaddump.Tracker.
func Series(paths []string, stdin io.Reader, timeout time.Duration) ([]watch.Snapshot, error) {
	found, notices, err := readAll(paths, stdin)
	if err != nil {
		return nil, err
	}
	if found.borrowFileTimes() {
		notices = append(notices, fileTimesNotice)
	}
	log := newPoolLog(found.samples)
	var series []watch.Snapshot
	var timeNotices []string
	if len(found.dumps) == 0 {
		series, timeNotices = log.series()
	} else {
		series, timeNotices = dumpSeries(found.dumps, timeout)
		log.addTo(series, found.dumps)
	}

	notice := joinNotices(slices.Concat(notices, timeNotices, log.notices))
	for i := range series {
		snapshot := &series[i]
		snapshot.Name = nameOf(paths)
		snapshot.Clock = watch.DumpClock
		snapshot.Length = watch.Known(series[len(series)-1].At)
		snapshot.Notice = strings.TrimSpace(notice + "\n" + snapshot.Notice)
	}
	return series, nil
}

// dumpSeries sorts dumps into the order in which they were taken, and returns a snapshot for each.
func dumpSeries(dumps []threaddump.Dump, timeout time.Duration) (series []watch.Snapshot, notices []string) {
	timed := shareAClock(dumps)
	if timed {
		slices.SortStableFunc(dumps, func(a, b threaddump.Dump) int { return a.Taken.Compare(b.Taken) })
	}

	tracker := threaddump.Tracker{Timeout: timeout}
	series = make([]watch.Snapshot, len(dumps))
	var at time.Duration
	for i := range dumps {
		if i > 0 {
			gap, gapKnown := gapBetween(&dumps[i-1], &dumps[i], timed)
			at += gap
			switch {
			case !sameProcess(&dumps[i-1], &dumps[i], timed):
				tracker.Reset()
				notices = append(notices, fmt.Sprintf(otherProcessNotice, i+1))
			case !gapKnown:
				tracker.Reset()
				notices = append(notices, untimedNotice)
			}
		}
		dumps[i].AddCaveat(framelessNotice(dumps[i].Frameless))
		series[i] = tracker.Add(&dumps[i], at)
	}
	return series, notices
}

func framelessNotice(count int) string {
	switch count {
	case 0:
		return ""
	case 1:
		return "1 thread with no frames is left out. The runtime's own threads have none."
	default:
		return fmt.Sprintf("%d threads with no frames are left out. The runtime's own threads have none.", count)
	}
}

// shareAClock reports whether every dump has a timestamp, and the timestamps can be compared.
// A local time cannot be compared with an instant.
func shareAClock(dumps []threaddump.Dump) bool {
	return !slices.ContainsFunc(dumps, func(dump threaddump.Dump) bool {
		return dump.Taken.IsZero() || dump.Zoned != dumps[0].Zoned
	})
}

// joinNotices returns a line for each notice, leaving out repeats and counting the excess.
func joinNotices(notices []string) string {
	notices = slices.Compact(notices)
	if excess := len(notices) - maxNotices; excess > 1 {
		notices = append(notices[:maxNotices], fmt.Sprintf("%d more such notices are left out.", excess))
	}
	return strings.Join(notices, "\n")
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

// gapBetween returns the time from one dump to the next. It prefers the uptimes, which are finer
// than the second of a timestamp. timed is true if the dumps share a clock.
func gapBetween(earlier, later *threaddump.Dump, timed bool) (gap time.Duration, known bool) {
	byUptime := later.Uptime - earlier.Uptime
	switch {
	case earlier.Uptime > 0 && byUptime > 0 && (!timed || startedTogether(earlier, later)):
		return byUptime, true
	case timed:
		return max(later.Taken.Sub(earlier.Taken), minGap), true
	default:
		return unknownGap, false
	}
}

// startedTogether reports whether the timestamps and uptimes of two dumps put their processes' starts at one time.
func startedTogether(earlier, later *threaddump.Dump) bool {
	byUptime := later.Uptime - earlier.Uptime
	byClock := later.Taken.Sub(earlier.Taken)
	return (byUptime - byClock).Abs() <= timestampError
}

// sameProcess is false of dumps that share no thread's name, or whose processes began at different times.
func sameProcess(earlier, later *threaddump.Dump, timed bool) bool {
	startsKnown := timed && earlier.Uptime > 0 && later.Uptime > 0
	if startsKnown && !startedTogether(earlier, later) {
		return false
	}
	names := map[string]bool{}
	for i := range earlier.Threads {
		names[earlier.Threads[i].Name] = true
	}
	return slices.ContainsFunc(later.Threads, func(thread threaddump.Thread) bool { return names[thread.Name] })
}
