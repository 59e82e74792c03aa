package record_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/record"
)

func recordARun(t *testing.T, recorder *record.Recorder) error {
	t.Helper()
	scenario, run := start(t, "hystrix-timeout")
	playback.Record(recorder, scenario, run, virtual)
	return recorder.End(run.Report(), nil)
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAFileIsReplacedOnlyOnRequestAndIsPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.jsonl")
	older := strings.Repeat("older\n", 10_000)
	_ = os.WriteFile(path, []byte(older), 0o644)

	if _, err := record.Create(path, false); !errors.Is(err, fs.ErrExist) || contents(t, path) != older {
		t.Errorf("got %v, and the file holds %.20q", err, contents(t, path))
	}

	recorder, err := record.Create(path, true)
	if err != nil {
		t.Fatal(err)
	}
	if err := recordARun(t, recorder); err != nil || strings.Contains(contents(t, path), "older") {
		t.Errorf("got %v, or some of the older file is left", err)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestAFileThatIsBeingWrittenIsNeverReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.jsonl")
	writing, _ := record.Create(path, false)
	for _, replace := range []bool{false, true} {
		if _, err := record.Create(path, replace); err == nil || !strings.Contains(err.Error(), "another pooltop") {
			t.Errorf("with replace %v: %v", replace, err)
		}
	}
	_ = recordARun(t, writing)

	next, err := record.Create(path, true)
	if err != nil {
		t.Fatalf("after the end: %v", err)
	}
	_ = recordARun(t, next)
}

func TestEachRunOfASeriesGetsAFreeNumber(t *testing.T) {
	t.Chdir(t.TempDir())
	_ = os.WriteFile("outage-3.jsonl", []byte("precious"), 0o600)
	series, err := record.NewSeries("outage.jsonl", true)
	if err != nil {
		t.Fatal(err)
	}

	for range 3 {
		_ = recordARun(t, series.Next())
	}

	want := []string{"outage.jsonl", "outage-2.jsonl", "outage-4.jsonl"}
	if got := series.Paths(); !slices.Equal(got, want) || series.Err() != nil {
		t.Errorf("the files are %q, with the error %v", got, series.Err())
	}
	if got := contents(t, "outage-3.jsonl"); got != "precious" {
		t.Errorf("the file that was there holds %.20q", got)
	}
}

func TestASeriesSaysWhenALaterRunCannotBeRecorded(t *testing.T) {
	series, err := record.NewSeries(os.DevNull, false)
	if err != nil {
		t.Fatal(err)
	}
	if err := recordARun(t, series.Next()); err != nil {
		t.Errorf("the first run: %v", err)
	}

	_ = recordARun(t, series.Next())

	if err := series.Err(); err == nil || !strings.Contains(err.Error(), "only the first run") {
		t.Errorf("the second run: %v", err)
	}
}
