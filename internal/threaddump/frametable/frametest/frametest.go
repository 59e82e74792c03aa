// Package frametest holds a frame table to its sample stacks. The tests of jvmdump and godump call [Run].
//
// The samples are apart from the table, so that deleting a row leaves its sample behind to fail.
// In their file, an unindented line says how a stack must be read, and the indented lines below it
// are the stack's functions, innermost first. Lines that begin with "#" are comments.
package frametest

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/threaddump/frametable"
)

// A Describer says how a table reads a stack, in the words of the samples' file.
type Describer func(table frametable.Table, functions []string) string

type sample struct {
	line      int
	want      string
	functions []string
}

// Run fails the test if the table misreads a sample of the file, or has a row that no sample needs.
func Run(t *testing.T, table frametable.Table, path string, describe Describer) {
	t.Helper()
	samples := readSamples(t, path)
	for _, s := range samples {
		if got := describe(table, s.functions); got != s.want {
			t.Errorf("%s:%d: the stack reads as %q, want %q", path, s.line, got, s.want)
		}
	}
	for name, section := range table {
		for i, row := range section {
			without := maps.Clone(table)
			without[name] = slices.Delete(slices.Clone(section), i, i+1)
			isMisread := func(s sample) bool { return describe(without, s.functions) != s.want }
			if !slices.ContainsFunc(samples, isMisread) {
				t.Errorf("[%s] %s: no stack of %s needs this row; add one that does", name, row.Pattern, path)
			}
		}
	}
}

func readSamples(t *testing.T, path string) []sample {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var samples []sample
	for i, line := range strings.Split(string(text), "\n") {
		trimmed := strings.TrimSpace(line)
		switch {
		case trimmed == "", strings.HasPrefix(trimmed, "#"):
		case strings.HasPrefix(line, trimmed):
			samples = append(samples, sample{line: i + 1, want: trimmed})
		case len(samples) == 0:
			t.Fatalf("%s:%d: a function comes before the first sample", path, i+1)
		default:
			last := &samples[len(samples)-1]
			last.functions = append(last.functions, trimmed)
		}
	}
	return samples
}
