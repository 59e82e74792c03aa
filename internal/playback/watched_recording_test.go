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
		path := filepath.Join(t.TempDir(), "jvm.rec")
		recorder, err := record.Create(path, false)
		if err != nil {
			t.Fatal(err)
		}
		samples := samplesAt{20 * time.Millisecond, 50 * time.Millisecond, 5 * time.Second}
		watched := playback.Watch(probe.Target{Probe: samples}, recorder)
		go watched.Play()
		time.Sleep(6 * time.Second)
		watched.Close()

		recording, err := record.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer recording.Close()
		if recording.Start != samples[0] {
			t.Errorf("the recording starts at %v, want %v", recording.Start, samples[0])
		}
		reel, _ := playback.RecordingFootage(recording).Open()
		defer reel.Close()
		reel.Advance(t.Context(), 3*time.Second)
		if pools := reel.Snapshot().Pools; len(pools) != 1 || pools[0].Queued.Value != 2 {
			t.Errorf("at 3 s it has %+v, want the second sample", pools)
		}
	})
}
