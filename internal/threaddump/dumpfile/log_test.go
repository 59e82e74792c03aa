package dumpfile_test

import (
	"encoding/json"
	"fmt"
	"html"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/threaddump/dumpfile"
)

func mapLines(text string, change func(number int, line string) string) string {
	var changed strings.Builder
	for number, line := range strings.SplitAfter(text, "\n") {
		changed.WriteString(change(number, line))
	}
	return changed.String()
}

func TestEveryFormatIsFoundInALog(t *testing.T) {
	dumps := map[string]string{
		"jstack":      jstack(0, worker{"a-1", reading}),
		"no banner":   "\"a\" - Thread t@1\n" + computing,
		"JSON":        "{\n\"threads\": [\n{\"tid\": \"1\",\n\"stack\": [\"a.B.c(B.java:1)\"]}\n]}\n",
		"a traceback": "goroutine 1 [select]:\nmain.main()\n\t/src/main.go:3 +0x1\n",
		"a profile":   "goroutine profile: total 1\n1 @ 0x1\n#\t0x1\tmain.main+0x1\t/src/main.go:3\n",
	}
	logs := map[string]func(number int, line string) string{
		"prefixed": func(number int, line string) string {
			return fmt.Sprintf("12:00:%d INFO web-1 | %s", number*7, line)
		},
		"numbered": func(number int, line string) string { return fmt.Sprintf("%6d\t%s", number+1, line) },
		"syslog": func(_ int, line string) string {
			escapes := strings.NewReplacer("\tat ", "#011at ", "\t/", "#011/")
			return "Mar  4 10:00:00 web java[8]: " + escapes.Replace(line)
		},
		"Windows": func(_ int, line string) string { return strings.Replace(line, "\n", "\r\n", 1) },
		"Docker": func(_ int, line string) string {
			quoted, _ := json.Marshal(line)
			return `{"log":` + string(quoted) + "}\n"
		},
	}
	for format, text := range dumps {
		for log, change := range logs {
			t.Run(format+"/"+log, func(t *testing.T) {
				got, want := seriesOf(t, mapLines(text, change)), seriesOf(t, text)
				if !reflect.DeepEqual(got, want) {
					t.Errorf("got  %+v\nwant %+v", got, want)
				}
			})
		}
	}
}

func TestADumpIsReadFromAnExportOrAWebPage(t *testing.T) {
	dump := jstack(0, worker{"a-1", "\tat shop.Cart.add(Cart.java:1)\n\t- waiting to lock <0x1> (a shop.Cart)\n"})
	var entries []map[string]string
	for line := range strings.Lines(dump) {
		entries = append(entries, map[string]string{"textPayload": line, "severity": "INFO"})
	}
	compact, _ := json.Marshal(entries)
	indented, _ := json.MarshalIndent(entries, "", "  ")
	for name, text := range map[string]string{
		"a list":           string(compact),
		"an indented list": string(indented),
		"HTML":             html.EscapeString(dump),
	} {
		if got, want := seriesOf(t, text), seriesOf(t, dump); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, got, want)
		}
	}
}

func TestAStackWithNoHeaderIsReadHoweverItWasPasted(t *testing.T) {
	const stack = "\tat java.lang.Thread.sleep(Native Method)\n\tat shop.Cart.add(Cart.java:1)\n"
	const blocked = stack + "\t- waiting to lock <0x1> (a shop.Cart)\n"
	prefixed := strings.ReplaceAll(blocked, "\t", "web-1 | \t")
	if got, want := seriesOf(t, prefixed), seriesOf(t, blocked); !reflect.DeepEqual(got, want) {
		t.Errorf("with a lock:\ngot  %+v\nwant %+v", got, want)
	}
	for name, text := range map[string]string{
		"quoted":      strings.ReplaceAll(stack, "\t", "> > "),
		"in one line": strings.ReplaceAll(stack, "\n\t", " "),
		"with jars":   strings.ReplaceAll(stack, "\n", " ~[shop.jar:1.0]\n"),
	} {
		if got, want := seriesOf(t, text), seriesOf(t, stack); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, got, want)
		}
	}
}

func TestAFileWithNoDumpSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		"hello": "or SIGQUIT, the JSON of",
		"":      "a Go goroutine dump, or a log's line",
		"a.BadException: no\n\tat a.B.c(B.java:1)\n": "jcmd PID Thread.print",
		"\x1f\x8b\x08":              "cannot be unpacked",
		"\nFull thread dump Java\n": "the dump at line 2 is cut off",
	} {
		_, err := dumpfile.Series([]string{dumpfile.Stdin}, strings.NewReader(text), time.Second)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error %v, want %q in it", text, err, want)
		}
	}
}
