package service

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
)

func TestShiftingMovesEveryInstantAndNoDuration(t *testing.T) {
	const thread = `[{"since_ns":1,"deadline_ns":1,"started_ns":1,"orphaned_ns":1}]`
	const before = `{"at_ns":1,"pools":[{"wasted_ns":5,` +
		`"strain":{"since_ns":1,"worst_since_ns":1,"worst_at_ns":1,"last_arrival_ns":1},"workers":` + thread + `}],` +
		`"processes":[{"since_ns":1}],"callers":` + thread + `}`
	var snapshot watch.Snapshot
	if err := json.Unmarshal([]byte(before), &snapshot); err != nil {
		t.Fatal(err)
	}
	snapshot.Ending = &watch.Ending{}
	got, err := json.Marshal(shiftSnapshot(snapshot, 10))
	if want := strings.ReplaceAll(before, ":1", ":11"); err != nil || string(got) != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
}
