package watch_test

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
)

func TestSnapshotsKeepTheirJSON(t *testing.T) {
	frame := watch.Frame{Function: "shop.Cart.add", Location: "Cart.java:42"}
	stacks := []watch.Stack{{Frames: []watch.Frame{frame}, Place: frame}, {Frames: []watch.Frame{frame}}}
	const stacksJSON = `"stacks":[{"frames":["shop.Cart.add  Cart.java:42"],"place":"shop.Cart.add  Cart.java:42"},` +
		`{"frames":["shop.Cart.add  Cart.java:42"]}]`
	tests := map[string]struct {
		snapshot watch.Snapshot
		json     string
	}{
		"an engine": {watch.Snapshot{Name: "shop"}, `{"name":"shop"}`},
		"an engine with a pool that is named like a reason": {
			watch.Snapshot{Callers: []watch.Thread{{State: watch.Waiting, Detail: "a future"}}},
			`{"callers":[{"state":"waiting","detail":"a future"}]}`,
		},
		"metrics": {watch.Snapshot{Capabilities: &watch.Capabilities{}}, `{"sampled":true}`},
		"a dump": {
			watch.Snapshot{
				Capabilities: &watch.Capabilities{Stacks: true},
				Pools: []watch.Pool{{Workers: []watch.Thread{
					{State: watch.Waiting, Detail: "a future", Reason: watch.AwaitsFuture},
				}}},
				Callers: []watch.Thread{
					{State: watch.Waiting, Detail: "a connection", Reason: watch.AwaitsConnection},
					{State: watch.Blocked, Detail: "a future"},
				},
				Stacks: stacks,
			},
			`{"pools":[{"workers":[{"state":"waiting","detail":"a future"}]}],` +
				`"callers":[{"state":"waiting","detail":"a connection"},{"state":"blocked","detail":"a future"}],` +
				stacksJSON + `,"sampled":true}`,
		},
		"stacks and settings at once": {
			watch.Snapshot{Capabilities: &watch.Capabilities{Stacks: true, Settings: true}, Stacks: stacks},
			`{` + stacksJSON + `,"sampled":true,"has":{"calls":false,"stacks":true,"history":false,"settings":true}}`,
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			written, err := json.Marshal(test.snapshot)
			if err != nil || string(written) != test.json {
				t.Errorf("wrote %s, %v\nwant  %s", written, err, test.json)
			}
			var read watch.Snapshot
			if err := json.Unmarshal([]byte(test.json), &read); err != nil || !reflect.DeepEqual(read, test.snapshot) {
				t.Errorf("read %+v, %v\nwant %+v", read, err, test.snapshot)
			}
		})
	}
}

func TestASnapshotThatStatesNoCapabilitiesHasAnEngines(t *testing.T) {
	want := watch.Capabilities{Calls: true, History: true, Settings: true}
	if got := new(watch.Snapshot).Has(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// The file has what the first release recorded of a JVM, of a page of metrics, and of a Go service.
func TestSnapshotsOfFormat1LoseNothing(t *testing.T) {
	text, err := os.ReadFile("testdata/format1-snapshots.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var capabilities []watch.Capabilities
	for line := range strings.Lines(string(text)) {
		var snapshot watch.Snapshot
		if err := json.Unmarshal([]byte(line), &snapshot); err != nil {
			t.Fatal(err)
		}
		capabilities = append(capabilities, snapshot.Has())
		written, err := json.Marshal(snapshot)
		if err != nil {
			t.Fatal(err)
		}
		withoutNulls := strings.ReplaceAll(line, `"since_ns":null,`, "") // unknown is null, or is left out
		if !reflect.DeepEqual(anyJSON(t, written), anyJSON(t, []byte(withoutNulls))) {
			t.Errorf("read  %swrote %s", line, written)
		}
	}
	want := []watch.Capabilities{{Stacks: true}, {}, {Calls: true, History: true, Settings: true}}
	if !slices.Equal(capabilities, want) {
		t.Errorf("the sources have %+v, want %+v", capabilities, want)
	}
}

func anyJSON(t *testing.T, data []byte) any {
	t.Helper()
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}
