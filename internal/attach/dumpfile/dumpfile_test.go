package dumpfile_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/attach/dumpfile"
	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/scenarios"
)

func fuzzFrom(f *testing.F, patterns ...string) {
	f.Helper()
	for _, pattern := range patterns {
		files, _ := filepath.Glob("../../../testdata/dumps/" + pattern)
		if len(files) == 0 {
			f.Fatal("no", pattern)
		}
		data, _ := os.ReadFile(files[0])
		f.Add(data[:3000])
		f.Add(data[len(data)-5000:])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		series, err := dumpfile.Series([]string{dumpfile.Stdin}, bytes.NewReader(data), time.Second)
		if (err == nil) != (len(series) > 0) {
			t.Fatal(len(series), err)
		}
		for _, s := range series {
			findings.Of(&s)
			for _, thread := range s.Threads() {
				if thread.State == "" || len(s.StackOf(thread).Frames) == 0 {
					t.Fatalf("%+v", thread)
				}
			}
			if draft, err := importer.Draft(&s); err == nil {
				if _, err := scenarios.Parse("draft", []byte(draft)); err != nil {
					t.Fatalf("%v:\n%s", err, draft)
				}
			}
		}
	})
}

func FuzzJVMText(f *testing.F) { fuzzFrom(f, "locks-jdk17-jstack.txt", "locks-jdk8-kill3.log") }
func FuzzJVMJSON(f *testing.F) { fuzzFrom(f, "locks-jdk25-dumpfile.json", "*-threadinfo.json") }
func FuzzGo(f *testing.F)      { fuzzFrom(f, "go-debug1.txt", "go-debug2-labels.txt", "go-sigquit.txt") }

// BenchmarkOpen has a real Tomcat worker's stack, of some 50 frames, for each thread.
func BenchmarkOpen(b *testing.B) {
	sample, _ := os.ReadFile("../../../testdata/dumps/tomcat-jdk17-jstack.txt")
	stack := regexp.MustCompile(`(?s)-exec-1" [^\n]*\n(.*?\n)\n`).FindSubmatch(sample)[1]
	for _, threads := range []int{1000, 10_000} {
		var text strings.Builder
		for i := range threads {
			fmt.Fprintf(&text, "\"pool-%d-thread-%d\" #%d prio=5 cpu=1.5ms elapsed=8s tid=0x1 nid=0x2 runnable\n%s\n", i%20, i, i+1, stack)
		}
		b.Run(fmt.Sprint(threads), func(b *testing.B) {
			b.SetBytes(int64(text.Len()))
			for b.Loop() {
				series, err := dumpfile.Series([]string{dumpfile.Stdin}, strings.NewReader(text.String()), time.Second)
				if err != nil || len(findings.Of(&series[0]))+len(series[0].Pools) < 20 {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*threads), "µs/thread")
		})
	}
}
