package findings_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/view"
	"github.com/pooltop/pooltop/internal/tui/view/findings"
)

func TestEnterFixesAPresentFindingAndGoesToAnEndedOne(t *testing.T) {
	var s view.State
	var v findings.View
	if request, err := v.Enter(&s); err == nil {
		t.Errorf("with no finding, enter gives %v", request)
	}
	s.Incidents.Add(&watch.Snapshot{At: time.Hour, Findings: []watch.Finding{{ID: "ended"}}}, nil)
	s.Snapshot = watch.Snapshot{At: 2 * time.Hour, Findings: []watch.Finding{{ID: "present"}}}
	s.Incidents.Add(&s.Snapshot, nil)
	request, _ := v.Enter(&s)
	if fix, _ := request.(view.Fix); fix.Finding.ID != "present" {
		t.Errorf("on the first finding, enter gives %v", request)
	}
	v.Move(&s, 99)
	if request, _ := v.Enter(&s); request != (view.Seek{To: time.Hour}) {
		t.Errorf("on the last finding, enter gives %v", request)
	}
}

func TestAnExportedScreenHintsAtNoKey(t *testing.T) {
	for _, keyless := range []bool{false, true} {
		s := view.State{Keyless: keyless}
		s.Incidents.Add(&watch.Snapshot{Findings: []watch.Finding{{ID: "ended"}}}, nil)
		screen := strings.Join(canvastest.Lines(80, 12, func(a canvas.Area) { new(findings.View).Draw(&s, a) }), "\n")
		if strings.Contains(screen, "enter") == keyless {
			t.Errorf("keyless is %v:\n%s", keyless, screen)
		}
	}
}
