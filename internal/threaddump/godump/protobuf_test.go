package godump_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/threaddump/godump"
)

// protobufOf returns a profile of a kind, with two goroutines that have the functions.
func protobufOf(tb testing.TB, kind, functions string) string {
	tb.Helper()
	location := &profile.Location{ID: 1}
	p := profile.Profile{
		SampleType: []*profile.ValueType{{Type: kind, Unit: "count"}},
		Sample:     []*profile.Sample{{Value: []int64{2}, Location: []*profile.Location{location}}},
		Location:   []*profile.Location{location},
	}
	for i, name := range strings.Fields(functions) {
		p.Function = append(p.Function, &profile.Function{ID: uint64(i + 1), Name: name})
		location.Line = append(location.Line, profile.Line{Function: p.Function[i]})
	}
	var data strings.Builder
	if err := p.WriteUncompressed(&data); err != nil {
		tb.Fatal(err)
	}
	return data.String()
}

func TestTheRuntimesFramesInAProtobufGiveTheState(t *testing.T) {
	for _, test := range []struct {
		kind, functions string
		want            watch.State
	}{
		{"goroutine", "main.a", watch.Running},
		{"goroutine", "runtime.gopark runtime.selectgo main.a", watch.Idle},
		{"goroutine", "runtime.gopark runtime.chansend main.a", watch.Waiting},
		{"goroutineleak", "runtime.gopark runtime.chanrecv main.a", watch.Waiting},
	} {
		dump, err := godump.ReadProtobuf(protobufOf(t, test.kind, test.functions))
		if err != nil || len(dump.Threads) != 2 {
			t.Fatalf("%+v gives %+v and %v", test, dump, err)
		}
		if got := dump.Threads[1]; got.State != test.want || got.Unwakeable != (test.kind == "goroutineleak") {
			t.Errorf("%+v gives %+v", test, got)
		}
	}
}

func TestAProfileOfSomethingElseIsRefusedByName(t *testing.T) {
	_, err := godump.ReadProtobuf(protobufOf(t, "cpu", "main.a"))
	if err == nil || errors.Is(err, godump.ErrNotProtobuf) || !strings.Contains(err.Error(), `"cpu"`) {
		t.Errorf("got the error %v", err)
	}
}

func TestAFunctionLiteralIsIdleOnlyInASelect(t *testing.T) {
	for addresses, want := range map[string]watch.State{"0x1 0x2": watch.Idle, "0x1 0x2 0x3": watch.Waiting} {
		text := "goroutine profile: total 1\n1 @ " + addresses + " 0xa1 0x9\n#\t0xa0\tmain.main.func1+0x1\tmain.go:1\n"
		if got := readOne(t, text).Threads[0].State; got != want {
			t.Errorf("below %s it is %s, want %s", addresses, got, want)
		}
	}
}

func FuzzReadProtobuf(f *testing.F) {
	f.Add(protobufOf(f, "goroutine", "runtime.gopark runtime.selectgo main.a"))
	f.Add(protobufOf(f, "goroutineleak", "runtime.gopark runtime.chansend main.a.func1"))
	f.Fuzz(func(t *testing.T, data string) {
		dump, _ := godump.ReadProtobuf(data) // most inputs are no profile
		for _, thread := range dump.Threads {
			if thread.State == "" || thread.Unlisted < 0 || len(thread.Stack.Frames) == 0 {
				t.Fatalf("%+v", thread)
			}
		}
	})
}
