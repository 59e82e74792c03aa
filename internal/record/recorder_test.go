package record_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/record"
)

type fakeSource struct {
	watch.Hub
	state watch.Snapshot
}

func (s *fakeSource) Snapshot() watch.Snapshot { return s.state }

// begin starts to record source, with room for one unread event.
func begin(t *testing.T, source watch.Source) (_ *record.Recorder, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "run.jsonl")
	recorder, err := record.Create(path, false)
	if err != nil {
		t.Fatal(err)
	}
	recorder.Begin(source, record.Header{}, 1)
	return recorder, path
}

func TestOnlyAChangedStateIsWritten(t *testing.T) {
	var source fakeSource
	recorder, path := begin(t, &source)
	for _, notice := range []string{"", "changed", "changed"} {
		source.state.At += time.Second
		source.state.Notice = notice
		_ = recorder.Poll(source.state.At, true)
	}
	if err := recorder.End(nil, nil); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	data = linesOf(t, data)
	if got := strings.Count(string(data), `"snapshot"`); got != 2 {
		t.Errorf("there are %d snapshots, want 2:\n%s", got, data)
	}
}

func TestALargeStateIsWrittenLessOften(t *testing.T) {
	for size, want := range map[int]int{1_000: 30, 100_000: 15, 1_000_000: 3} {
		source := fakeSource{state: watch.Snapshot{Name: strings.Repeat("x", size)}}
		recorder, path := begin(t, &source)
		for range 30 {
			source.state.At += 100 * time.Millisecond
			source.state.Notice = source.state.At.String()
			_ = recorder.Poll(source.state.At, true)
		}
		if err := recorder.End(nil, nil); err != nil {
			t.Fatal(err)
		}
		data, _ := os.ReadFile(path)
		if got := strings.Count(string(linesOf(t, data)), `"notice"`); got != want {
			t.Errorf("a state of %d bytes was written %d times in 3 s, want %d", size, got, want)
		}
	}
}

func TestALostEventStopsTheRecording(t *testing.T) {
	var source fakeSource
	recorder, _ := begin(t, &source)
	source.Publish(&watch.Event{Kind: watch.Warned})
	source.Publish(&watch.Event{Kind: watch.Warned})
	if err := recorder.End(nil, nil); !errors.Is(err, limits.UnreadEvents) {
		t.Errorf("got %v, want the limit on unread events", err)
	}
}

func TestOnlyAHeaderOfAKnownVersionOpens(t *testing.T) {
	for header, want := range map[string]string{
		`{"format":"pooltop-recording","version":3}`: ":1: this recording is of format version 3",
		`{"format":"pooltop-recording"}`:             ":1: this is not the start of a recording",
		`{"format":"other","version":1}`:             ":1: this is not the start of a recording",
		``:                                           ":1: this is not the start of a recording",
	} {
		if _, err := open(t, []byte(header)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", header, err, want)
		}
	}
}

func TestRealTimeIsKeptToATenthOfAMillisecond(t *testing.T) {
	const exact, kept = 1_234_567, 1_200_000
	worker := watch.Thread{Since: exact, Deadline: watch.Known[time.Duration](watch.Unbounded)}
	for clock, want := range map[watch.Clock]time.Duration{watch.RealClock: kept, watch.VirtualClock: exact} {
		pools := []watch.Pool{{Workers: []watch.Thread{worker}}}
		source := fakeSource{state: watch.Snapshot{Clock: clock, Pools: pools}}
		recorder, path := begin(t, &source)
		source.Publish(&watch.Event{At: exact, Kind: watch.Warned})
		if err := recorder.End(nil, nil); err != nil {
			t.Fatal(err)
		}
		recording := reopen(t, path)
		got := recording.Last().Pools[0].Workers[0]
		event := playTo(t, recording.ReplayFrom(0), time.Second)[0]
		if got.Since != want || event.At != want || got.Deadline != worker.Deadline {
			t.Errorf("on the %s clock the worker is %+v and the event is at %d, want %d", clock, got, event.At, want)
		}
		if source.state.Pools[0].Workers[0].Since != exact {
			t.Error("the source's own snapshot was changed")
		}
	}
}
