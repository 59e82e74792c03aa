package poollist_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/poollist"
	"github.com/pooltop/pooltop/internal/tui/view"
)

func pool(name string) watch.Subject { return watch.Subject{Kind: watch.PoolSubject, Name: name} }

func TestAFindingLeadsToItsPool(t *testing.T) {
	s := &watch.Snapshot{
		Pools:    []watch.Pool{{Name: "p", Workers: []watch.Thread{{ThreadRef: watch.ThreadRef{Name: "p-1"}}}}},
		Commands: []watch.Command{{Name: "c", Pool: "p"}},
	}
	for name, test := range map[string]struct {
		finding watch.Finding
		want    string
	}{
		"a pool":             {watch.Finding{Subject: pool("p")}, "p"},
		"a command":          {watch.Finding{Subject: watch.Subject{Kind: watch.CommandSubject, Name: "c"}}, "p"},
		"a worker":           {watch.Finding{Members: []string{"p-1"}}, "p"},
		"a missing pool":     {watch.Finding{Subject: pool("gone")}, ""},
		"a backend named so": {watch.Finding{Subject: watch.Subject{Kind: watch.BackendSubject, Name: "p"}}, ""},
	} {
		if got := poollist.PoolOf(s, test.finding); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestSickPoolsComeFirstAndTheOthersKeepTheirOrder(t *testing.T) {
	one := watch.Known(1)
	s := &watch.Snapshot{
		Pools: []watch.Pool{
			{Name: "quiet"}, {Name: "busy", Active: one}, {Name: "queued", Queued: one},
			{Name: "orphans", Orphans: one}, {Name: "second"}, {Name: "worst"},
		},
		Findings: []watch.Finding{{Subject: pool("worst")}, {Subject: pool("second")}},
	}
	var got []string
	for _, p := range poollist.SickFirst(s) {
		got = append(got, p.Name)
	}
	if want := []string{"worst", "second", "orphans", "queued", "quiet", "busy"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheSickestPoolIsTheNearestToTheCauseWithTheSameTrouble(t *testing.T) {
	s := &watch.Snapshot{Pools: []watch.Pool{{Name: "front"}, {Name: "middle"}, {Name: "back"}}}
	if got := poollist.Sickest(s); got != "" {
		t.Errorf("with no finding, got %q", got)
	}
	s.Findings = []watch.Finding{
		{ID: "orphans", Subject: pool("front"), Chain: []watch.Subject{pool("front"), pool("middle"), pool("back")}},
		{ID: "orphans", Subject: pool("middle")},
		{ID: "saturated", Subject: pool("back")},
	}
	if got := poollist.Sickest(s); got != "middle" {
		t.Errorf("got %q, want middle", got)
	}
}

func TestFoldedPoolsAreCalledHealthyOnlyIfThatIsKnown(t *testing.T) {
	pools := []watch.Pool{{Name: "a"}, {Name: "b"}, {Name: watch.TimerPool}, {Name: "sick", Orphans: watch.Known(1)}}
	for name, test := range map[string]struct {
		snapshot watch.Snapshot
		want     string
	}{
		"a run":          {watch.Snapshot{Pools: pools}, "2 healthy pools"},
		"a stale source": {watch.Snapshot{Pools: pools, Stale: true}, "2 more pools"},
		"a sample":       {watch.Snapshot{Pools: pools, Capabilities: &watch.Capabilities{}}, "2 more pools"},
	} {
		s := &view.State{Snapshot: test.snapshot}
		lines := canvastest.Lines(80, 4, func(a canvas.Area) { poollist.Draw(s, a.Pane("Pools", false), 2) })
		if !strings.Contains(lines[1], "sick") || !strings.Contains(lines[2], test.want) {
			t.Errorf("%s: want the sick pool and %q in\n%s", name, test.want, strings.Join(lines, "\n"))
		}
	}
}
