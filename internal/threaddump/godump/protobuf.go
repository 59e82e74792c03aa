package godump

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/threaddump"
)

// ErrNotProtobuf is the error of ReadProtobuf for data that is no profile at all.
var ErrNotProtobuf = errors.New("it is not a profile")

// Each of Go's profiles has these entries in its table of strings.
const (
	emptyStringEntry = "\x32\x00"
	countEntry       = "\x32\x05count"
)

// statusesByFunction gives the status of a goroutine that is parked in one of the runtime's functions.
var statusesByFunction = map[string]string{
	"runtime.selectgo": "select",
	"runtime.chanrecv": "chan receive",
	"runtime.chansend": "chan send",
	"runtime.block":    "select (no cases)",
}

// ReadProtobuf returns the dump in a profile as pprof writes it by default, once it has been unpacked.
// The profile must be goroutine or goroutineleak.
func ReadProtobuf(data string) (threaddump.Dump, error) {
	if !strings.Contains(data, emptyStringEntry) || !strings.Contains(data, countEntry) {
		return threaddump.Dump{}, ErrNotProtobuf
	}
	if len(data) > limits.ProfileBytes.Max {
		return threaddump.Dump{}, limits.ProfileBytes
	}
	p, err := profile.ParseUncompressed([]byte(data))
	if err != nil || p.CheckValid() != nil || len(p.SampleType) == 0 {
		return threaddump.Dump{}, ErrNotProtobuf
	}
	kind := p.SampleType[len(p.SampleType)-1].Type
	if kind != "goroutine" && kind != "goroutineleak" {
		return threaddump.Dump{}, fmt.Errorf("it is a profile of %q, not of goroutines", kind)
	}
	if err := checkSize(p); err != nil {
		return threaddump.Dump{}, err
	}
	b := newBuilder(1)
	if p.TimeNanos != 0 {
		b.Taken = time.Unix(0, p.TimeNanos)
		b.Zoned = true
	}
	b.onlyLeaks = kind == "goroutineleak"
	for _, sample := range p.Sample {
		b.add(goroutineOf(sample))
	}
	return b.finish(), nil
}

// checkSize bounds the frames, because each sample may refer many times to a location that has many.
func checkSize(p *profile.Profile) error {
	if len(p.Sample) > limits.DumpThreads.Max {
		return limits.DumpThreads
	}
	frames := 0
	for _, sample := range p.Sample {
		for _, location := range sample.Location {
			frames += len(location.Line)
		}
	}
	if frames > limits.ProfileFrames.Max {
		return limits.ProfileFrames
	}
	return nil
}

// goroutineOf works out the status from the runtime's frames, which a profile with debug=1 hides.
func goroutineOf(sample *profile.Sample) *goroutine {
	g := &goroutine{count: int(min(max(sample.Value[0], 0), maxCount)), status: "running"}
	g.labels = labels{Pool: firstOf(sample.Label["pool"]), Worker: firstOf(sample.Label["worker"])}
	for _, location := range sample.Location {
		for _, line := range location.Line {
			function := withoutTypeArguments(line.Function.Name)
			if function == "runtime.gopark" {
				g.status = "the runtime"
			} else if status, found := statusesByFunction[function]; found && g.status != "running" {
				g.status = status
			}
			g.addFrame(function, fmt.Sprint(path.Base(line.Function.Filename), ":", line.Line))
		}
	}
	return g
}

// withoutTypeArguments shortens Pool[go.shape.int] to Pool[...], as the runtime does in a dump that is text.
func withoutTypeArguments(function string) string {
	start, end := strings.IndexByte(function, '['), strings.LastIndexByte(function, ']')
	if start < 0 || end < start {
		return function
	}
	return function[:start] + "[...]" + function[end+1:]
}

func firstOf(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[0]
}
