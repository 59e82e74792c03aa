package dumpfile_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/threaddump/dumpfile"
)

func seriesOf(t *testing.T, text string) []watch.Snapshot {
	t.Helper()
	series, err := dumpfile.Series([]string{dumpfile.Stdin}, strings.NewReader(text), time.Second)
	if err != nil {
		t.Fatal(err)
	}
	return series
}

func TestOneFileMayHoldEveryFormat(t *testing.T) {
	files := []string{
		"locks-jdk25-dumpfile.json", "mix-jdk17-jstack.txt", "locks-jdk17-threadinfo.json", "go-debug2.txt",
	}
	var joined string
	var want, got []int
	for _, file := range files {
		text, err := os.ReadFile("../../../testdata/dumps/" + file)
		if err != nil {
			t.Fatal(err)
		}
		want = append(want, len(seriesOf(t, string(text))[0].Stacks))
		joined += string(text)
		if strings.HasSuffix(file, ".json") {
			joined = strings.TrimSpace(joined) // as curl leaves it
		}
	}
	for _, s := range seriesOf(t, joined) {
		got = append(got, len(s.Stacks))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the dumps have %v stacks, want %v", got, want)
	}
}

func TestADumpWithNoStackAmongOthersHasANotice(t *testing.T) {
	series := seriesOf(t, "Full thread dump VM:\n"+jstack(0, worker{"a-1", reading}))
	if len(series) != 1 || !strings.Contains(series[0].Notice, ":1: the dump is cut off") {
		t.Errorf("%d dumps, and %q", len(series), series[0].Notice)
	}
}

// A worker is a thread of an executor, with the top of its stack.
type worker struct{ name, stack string }

const (
	reading   = "\tat sun.nio.ch.NioSocketImpl.implRead(N.java:1)\n"
	computing = "\tat shop.Prices.add(Prices.java:1)\n"
)

func parked(address, under string) string {
	return "\tat jdk.internal.misc.Unsafe.park(Native Method)\n\t- parking to wait for  <" + address + "> (a x.Y)\n" +
		"\tat java.util.concurrent." + under + "(Z.java:1)\n"
}

func idleOn(queue string) string { return parked(queue, "ThreadPoolExecutor.getTask") }

func jstack(second int, workers ...worker) string {
	text := fmt.Sprintf("2026-01-02 03:04:%02d\nFull thread dump OpenJDK:\n\n", second)
	for i, w := range workers {
		text += fmt.Sprintf("\"%s\" #%d prio=5 tid=0x1\n%s", w.name, i+1, w.stack) +
			"\tat java.util.concurrent.ThreadPoolExecutor.runWorker(T.java:1)\n\n"
	}
	return text + "JNI global refs: 1\n\n"
}

