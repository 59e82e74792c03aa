package record_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/dev/slowtest"
)

func pack(text []byte) []byte {
	encoder, _ := zstd.NewWriter(nil)
	return encoder.EncodeAll(text, nil)
}

func TestTheShopFitsInATicketAndSeeksAcrossItsFrames(t *testing.T) {
	if testing.Short() {
		t.Skip("it has too many events for -short")
	}
	data, _ := recorded(t, "shop")
	if len(data) > 2_000_000 {
		t.Errorf("the recording has %d bytes", len(data))
	}
	recording, _ := open(t, data)
	_, run := start(t, "shop")
	for _, instant := range []time.Duration{10 * time.Second, 30 * time.Second, 65 * time.Second} {
		replay := recording.ReplayFrom(instant)
		playTo(t, run, instant)
		playTo(t, replay, instant)
		if got, want := replay.Snapshot().Loads, run.Snapshot().Loads; !reflect.DeepEqual(got, want) {
			t.Errorf("at %v the loads are\n%+v\nwant\n%+v", instant, got, want)
		}
	}
}

func TestAFileThatIsNeverClosedHasAllThatWasFlushed(t *testing.T) {
	var source fakeSource
	recorder, path := begin(t, &source)
	t.Cleanup(func() { _ = recorder.End(nil, nil) })
	for second := 1; second <= 5; second++ {
		source.state.At = time.Duration(second) * time.Second
		source.state.Notice = fmt.Sprint(second, strings.Repeat(" so that frames fill", 150_000))
		source.Publish(&watch.Event{At: source.state.At, Kind: watch.Warned})
		_ = recorder.Poll(source.state.At, true)

		data, _ := os.ReadFile(path)
		recording, err := open(t, data)
		if err != nil || !strings.Contains(recording.Truncated, "was cut short") {
			t.Fatalf("after %d s: %v", second, err)
		}
		events := playTo(t, recording.ReplayFrom(0), clock.Forever)
		if len(events) != second || recording.Last().Notice != source.state.Notice {
			t.Errorf("after %d s it has %d events, and lasts %v", second, len(events), recording.Length)
		}
	}
}

func TestAFileCutAnywhereHasTheEventsUpToAFlush(t *testing.T) {
	data, events := recorded(t, "queue-exhaustion")
	random := rand.New(rand.NewPCG(1, 0))
	most := 0
	for size := len(data) / 5; size < len(data); size += 1 + random.IntN(min(200, len(data)-size)) {
		recording, err := open(t, data[:size])
		if err != nil || !strings.Contains(recording.Truncated, "cut short") {
			t.Fatalf("cut at %d of %d: %v, %+v", size, len(data), err, recording)
		}
		got := playTo(t, recording.ReplayFrom(0), clock.Forever)
		if len(got) < most || len(got) > 0 && !reflect.DeepEqual(got, events[:len(got)]) {
			t.Fatalf("cut at %d it has %d events, after %d for an earlier cut, or they differ", size, len(got), most)
		}
		most = len(got)
	}
	if most != len(events) {
		t.Errorf("without its last byte it has %d events of %d", most, len(events))
	}
}

func TestADamagedByteIsNeverSilent(t *testing.T) {
	data, _ := recorded(t, "hystrix-timeout")
	want := linesOf(t, data)
	for i := 0; i < len(data); i += 13 {
		damaged := bytes.Clone(data)
		damaged[i] ^= 0x10
		recording, err := open(t, damaged)
		if err == nil && recording.Truncated == "" && !bytes.Equal(linesOf(t, damaged), want) {
			t.Errorf("with byte %d changed it opens as whole, with other lines", i)
		}
	}
}

func TestAFileThatUnpacksWithoutEndIsRefused(t *testing.T) {
	const header = `{"format":"pooltop-recording","version":2}` + "\n"
	blank := append(bytes.Repeat([]byte(" "), 1<<20), '\n')
	for _, start := range []string{"", header} {
		endless := append(pack([]byte(start+"\n")), bytes.Repeat(pack(bytes.Repeat(blank, 16)), 1<<10)...)
		if _, err := open(t, endless); !errors.Is(err, limits.Unpacking) {
			t.Errorf("after %q: got %v, want the limit on unpacking", start, err)
		}
	}
}

func TestALongRecordingOfAnIdleProcessIsWithinTheLimitOnUnpacking(t *testing.T) {
	slowtest.Skip(t)
	source := fakeSource{state: watch.Snapshot{Name: strings.Repeat("idle ", 30_000)}}
	recorder, path := begin(t, &source)
	for second := range 1000 {
		source.state.At = time.Duration(second) * time.Second
		source.state.Notice = fmt.Sprint(second % 2)
		_ = recorder.Poll(source.state.At, true)
	}
	if err := recorder.End(nil, nil); err != nil {
		t.Fatal(err)
	}
	if recording := reopen(t, path); recording.Length != source.state.At || recording.Truncated != "" {
		t.Errorf("it lasts %v. %s", recording.Length, recording.Truncated)
	}
}

// BenchmarkSeek goes to the state at an instant of the shop, in the compressed file and in its plain lines.
func BenchmarkSeek(b *testing.B) {
	data, _ := recorded(b, "shop")
	for name, file := range map[string][]byte{"compressed": data, "plain": linesOf(b, data)} {
		recording, _ := open(b, file)
		b.Run(name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 0))
			for b.Loop() {
				instant := time.Duration(random.Int64N(int64(recording.Length)))
				replay := recording.ReplayFrom(instant)
				playTo(b, replay, instant)
				replay.Snapshot()
			}
		})
	}
}
