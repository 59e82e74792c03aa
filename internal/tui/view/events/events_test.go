package events_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/canvas/canvastest"
	"github.com/pooltop/pooltop/internal/tui/view"
	"github.com/pooltop/pooltop/internal/tui/view/events"
)

func warning(second int, text string) watch.Event {
	return watch.Event{Kind: watch.Warned, At: time.Duration(second) * time.Second, Text: text}
}

// following returns a view that has followed some events of a source with that many requests.
func following(requests int64, all ...watch.Event) (*events.View, *view.State) {
	s := &view.State{Snapshot: watch.Snapshot{Loads: []watch.Load{{Requests: requests}}}}
	v := &events.View{}
	v.Follow(s, all, 0)
	return v, s
}

func screenOf(v *events.View, s *view.State, height int) string {
	return strings.Join(canvastest.Lines(100, height, func(a canvas.Area) { v.Draw(s, a) }), "\n")
}

func TestRepeatsFoldIntoOneLine(t *testing.T) {
	change := watch.Event{Kind: watch.Changed, At: time.Second, Text: "set core"}
	for name, test := range map[string]struct {
		events    []watch.Event
		wantLines int
	}{
		"the same words":     {[]watch.Event{warning(1, "late"), warning(2, "late")}, 1},
		"other figures":      {[]watch.Event{warning(1, "late by 1.5s"), warning(2, "late by 20s")}, 1},
		"past another event": {[]watch.Event{warning(1, "late"), warning(1, "lost"), warning(2, "late")}, 1},
		"other words":        {[]watch.Event{warning(1, "late to start"), warning(2, "late to end")}, 2},
		"long after":         {[]watch.Event{warning(1, "late"), warning(7, "late")}, 2},
		"across a change":    {[]watch.Event{warning(1, "late"), change, warning(2, "late")}, 2},
	} {
		v, s := following(1000, test.events...)
		screen := screenOf(v, s, 10)
		if strings.Count(screen, "late") != test.wantLines || strings.Contains(screen, "×2") != (test.wantLines == 1) {
			t.Errorf("%s, want %d lines:\n%s", name, test.wantLines, screen)
		}
	}
}

func TestRoutineEventsShowOnlyAmongFewRequests(t *testing.T) {
	sent := watch.Event{Kind: watch.Sent, Target: "api"}
	for requests, wantRoutine := range map[int64]bool{1: true, 1000: false} {
		v, s := following(requests, sent, warning(1, "late"))
		screen := screenOf(v, s, 10)
		if strings.Contains(screen, "send request") != wantRoutine || !strings.Contains(screen, "late") {
			t.Errorf("with %d requests:\n%s", requests, screen)
		}
	}
}

func TestTheSelectionFollowsTheLatestLineUntilItIsMoved(t *testing.T) {
	v, s := following(1, warning(1, "first"), warning(2, "second"))
	selects := func(want string) {
		t.Helper()
		screen := screenOf(v, s, 20)
		if _, details, _ := strings.Cut(screen, "What"); !strings.Contains(details, want) {
			t.Errorf("%s is not selected:\n%s", want, screen)
		}
	}
	selects("second")
	v.Move(s, -1)
	v.Follow(s, []watch.Event{warning(3, "third")}, 0)
	selects("first")
	v.Move(s, 99)
	v.Follow(s, []watch.Event{warning(4, "fourth")}, 0)
	selects("fourth")
}

func TestTheFilterAndTheLostEventsAreCounted(t *testing.T) {
	v, s := following(1, warning(1, "kept"), warning(2, "hidden"))
	v.Follow(s, nil, 7)
	s.Filter.Text = "kept"
	screen := screenOf(v, s, 10)
	hasCounts := strings.Contains(screen, "1 of 2") && strings.Contains(screen, "7 skipped")
	if !hasCounts || strings.Contains(screen, "hidden") {
		t.Errorf("got:\n%s", screen)
	}
}

func TestEnterOpensTheCallOfAnEventOrElseTheEvent(t *testing.T) {
	v, s := following(1)
	if request, err := v.Enter(s); err == nil {
		t.Errorf("with no event, enter gives %v", request)
	}
	v.Follow(s, []watch.Event{warning(1, "late")}, 0)
	if request, _ := v.Enter(s); fmt.Sprintf("%T", request) != "view.OpenPage" {
		t.Errorf("on an event of no call, enter gives %v", request)
	}
	refusal := []watch.Event{{Kind: watch.Called, Call: 7}, {Kind: watch.Refused, Call: 7, Text: "full"}}
	s.Timeline.Add(refusal, false, &s.Snapshot)
	v.Follow(s, refusal, 0)
	request, _ := v.Enter(s)
	if open, _ := request.(view.OpenCall); open.Call == nil || open.Call.ID != 7 {
		t.Errorf("on an event of call 7, enter gives %v", request)
	}
}
