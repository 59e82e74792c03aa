package playback_test

import (
	"context"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/playback"
	"github.com/pooltop/pooltop/internal/record"
	"github.com/pooltop/pooltop/internal/tui"
)

// samplesAt reports at each of its instants, with a pool whose queue counts the samples.
type samplesAt []time.Duration

func (instants samplesAt) Follow(ctx context.Context, sink probe.Sink) error {
	for i, at := range instants {
		if err := probe.Sleep(ctx, at-sink.Now()); err != nil {
			return err
		}
		sink.Report(watch.Snapshot{At: at, Pools: []watch.Pool{{Name: "p", Queued: watch.Known(i + 1)}}})
	}
	<-ctx.Done()
	return ctx.Err()
}

func TestARecordingHasTheFirstSampleAndEachThatStoodForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		samples := samplesAt{20 * time.Millisecond, 50 * time.Millisecond, 5 * time.Second}
		recording := recordingOf(t, samples, 6*time.Second)
		if recording.Start != samples[0] {
			t.Errorf("the recording starts at %v, want %v", recording.Start, samples[0])
		}
		reel := reelOf(t, recording)
		reel.Advance(t.Context(), 3*time.Second)
		if pools := reel.Snapshot().Pools; len(pools) != 1 || pools[0].Queued.Value != 2 {
			t.Errorf("at 3 s it has %+v, want the second sample", pools)
		}
	})
}

// sameRead reports the same state at each of its instants: a pool whose only worker has read since the start.
type sameRead []time.Duration

func (instants sameRead) Follow(ctx context.Context, sink probe.Sink) error {
	for _, at := range instants {
		if err := probe.Sleep(ctx, at-sink.Now()); err != nil {
			return err
		}
		worker := watch.Thread{ThreadRef: watch.ThreadRef{ID: 1, Name: "p-1"}, State: watch.Reading, Stack: 1}
		sink.Report(watch.Snapshot{
			At:           at,
			Capabilities: &watch.Capabilities{Stacks: true},
			Pools:        []watch.Pool{{Name: "p", Workers: []watch.Thread{worker}}},
			Stacks:       []watch.Stack{{Frames: []watch.Frame{{Function: "read"}}}},
		})
	}
	<-ctx.Done()
	return ctx.Err()
}

func TestAReplayKnowsNoMoreOfAThreadThanItsLastSampleDid(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reel := reelOf(t, recordingOf(t, sameRead{0, 20 * time.Second, 40 * time.Second}, 41*time.Second))
		for _, c := range []struct{ at, wantStay time.Duration }{
			{19 * time.Second, 0},
			{30 * time.Second, 20 * time.Second},
		} {
			reel.Advance(t.Context(), c.at)
			s := reel.Snapshot()
			if stay := s.At - s.Pools[0].Workers[0].Since; s.At != c.at || stay != c.wantStay {
				t.Errorf("at %v the read has lasted at least %v, want %v", s.At, stay, c.wantStay)
			}
			if c.wantStay == 0 && len(s.Findings) > 0 {
				t.Errorf("one sample of a read gives %+v", s.Findings)
			}
		}
	})
}

// recordingOf records a process for some time.
func recordingOf(t *testing.T, process probe.Probe, length time.Duration) *record.Recording {
	t.Helper()
	path := filepath.Join(t.TempDir(), "process.rec")
	recorder, err := record.Create(path, false)
	if err != nil {
		t.Fatal(err)
	}
	watched := playback.Watch(probe.Target{Probe: process}, recorder)
	go watched.Play()
	time.Sleep(length)
	watched.Close()
	recording, err := record.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(recording.Close)
	return recording
}

func reelOf(t *testing.T, recording *record.Recording) tui.Reel {
	t.Helper()
	reel, err := playback.RecordingFootage(recording).Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(reel.Close)
	return reel
}
