package record_test

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/scenarios"
)

var virtual = scenarios.Options{Virtual: true, Headless: true}

func start(t testing.TB, name string) (*scenarios.Scenario, *scenarios.Run) {
	t.Helper()
	scenario, err := scenarios.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	run, _ := scenario.Start(virtual)
	t.Cleanup(run.Stop)
	return scenario, run
}

// recorded returns the recording of a built-in scenario, and the run's own events.
func recorded(t testing.TB, name string) ([]byte, []watch.Event) {
	t.Helper()
	scenario, run := start(t, name)
	path := filepath.Join(t.TempDir(), "run.jsonl")
	recorder, err := record.Create(path, false)
	if err != nil {
		t.Fatal(err)
	}
	feed := run.Subscribe(math.MaxInt)
	playback.Record(recorder, scenario, run, virtual)
	_ = playback.Observe(run, recorder).Finish(t.Context())
	if err := recorder.End(playback.FinalReport(t.Context(), run, false), nil); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	events, _ := feed.Read()
	return data, events
}

func open(t testing.TB, data []byte) (*record.Recording, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.jsonl")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	recording, err := record.Open(path)
	if err == nil {
		t.Cleanup(recording.Close)
	}
	return recording, err
}

// linesOf returns the JSON lines of a recording's file.
func linesOf(t testing.TB, data []byte) []byte {
	t.Helper()
	recording, err := open(t, data)
	if err != nil {
		t.Fatal(err)
	}
	lines, err := io.ReadAll(recording.Lines())
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func playTo(t testing.TB, source playback.Stepper, instant time.Duration) []watch.Event {
	t.Helper()
	feed := source.Subscribe(math.MaxInt)
	for more := true; more; {
		more = source.Step(t.Context(), instant)
	}
	events, _ := feed.Read()
	return events
}

func TestAReplayHasEveryEventAndTheStateAtAnyTick(t *testing.T) {
	for _, name := range scenarios.Names() {
		if name == "shop" { // it has no kind of event of its own, and many times the events of all the rest
			continue
		}
		data, events := recorded(t, name)
		recording, err := open(t, data)
		if err != nil || recording.Truncated != "" {
			t.Fatal(name, err, recording)
		}
		if got := playTo(t, recording.ReplayFrom(0), clock.Forever); !reflect.DeepEqual(got, events) {
			t.Errorf("%s has %d events, and its replay %d, or they differ", name, len(events), len(got))
		}
	}
	const instant = 40 * time.Second
	data, _ := recorded(t, "orphan-pileup")
	recording, _ := open(t, data)
	_, run := start(t, "orphan-pileup")
	replay := recording.ReplayFrom(instant - 5*time.Second)
	playTo(t, run, instant)
	playTo(t, replay, instant)
	if got, want := replay.Snapshot().Pools, run.Snapshot().Pools; !reflect.DeepEqual(got, want) {
		t.Errorf("after seeking, the pools are\n%+v\nwant\n%+v", got, want)
	}
}

func TestPlainLinesCutAnywhereOpenUpToTheLastWholeEvent(t *testing.T) {
	data, events := recorded(t, "hystrix-timeout")
	data = linesOf(t, data)
	header, random := bytes.IndexByte(data, '\n'), rand.New(rand.NewPCG(1, 0))
	for range 100 {
		cut := data[:header+random.IntN(len(data)-header-1)]
		whole := bytes.Count(data[:bytes.LastIndexByte(data[:len(cut)+1], '\n')], []byte("\n{\"event\""))
		recording, err := open(t, cut)
		if err != nil || !strings.Contains(recording.Truncated, "cut short") {
			t.Fatalf("cut at %d: %v, %+v", len(cut), err, recording)
		}
		got := playTo(t, recording.ReplayFrom(0), clock.Forever)
		if len(got) != whole || whole > 0 && !reflect.DeepEqual(got, events[:whole]) {
			t.Errorf("cut at %d it has %d events, want %d", len(cut), len(got), whole)
		}
		if report := recording.Report(); report.EndedBy != "signal" || report.Scenario != "hystrix-timeout" {
			t.Errorf("cut at %d the report is %+v", len(cut), report)
		}
	}
}

func TestARecordingAsPeoplePassItAround(t *testing.T) {
	data, events := recorded(t, "hystrix-timeout")
	lines := linesOf(t, data)
	recording, err := open(t, append([]byte("\ufeff"), bytes.ReplaceAll(lines, []byte("\n"), []byte("\r\n\r\n"))...))
	if err != nil || recording.Truncated != "" ||
		len(playTo(t, recording.ReplayFrom(0), clock.Forever)) != len(events) {
		t.Errorf("with a mark, CRLF and blank lines: %v, %+v", err, recording)
	}
	for _, one := range [][]byte{data, lines} {
		if _, err := open(t, bytes.Repeat(one, 2)); err == nil || !strings.Contains(err.Error(), "holds one run") {
			t.Errorf("two in one file gave %v", err)
		}
	}
}

func FuzzOpen(f *testing.F) {
	data, _ := recorded(f, "hystrix-timeout")
	f.Add(data)
	f.Add(linesOf(f, data))
	f.Fuzz(func(t *testing.T, data []byte) {
		if recording, err := open(t, data); err == nil {
			playTo(t, recording.ReplayFrom(0), clock.Forever)
			playTo(t, recording.ReplayFrom(recording.Length), clock.Forever)
			if recording.Report() == nil {
				t.Error("it opened, but has no report")
			}
		}
	})
}
