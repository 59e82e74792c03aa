package system_test

import (
	"slices"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/dev/runtest"
	"github.com/pooltop/pooltop/internal/tui/view"
	"github.com/pooltop/pooltop/internal/tui/view/system"
)

func TestEnterOpensTheLanesOfAPoolAndTheSettingsOfAnythingElse(t *testing.T) {
	events, snapshot := runtest.Start(t, `
backends: {api: {latency: 10ms}}
pools: {workers: {kind: hystrix}}
commands: {pooled: {pool: workers}, limited: {permits: 5}}
loads: {main: {rate: 10/s, do: [{command: pooled, do: [{command: limited, do: [http: api]}]}]}}`).Until(time.Second)
	s := &view.State{Snapshot: *snapshot}
	var v system.View
	v.Follow(s, events, 0)

	want := []view.Request{
		view.OpenSettings{Entry: "loads.main"},
		view.OpenLanes{Pool: "workers"}, // the command that runs there
		view.OpenLanes{Pool: "workers"},
		view.OpenSettings{Entry: "commands.limited"},
		view.OpenSettings{Entry: "backends.api"},
	}
	var got []view.Request
	v.Move(s, -len(want))
	for range want {
		request, err := v.Enter(s)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, request)
		v.Move(s, 1)
	}
	if !slices.Equal(got, want) {
		t.Errorf("from the top, enter gives %v, want %v", got, want)
	}

	var other system.View
	other.TakeOver(&v)
	v.Forget()
	if request, _ := other.Enter(s); request != want[len(want)-1] {
		t.Errorf("in the view that took over, enter gives %v", request)
	}
	if request, err := v.Enter(&view.State{}); err == nil {
		t.Errorf("on a forgotten map, enter gives %v", request)
	}
}
