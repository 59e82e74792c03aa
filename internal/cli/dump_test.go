package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/cli"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/printer"
)

const dumps = "../../testdata/dumps/"

type truth struct {
	File  string
	Pools []struct {
		Pattern string
		Size    int
		Counts  map[string]int
		Threads map[string]string
	}
	Deadlocks []struct {
		Kind    string
		Members []string
	}
}

func stateOf(word string) watch.State {
	switch {
	case word == "socket_read":
		return watch.Reading
	case word == "blocked_on_lock":
		return watch.Blocked
	case strings.HasPrefix(word, "waiting"):
		return watch.Waiting
	}
	return watch.State(word)
}

func viewOf(t *testing.T, args ...string) printer.View {
	t.Helper()
	view, _ := decoded[printer.View](t, append([]string{"dump", "--json"}, args...)...)
	return view
}

func TestEveryDumpReadsAsItsProgramKnewItToBe(t *testing.T) {
	files, _ := filepath.Glob(dumps + "*.truth.json")
	if len(files) == 0 {
		t.Fatal("no dumps")
	}
	for _, file := range files {
		var want truth
		if data, _ := os.ReadFile(file); json.Unmarshal(data, &want) != nil {
			t.Fatal(file)
		}
		t.Run(want.File, func(t *testing.T) {
			got := viewOf(t, dumps+want.File)
			if strings.Contains(strings.Join(got.Notices, ""), "cut off") {
				t.Error(got.Notices)
			}
			if strings.HasPrefix(want.File, "go-") {
				checkGo(t, want, got)
			} else {
				checkJVM(t, want, got)
			}
		})
	}
}

func checkGo(t *testing.T, want truth, got printer.View) {
	t.Helper()
	labelled := strings.Contains(want.File, "debug1") || strings.Contains(want.File, "labels")
	wanted := make([]map[watch.State]int, 0, len(want.Pools))
	for i, p := range want.Pools {
		if labelled || i == 0 {
			wanted = append(wanted, map[watch.State]int{})
		}
		for word, n := range p.Counts {
			if n > 0 {
				wanted[len(wanted)-1][stateOf(word)] += n
			}
		}
	}
	for _, counts := range wanted {
		if !slices.ContainsFunc(got.Pools, func(p printer.PoolView) bool {
			seen := map[watch.State]int{}
			for _, w := range p.Workers {
				seen[w.State]++
			}
			return maps.Equal(seen, counts)
		}) {
			t.Errorf("no pool with %v", counts)
		}
	}
}

func checkJVM(t *testing.T, want truth, got printer.View) {
	t.Helper()
	states, sizes := map[string]watch.State{}, map[string]int{}
	for _, p := range got.Pools {
		for _, w := range p.Workers {
			states[w.Name], sizes[w.Name] = w.State, len(p.Workers)
		}
	}
	for _, p := range want.Pools {
		for name, word := range p.Threads {
			virtualInJcmd := strings.HasPrefix(want.File, "virtual") && strings.HasSuffix(want.File, "jcmd.txt")
			unlisted := virtualInJcmd && !strings.HasPrefix(name, "pool-")
			untold := strings.HasSuffix(want.File, "jdk21-dumpfile.json") && word == "blocked_on_lock"
			if !unlisted && (sizes[name] != p.Size || states[name] != stateOf(word) && !untold) {
				t.Errorf("%s is %s in a pool of %d, want %s in one of %d",
					name, states[name], sizes[name], word, p.Size)
			}
		}
	}
	var found, wanted []string
	for _, f := range got.Findings {
		if f.ID == findings.Deadlock || f.ID == findings.Starvation {
			found = append(found, fmt.Sprint(f.ID == findings.Starvation, slices.Sorted(slices.Values(f.Members))))
		}
	}
	for _, d := range want.Deadlocks {
		wanted = append(wanted, fmt.Sprint(d.Kind == "pool_starvation", d.Members))
	}
	slices.Sort(found)
	if !strings.Contains(want.File, "dumpfile") && !slices.Equal(found, slices.Sorted(slices.Values(wanted))) {
		t.Errorf("found %v, want %v", found, wanted)
	}
}

