package film_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/export/film"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/internal/tui/caption"
	"github.com/pooltop/pooltop/internal/tui/incident"
)

// second returns a take of a source of calls, with a pool that has some workers busy.
func second(n time.Duration, busy int, findings ...watch.Finding) tui.Take {
	return tui.Take{Snapshot: watch.Snapshot{
		At:       n * time.Second,
		Clock:    watch.LiveClock,
		Pools:    []watch.Pool{{Name: "p", Active: watch.Known(busy)}},
		Findings: findings,
	}}
}

var (
	always  = incident.Spell{To: watch.Unbounded}
	trouble = watch.Finding{ID: "orphans", Why: "Workers are lost.", Cause: "Reads are slow."}
)

func survey(t *testing.T, footage tui.Footage, window incident.Spell) (*film.Outline, error) {
	t.Helper()
	return film.Survey(t.Context(), film.Source{Footage: footage, Name: "app"}, window, 80, func(float64) {})
}

func accountOf(t *testing.T, footage tui.Footage) film.Account {
	t.Helper()
	outline, err := survey(t, footage, always)
	if err != nil {
		t.Fatal(err)
	}
	f, err := outline.Shoot(t.Context(), film.Plan{Instants: []time.Duration{outline.Worst}}, func(float64) {})
	if err != nil {
		t.Fatal(err)
	}
	return f.Account
}

func momentsOf(a film.Account) (moments []string) {
	for _, m := range a.Moments {
		moments = append(moments, fmt.Sprint(m.At.Truncate(time.Second), " ", m.Words()))
	}
	return moments
}

func TestTheWorstMomentIsTheEndOfThePeakWithinTheWindow(t *testing.T) {
	tape := tui.Tape{
		second(0, 9), second(1, 2, trouble), second(2, 5, trouble), second(3, 5, trouble), second(4, 1, trouble),
	}
	for window, want := range map[incident.Spell]time.Duration{
		always:                                 3 * time.Second,
		{To: time.Second}:                      time.Second,
		{From: 4 * time.Second, To: time.Hour}: 4 * time.Second,
	} {
		if outline, err := survey(t, tape.Footage(), window); err != nil || outline.Worst != want {
			t.Errorf("within %v: got %+v, %v; want %s", window, outline, err, want)
		}
	}
	_, err := survey(t, tape.Footage(), incident.Spell{From: time.Minute, To: time.Hour})
	if want := "app ends at 4s, before 1m0s"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestEachThingThatHappenedIsListedOnce(t *testing.T) {
	tape := tui.Tape{second(0, 0), second(1, 1, trouble), second(2, 1, trouble), second(3, 0), second(7200, 0)}
	tape[0].Events = []watch.Event{{Kind: watch.Changed, Text: "set x=1"}}
	tape[2].Events = []watch.Event{{At: 2 * time.Second, Kind: watch.Changed, Text: "set x=1"}}
	want := []string{"0s set x=1 (and once more later)", "1s Workers are lost.", "3s No more trouble was seen."}
	if got := momentsOf(accountOf(t, tape.Footage())); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryNoteIsKeptThoughChangesAreLeftOut(t *testing.T) {
	const count = 120
	tape := tui.Tape{second(0, 0), second(count, 0)}
	footage := tape.Footage()
	for n := range time.Duration(count) {
		tape[0].Events = append(tape[0].Events, watch.Event{Kind: watch.Changed, Text: n.String()})
		footage.Notes = append(footage.Notes, caption.Caption{At: n * time.Second, Text: "paged again"})
	}
	a := accountOf(t, footage)
	if notes := strings.Count(fmt.Sprint(momentsOf(a)), "paged again"); notes != count || !a.MomentsOmitted {
		t.Errorf("%d of %d notes are listed, and MomentsOmitted is %v", notes, count, a.MomentsOmitted)
	}
}

func TestOnlyASourceOfCallsGetsAnAllClear(t *testing.T) {
	sample := second(0, 0)
	sample.Snapshot.Capabilities = &watch.Capabilities{}
	for want, take := range map[string]tui.Take{
		"app: Workers are lost. Reads are slow.": second(0, 1, trouble),
		"app: Nothing was found to be wrong.":    second(0, 0),
		"that is no all-clear.":                  sample,
	} {
		if a := accountOf(t, tui.Tape{take}.Footage()); !strings.HasSuffix(a.Title(), want) {
			t.Errorf("got %q, want %q", a.Title(), want)
		}
	}
}

func TestTheFlagsOfAFixAreQuotedForAShell(t *testing.T) {
	got := film.SetFlags([]watch.Change{{Path: "pools.p.core", Value: "2"}, {Path: "about", Value: "a; $b"}})
	if want := "--set pools.p.core=2 --set about='a; $b'"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
