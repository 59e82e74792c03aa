package load

import (
	"errors"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
)

func TestRecentCountsOnlyTheLatestRequests(t *testing.T) {
	var r recent
	for range 5 {
		r.add(false, errors.New("broken"))
	}
	for range 2 {
		r.add(true, nil)
	}
	for range 3 {
		r.add(false, nil)
	}
	want := watch.Recent{Requests: 8, Failed: 3, Degraded: 2, Error: "broken"}
	if got := r.describe(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