func TestRepeatedNamesMeanSeveralPools(t *testing.T) {
	a, b := idleOn("0xa"), idleOn("0xb")
	for name, c := range map[string]struct {
		workers []worker
		want    string // each pool's busy workers and size, and then the findings
	}{
		"one stuck and one idle": {
			[]worker{{"w-1", reading}, {"w-2", reading}, {"w-1", a}, {"w-2", a}}, "w 2/2, w (2) 0/2, stuck-reading",
		},
		"started in turns": {
			[]worker{{"w-1", a}, {"w-1", reading}, {"w-2", reading}, {"w-2", a}}, "w 2/2, w (2) 0/2, stuck-reading",
		},
		"of different sizes": {
			[]worker{{"w-1", reading}, {"w-1", a}, {"w-2", reading}, {"w-3", reading}},
			"w 3/3, w (2) 0/1, stuck-reading",
		},
		"both busy": {
			[]worker{{"w-1", reading}, {"w-1", computing}, {"w-2", computing}, {"w-2", reading}},
			"w 2/2, w (2) 2/2, stuck-reading",
		},
		"both partly idle": {
			[]worker{{"w-1", a}, {"w-2", reading}, {"w-1", reading}, {"w-2", b}, {"w-3", b}}, "w 1/2, w (2) 1/3",
		},
		"one name for all": {[]worker{{"w-1", reading}, {"w-1", reading}, {"w-1", reading}}, "w 3/3, stuck-reading"},
	} {
		last := seriesOf(t, jstack(0, c.workers...)+jstack(5, c.workers...))[1]
		var got []string
		for _, p := range last.Pools {
			got = append(got, fmt.Sprintf("%s %v/%v", p.Name, p.Active, p.Size))
		}
		for _, f := range findings.Of(&last) {
			got = append(got, string(f.ID))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}

func TestANameIsReadAsItsProgramGaveIt(t *testing.T) {
	for printed, want := range map[string]string{
		"rocket\xed\xa0\xbd\xed\xba\x80-1": "rocket🚀-1",
		"nul\xc0\x80-1":                    "nul\x00-1",
		"half\xed\xa0\xbd-1":               "half\xed\xa0\xbd-1",
		"two\nlines-1":                     "two\nlines-1",
		"\nfirst":                          "\nfirst",
		"last\n":                           "last\n",
		"SELECT \"a\"\n\nat time zone\n-1": "SELECT \"a\"\n\nat time zone\n-1",
	} {
		s := seriesOf(t, jstack(0, worker{"before", computing}, worker{printed, reading}))[0]
		got := map[string]int{}
		for _, thread := range s.Threads() {
			got[thread.Name] = len(s.StackOf(thread).Frames)
		}
		if len(got) != 2 || got["before"] != 2 || got[want] != 2 {
			t.Errorf("want %q, but the threads and their frames are %#v", want, got)
		}
	}
}

func TestADeadlockIsFoundWhateverItsThreadsAreCalled(t *testing.T) {
	for _, names := range [][2]string{{"w-1", "w-1"}, {"a\nb-1", "a\nb-2"}} {
		const lock = "locks.ReentrantLock.lock"
		const link = "\"%s\":\n  waiting for ownable synchronizer %s, (a x.Y),\n  which is held by \"%s\"\n\n"
		text := jstack(0, worker{names[0], parked("0xa", lock)}, worker{names[1], parked("0xb", lock)}) +
			"Found one Java-level deadlock:\n=====\n" +
			fmt.Sprintf(link, names[0], "0xa", names[1]) + fmt.Sprintf(link, names[1], "0xb", names[0])
		if found := findings.Of(&seriesOf(t, text)[0]); len(found) != 1 || found[0].ID != findings.Deadlock {
			t.Errorf("%q: %+v", names, found)
		}
	}
}

func TestDumpsArePlacedInTimeByWhatTheyState(t *testing.T) {
	dump := func(second int, name, elapsed string) string {
		return strings.Replace(jstack(second, worker{name, reading}), "prio=5", "prio=5 "+elapsed, 1)
	}
	const untimed = "\"a-1\" - Thread t@1\n" + reading
	const zoned = `{"threadDump": {"time": "2026-01-02T09:00:00Z",
		"threads": [{"tid": "1", "name": "a-1", "stack": ["a.B.c(B.java:1)"]}]}}`
	tests := map[string]struct {
		text       string
		gap, stuck time.Duration
		notice     string
	}{
		"timestamps, out of order": {dump(9, "a-1", "") + dump(4, "a-1", ""), 5 * time.Second, 5 * time.Second, ""},
		"uptimes, which are finer": {
			dump(0, "a-1", "elapsed=10s") + dump(5, "a-1", "elapsed=14s"), 4 * time.Second, 4 * time.Second, "",
		},
		"a restart": {
			dump(0, "a-1", "elapsed=10s") + dump(5, "a-1", "elapsed=11s"), 5 * time.Second, 0, "another process",
		},
		"no thread in common": {dump(0, "a-1", "") + dump(5, "b-1", ""), 5 * time.Second, 0, "another process"},
		"local time and UTC":  {dump(0, "a-1", "") + zoned, time.Second, 0, "a second apart"},
		"no times":            {untimed + untimed, time.Second, 0, "a second apart"},
	}
	for name, test := range tests {
		last := seriesOf(t, test.text)[1]
		stuck := last.At - last.Pools[0].Workers[0].Since
		noticeFits := strings.Contains(last.Notice, test.notice) && (last.Notice == "") == (test.notice == "")
		if last.At != test.gap || stuck != test.stuck || !noticeFits {
			t.Errorf("%s: a gap of %v, stuck for %v, and the notice %q", name, last.At, stuck, last.Notice)
		}
	}
}
