package lineup_test

import (
	"strings"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/lineup"
)

type still struct {
	watch.Hub
	snapshot watch.Snapshot
}

func (s *still) Snapshot() watch.Snapshot { return s.snapshot }

func screenOf(snapshots ...watch.Snapshot) *lineup.Screen {
	var screen lineup.Screen
	for _, s := range snapshots {
		panel := new(lineup.Panel)
		panel.Follow(&still{snapshot: s}, 1)
		screen.Panels = append(screen.Panels, panel)
	}
	return &screen
}

func drawn(s *lineup.Screen, height int) string {
	return strings.Join(canvastest.Lines(80, height, func(a canvas.Area) { s.Draw(a, true) }), "\n")
}

func TestAScreenWithoutPanelsIsBlank(t *testing.T) {
	if got := drawn(screenOf(), 10); strings.TrimSpace(got) != "" {
		t.Error(got)
	}
}

func TestTheSelectionReachesAPanelThatHasNoRoom(t *testing.T) {
	screen := screenOf(watch.Snapshot{Name: "first"}, watch.Snapshot{Name: "second"}, watch.Snapshot{Name: "third"})
	screen.Move(99)
	if got := drawn(screen, 9); !strings.Contains(got, "> third") || strings.Contains(got, "first") {
		t.Error(got)
	}
}

func TestAPanelSaysIfItsRunWentOtherwiseThanExpected(t *testing.T) {
	for want, ending := range map[string]*watch.Ending{
		"> run":                     {Checks: []watch.Check{{Held: true}}},
		"> run  not as expected":    {Checks: []watch.Check{{Held: true}, {}}},
		"> run  stopped by a limit": {By: watch.EndedByLimit},
	} {
		if got := drawn(screenOf(watch.Snapshot{Name: "run", Ending: ending}), 9); !strings.Contains(got, want+"\n") {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}
