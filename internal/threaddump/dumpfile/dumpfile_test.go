package dumpfile_test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/importer"
	"github.com/pooltop/pooltop/internal/threaddump/dumpfile"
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
	fuzzSeries(f)
}

// fuzzSamples seeds a fuzz test with files of testdata, as save changes them.
func fuzzSamples(f *testing.F, save func(text string) string, files ...string) {
	f.Helper()
	for _, file := range files {
		text := sample(f, file)
		f.Add([]byte(save(text[:min(len(text), 2500)])))
	}
	fuzzSeries(f)
}

func fuzzSeries(f *testing.F) {
	f.Helper()
	f.Fuzz(func(t *testing.T, data []byte) {
		series, err := dumpfile.Series([]string{dumpfile.Stdin}, bytes.NewReader(data), time.Second)
		if (err == nil) != (len(series) > 0) {
			t.Fatal(len(series), err)
		}
		for _, s := range series {
			findings.Of(&s)
			for _, thread := range s.Threads() {
				if thread.State == "" || thread.Stack == 0 {
					t.Fatalf("%+v", thread)
				}
			}
			if draft, err := importer.FromSnapshot(&s); err == nil {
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

func FuzzJavacore(f *testing.F) { fuzzSamples(f, waysToSave["as it is"], "javacore.txt") }
func FuzzArchive(f *testing.F)  { fuzzSamples(f, packed, "report.txt", "fragment.txt") }

func FuzzDialects(f *testing.F) {
	f.Add([]byte(reading + computing))
	fuzzSamples(f, waysToSave["as it is"], slices.Sorted(maps.Keys(outlines))...)
}

func FuzzLogs(f *testing.F) {
	f.Add([]byte(waysToSave["an entry for each line"](sample(f, "report.txt"))))
	f.Add([]byte(timeoutLine("03:04:05", "orders", 1) + timeoutLine("03:04:06", "users", 2)))
	f.Add([]byte(timeoutLine("2026-01-02 03:04:05", "a", 1) + jstack(0, worker{"a-1", reading})))
	fuzzSamples(f, waysToSave["one string"], "report.txt", "pinned.txt")
}