func read(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func saved(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "dump")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func eachLine(change func(number int, line string) string) func(string) string {
	return func(text string) string {
		lines := strings.Split(text, "\n")
		for i := range lines {
			lines[i] = change(i, lines[i])
		}
		return strings.Join(lines, "\n")
	}
}

func prefixed(format string) func(string) string {
	return eachLine(func(n int, line string) string { return strings.TrimRight(fmt.Sprintf(format, n)+line, " ") })
}

func TestADumpAsItIsReallySavedReadsAsACleanOne(t *testing.T) {
	ways := map[string]func(string) string{
		"CRLF":          func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"double spaced": func(text string) string { return strings.ReplaceAll(text, "\n", "\n\n") },
		"no blank line": func(text string) string { return strings.ReplaceAll(text, "\n\n", "\n") },
		"no tabs":       func(text string) string { return strings.ReplaceAll(text, "\t", "    ") },
		"in a ticket": func(text string) string {
			return "\uFEFFHere is the dump (from prod):\n```\n" + text + "\n```\nThanks"
		},
		"PowerShell": func(text string) string {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return wide
		},
		"CRI":      prefixed("2026-01-02T03:04:05.%dZ stdout F "),
		"Compose":  prefixed("shop-1  | 2026-01-02T03:04:05.%dZ "),
		"journald": prefixed("Jan  2 03:04:05 web-1 java[%d]: "),
		"wrapper":  prefixed("INFO   | jvm 1    | 2026/01/02 03:04:05.%03d | "),
		"Docker's file": eachLine(func(_ int, line string) string {
			quoted, _ := json.Marshal(line + "\n")
			return `{"log":` + string(quoted) + `,"stream":"stdout"}`
		}),
	}
	files := []string{
		"locks-jdk8-kill3.log", "locks-jdk17-jstack.txt", "locks-jdk25-dumpfile.json", "locks-jdk17-threadinfo.json",
		"go-debug1.txt", "go-sigquit.txt",
	}
	for _, file := range files {
		text := read(t, dumps+file)
		clean := viewOf(t, saved(t, text))
		for how, change := range ways {
			if got := viewOf(t, saved(t, change(text))); !reflect.DeepEqual(got, clean) {
				t.Errorf("%s, %s: %d pools, %d findings and %q",
					file, how, len(got.Pools), len(got.Findings), got.Notices)
			}
		}
	}
}

func TestSeveralDumpsTellHowLongEachThreadHasBeenStuck(t *testing.T) {
	var files []string
	for _, n := range []int{3, 1, 2} {
		files = append(files, fmt.Sprintf("%stomcat-jdk17-series-%d.txt", dumps, n))
	}
	for _, args := range [][]string{files, {saved(t, read(t, files[1])+read(t, files[2])+read(t, files[0]))}} {
		view := viewOf(t, args...)
		moved, stayed := view.Pools[0].Workers[0].ForMillis.Value, view.Pools[0].Workers[1].ForMillis.Value
		if view.Samples != 3 || moved/100 != 16 || stayed/100 != 41 || view.Findings[0].ID != findings.ConnectionWait {
			t.Errorf("of %d dumps: %d ms, %d ms and %v", view.Samples, moved, stayed, view.Findings)
		}
	}
}

func TestAnOrphanIsSuspectedOnlyOnceItsReadHasOutlastedTheTimeout(t *testing.T) {
	first := read(t, "../../testdata/hystrix/orphans.threaddump.txt")
	stamps := regexp.MustCompile(`(?m)^\d{4}-.*$|elapsed=\S+`)
	at := func(second int) string {
		body := strings.TrimLeft(stamps.ReplaceAllString(first, ""), "0123456789:\n")
		return saved(t, fmt.Sprintf("2026-01-02 03:04:%02d\n", second)+body)
	}
	untimed := saved(t, stamps.ReplaceAllString(first, ""))
	for want, args := range map[string][]string{
		"unknown":  {at(0)},
		"10":       {at(0), at(2)},
		"unknown ": {at(0), at(2), "--timeout", "5s"},
		" unknown": {untimed, untimed, untimed},
	} {
		if p := viewOf(t, args...).Pools[0]; p.Name != "inventory" || p.Orphans.String() != strings.TrimSpace(want) {
			t.Errorf("%s has %v orphans, want %q", p.Name, p.Orphans, want)
		}
	}
}

func TestACutDumpGivesWhatItHasWithANotice(t *testing.T) {
	files := []string{
		"mix-jdk17-jcmd.txt", "mix-jdk21-dumpfile.json", "mix-jdk17-threadinfo.json", "go-debug1.txt", "go-debug2.txt",
	}
	for _, file := range files {
		text := read(t, dumps+file)
		text = text[:len(text)*6/10]
		if file == "go-debug2.txt" { // which has no end, so only a cut within a stack shows
			text = text[:strings.LastIndex(text, "created by")]
		}
		view := viewOf(t, saved(t, text))
		cutOff := regexp.MustCompile(`dump:\d+: the dump is cut off`)
		if len(view.Pools) == 0 || len(view.Notices) == 0 || !cutOff.MatchString(view.Notices[0]) {
			t.Errorf("%s: %d pools and %q", file, len(view.Pools), view.Notices)
		}
	}
}

func TestAFileWithNoDumpSaysWhatWasExpected(t *testing.T) {
	for text, want := range map[string]string{
		"":         "expected the text of jstack",
		`{"a": 1}`: "expected the text of jstack",
		"java.io.IOException: no\n\tat a.B.c(B.java:1)\n": "jcmd PID Thread.print",
		strings.Repeat("\"t\" prio=5\n", 1_000_001):       "limit of",
		"\x1f\x8b\x08": "it cannot be unpacked",
	} {
		var out, errOut bytes.Buffer
		code := cli.Main([]string{"dump", saved(t, text)}, &out, &errOut)
		if code != 2 || !strings.Contains(errOut.String(), want) {
			t.Errorf("%.80q: exit %d: %s", text, code, &errOut)
		}
	}
}

func TestAThreadsNameStaysText(t *testing.T) {
	text, _ := output(t, "dump", saved(t, "\"a\x1b[2J-1\" #1 prio=5\n\tat x\x1b.Y.z(Y.java:1)\n"))
	if bytes.Contains(text, []byte{0x1b}) || !bytes.Contains(text, []byte(`a\x1b[2J-1`)) {
		t.Errorf("%q", text)
	}
}

func TestWhatTheLastDumpCannotShowIsANotice(t *testing.T) {
	for files, want := range map[string]string{

		"locks-jdk17-jstack.txt go-debug2.txt": `(?s)Dump 2 .* another process.*Earlier dumps also had: deadlock`,

		"mix-jdk17-jstack.txt tomcat-jdk17-jstack.txt":        `Dump 2 .* another process`,
		"virtual-jdk21-jcmd.txt":                              `virtual threads.*dump_to_file`,
		"locks-jdk25-dumpfile.json":                           `does not name the owner`,
		"tomcat-jdk17-series-1.txt tomcat-jdk17-series-2.txt": `^\d+ threads with no frames are left out[^\n]*$`,
	} {
		paths := strings.Fields(dumps + strings.ReplaceAll(files, " ", " "+dumps))
		if got := strings.Join(viewOf(t, paths...).Notices, "\n"); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s: %q", files, got)
		}
	}
}

func TestAPoolThatIsAllInLongReadsIsAFinding(t *testing.T) {
	at := func(second int) string {
		text := fmt.Sprintf("2026-01-02 03:04:%02d\nFull thread dump VM:\n", second)
		for i := range 3 {
			text += fmt.Sprintf("\"io-%d\" #%[1]d prio=5\n"+
				"\tat java.net.SocketInputStream.socketRead0(Native Method)\n"+
				"\tat shop.Stock.get(Stock.java:1)\n"+
				"\tat java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1)\n", i+1)
		}
		return saved(t, text+"JNI global refs: 1\n")
	}
	for second, want := range map[int]string{
		1: `^finding pool-blocked: io \(possible\)`,
		5: `^finding stuck-reading: io \(likely\)\n  All 3 io workers .* at least 5s in Stock.get`,
	} {
		if text, _ := output(t, "dump", at(0), at(second)); !regexp.MustCompile(want).Match(text) {
			t.Errorf("after %d s:\n%s", second, text)
		}
	}
}
