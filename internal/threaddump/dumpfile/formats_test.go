package dumpfile_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/threaddump/dumpfile"
)

func sample(tb testing.TB, name string) string {
	tb.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func packed(text string) string {
	var archive bytes.Buffer
	writer := gzip.NewWriter(&archive)
	_, _ = io.WriteString(writer, text) // a buffer never fails
	_ = writer.Close()
	return archive.String()
}

// outline returns how many threads are in each state, and the members of each deadlock.
func outline(s *watch.Snapshot) string {
	states := map[watch.State]int{}
	for _, thread := range s.Threads() {
		states[thread.State]++
	}
	text := strings.TrimPrefix(fmt.Sprint(states), "map")
	for _, f := range findings.Of(s) {
		if f.ID == findings.Deadlock {
			text += fmt.Sprint(" deadlock ", slices.Sorted(slices.Values(f.Members)))
		}
	}
	return text
}

var outlines = map[string]string{
	"javacore.txt":    "[blocked:2] deadlock [grader-1 grader-2]",
	"jdk7.txt":        "[blocked:2] deadlock [grader-1 grader-2]",
	"report.txt":      "[blocked:2] deadlock [baker packer]",
	"forced.txt":      "[idle:1 reading:1]",
	"dropwizard.txt":  "[blocked:3 reading:1]",
	"pinned.txt":      "[reading:2]",
	"fragment.txt":    "[waiting:1]",
	"threadinfo.txt":  "[blocked:2 idle:4 running:1] deadlock [dock-1 dock-2]",
	"plain-jdk21.txt": "[idle:8 running:1 sleeping:5]",
	"plain-jdk25.txt": "[blocked:4 idle:9 running:3 sleeping:1] deadlock [pool-1-thread-1 pool-1-thread-2]",
}

func quoted(text string) string {
	literal, _ := json.Marshal(text) // a string never fails
	return string(literal)
}

var waysToSave = map[string]func(text string) string{
	"as it is":        func(text string) string { return text },
	"gzip":            packed,
	"CRLF":            func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"from a web page": func(text string) string { return strings.ReplaceAll(text, " ", "\u00a0") },
	"in colour":       func(text string) string { return strings.ReplaceAll(text, "\n", "\x1b[0m\n\x1b[1;32m") },
	"prefixed": func(text string) string {
		return mapLines(text, func(n int, line string) string { return fmt.Sprintf("web-1 | %d | %s", n, line) })
	},
	"one string":                  func(text string) string { return `{"a": 1, "b": {"c": ` + quoted(text) + "}}\n" },
	"one string of indented JSON": func(text string) string { return "{\n  \"c\": " + quoted(text) + "\n}\n" },
	"one string inside Docker's": func(text string) string {
		return `{"log":` + quoted(`{"msg":`+quoted(text)+"}\n") + "}\n"
	},
	"an entry for each line": func(text string) string {
		return mapLines(text, func(_ int, line string) string {
			return `{"level":"info","body":` + quoted(strings.TrimSuffix(line, "\n")) + "}\n"
		})
	},
}

func TestEachFormatOpensHoweverItWasSaved(t *testing.T) {
	for file, want := range outlines {
		for how, save := range waysToSave {
			t.Run(file+"/"+how, func(t *testing.T) {
				series := seriesOf(t, save(sample(t, file)))
				if got := outline(&series[0]); got != want || len(series) != 1 {
					t.Errorf("got %d dumps, the first with %s; want one with %s", len(series), got, want)
				}
				if strings.Contains(series[0].Notice, "cut off") {
					t.Errorf("a whole dump has the notice %q", series[0].Notice)
				}
			})
		}
	}
}

func TestSeveralDumpsInOneFileAreSeveral(t *testing.T) {
	for file, want := range outlines {
		if file == "pinned.txt" || file == "fragment.txt" { // which are stacks, and have no start or end
			continue
		}
		series := seriesOf(t, strings.Repeat(sample(t, file), 3))
		if got := outline(&series[len(series)-1]); len(series) != 3 || got != want {
			t.Errorf("%s: got %d dumps, the last with %s", file, len(series), got)
		}
	}
}

func TestOtherShapesOfPastedText(t *testing.T) {
	report := sample(t, "report.txt")
	links, _, _ := strings.Cut(report, "Java stack information")
	forcedLinks := strings.NewReplacer("monitor 0x", "Monitor@0x", "(object ", "(Object@").Replace(links)
	const parkedJ9 = `3XMTHREADINFO "%s" J9VMThread:0x%d, state:P, prio=5
3XMTHREADBLOCK Parked on: java/ReentrantLock$NonfairSync@0xA%[3]d Owned by: "x" (J9VMThread:0x%[3]d)
4XESTACKTRACE at jdk/internal/misc/Unsafe.park(Native Method)
4XESTACKTRACE at java/util/concurrent/locks/ReentrantLock.lock(ReentrantLock.java:322(Compiled Code))
`
	const oldJ9Lock = "3LKMONOBJECT x/Y@00A%d/00B0: owner \"x\" (0x%[1]d), entry count 1\n3LKWAITER \"y\" (0x%d)\n"
	const oldJ9 = "3XMTHREADINFO \"%s\" (TID:0x%d, sys_thread_t:0x9, state:B, native ID:0x9) prio=5\n" +
		"4XESTACKTRACE at x/Y.z(Y.java:1)\n"
	const owned = "\"%s\" Id=%d BLOCKED on x.Y@%d owned by \"x\" Id=%[3]d\n" + computing
	const cycle = "[blocked:2] deadlock [a b]"
	for name, test := range map[string]struct{ text, want string }{
		"a report with no stacks": {links, outlines["report.txt"]},
		"a report that is cut":    {report[:strings.LastIndex(report, "- waiting")], outlines["report.txt"]},
		"jstack -F with a report": {
			forcedLinks + sample(t, "forced.txt"), "[blocked:2 idle:1 reading:1] deadlock [baker packer]",
		},
		"a javacore's parked threads": {fmt.Sprintf(parkedJ9, "a", 1, 2) + fmt.Sprintf(parkedJ9, "b", 2, 1), cycle},
		"an old javacore's section of locks": {
			"0SECTION LOCKS\n" + fmt.Sprintf(oldJ9Lock, 1, 2) + fmt.Sprintf(oldJ9Lock, 2, 1) +
				fmt.Sprintf(oldJ9, "a", 1) + fmt.Sprintf(oldJ9, "a", 1) + fmt.Sprintf(oldJ9, "b", 2),
			cycle,
		},
		"owners that only the waiters name": {fmt.Sprintf(owned, "a", 1, 2) + fmt.Sprintf(owned, "b", 2, 1), cycle},
		"Dropwizard with no quotes": {
			strings.ReplaceAll(sample(t, "dropwizard.txt"), `"`, ""), outlines["dropwizard.txt"],
		},
		"JDK 5, with no line of state": {
			strings.ReplaceAll(sample(t, "jdk7.txt"), "java.lang.Thread.State", ""), outlines["jdk7.txt"],
		},
		"a name with no fields": {"\"a\"\n" + reading + "\"b\"\n" + computing, "[reading:1 running:1]"},
		"nothing but frames":    {reading + computing, "[reading:1]"},
		"frames with no at":     {strings.ReplaceAll(reading+computing, "at ", ""), "[reading:1]"},
		"two stacks of frames": {
			strings.Repeat(reading+"at java.lang.Thread.run(Thread.java:1)\n", 2), "[reading:2]",
		},
		"a goroutine's frames": {"time.Sleep(0x1)\n\t/go/time.go:1\nmain.f()\n\t/src/main.go:2\n", "[sleeping:1]"},
		"a short trace of a pin": {
			"VirtualThread[#2]/runnable@w-1 reason:MONITOR\n a.B.c(B.java:1) <== monitors:1", "[waiting:1]",
		},
		"a mounted virtual thread": {
			"\"w-1\" #1 prio=5\n" + computing + "Mounted virtual thread #2\n" + reading, "[reading:1 running:1]",
		},
		"a goroutine profile": {sample(t, "goroutine.pprof"), "[idle:5 running:1 sleeping:1]"},
	} {
		t.Run(name, func(t *testing.T) {
			series := seriesOf(t, test.text)
			if got := outline(&series[0]); got != test.want || len(series) != 1 {
				t.Errorf("got %d dumps, the first with %s; want one with %s", len(series), got, test.want)
			}
		})
	}
}

func TestAPinnedThreadHasTheFrameThatHoldsTheMonitor(t *testing.T) {
	got := seriesOf(t, sample(t, "pinned.txt"))[0].Callers[0].Traits
	want := watch.Traits{
		Pinned:   true,
		PinnedBy: watch.Frame{Function: "example.rates.RateBook.reload", Location: "RateBook.java:52"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWhatIsMissingHasANotice(t *testing.T) {
	const whole = `{"threads": [{"tid": "1", "state": "NEW", "stack": ["a.B.c(B.java:1)"]}]}` + "\n"
	const cut = "the dump is cut off"
	javacore := sample(t, "javacore.txt")
	archive := packed(sample(t, "plain-jdk25.txt"))
	jdk5, _, _ := strings.Cut(sample(t, "jdk7.txt"), "JNI")
	for name, test := range map[string]struct{ text, want string }{
		"JSON cut in its first thread": {whole + `{"threads": [{"tid": "1", "na`, "-:2: " + cut},
		"JSON cut before its threads":  {whole + `{"threadDump": {"processId": "1`, cut},
		"JSON cut in its first key":    {whole + `{ "thre`, cut},
		"other JSON after a dump":      {whole + `{"threads": 8} {"threads": ["a"]} {"threads": []}`, ""},
		"a cut javacore":               {javacore[:len(javacore)-200], cut},
		"a cut archive":                {archive[:len(archive)-40], cut},
		"a JVM that has no trailer":    {jdk5, "1 thread with no frames is left out"},
		"eight frames":                 {sample(t, "threadinfo.txt"), "only eight frames"},
		"no owners":                    {sample(t, "plain-jdk25.txt"), "owner of a ReentrantLock"},
		"no leaks":                     {"goroutineleak profile: total 0\n", "there are none"},
	} {
		got := seriesOf(t, test.text)[0].Notice
		saysCut := strings.Contains(got, cut)
		if !strings.Contains(got, test.want) || saysCut != strings.Contains(test.want, cut) {
			t.Errorf("%s: the notice is %q, want %q", name, got, test.want)
		}
	}
}

func TestAProfileOfMillionsIsCountedInFull(t *testing.T) {
	const record = "%d @ 0x1\n#\t0x1\tmain.%s+0x1\tmain.go:1\n"
	text := "goroutine profile: total 1400007\n" + fmt.Sprintf(record, 1_400_000, "a") + fmt.Sprintf(record, 7, "b")
	s := seriesOf(t, text)[0]
	many, few := s.Pool("main.a"), s.Pool("main.b")
	if many.Size.Value != 1_400_000 || len(many.Workers) > 50_000 || few.Size.Value != 7 || len(few.Workers) != 7 {
		t.Errorf("the pools list %d of %v and %d of %v", len(many.Workers), many.Size, len(few.Workers), few.Size)
	}
	if !strings.Contains(s.Notice, "all 1400007 goroutines") {
		t.Errorf("the notice is %q", s.Notice)
	}
}

func TestAnArchiveIsUnpackedOnlyUpToTheLimit(t *testing.T) {
	slowtest.Skip(t)
	bomb := strings.Repeat(packed(strings.Repeat(" ", 1<<20)), 10_000)
	_, err := dumpfile.Series([]string{dumpfile.Stdin}, strings.NewReader(bomb), time.Second)
	if !errors.Is(err, limits.DumpBytes) {
		t.Errorf("got %v, want the limit", err)
	}
}
