package scenarios_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/scenarios"
)

const oneSleeper = "pools: {p: {core: 1}}\n" +
	"loads: {l: {at: [0s, 4s], do: [{submit: p, wait: forever, do: [sleep: 1s]}]}}\n"

// captionsOf finishes a run, and returns each of its captions as "TIME TEXT".
func captionsOf(t *testing.T, run *scenarios.Run) (said []string) {
	t.Helper()
	feed := run.Subscribe(math.MaxInt, watch.Caption)
	finish(t, run)
	events, _ := feed.Read()
	for _, e := range events {
		said = append(said, fmt.Sprint(e.At, " ", e.Text))
	}
	return said
}

func wantCaptions(t *testing.T, run *scenarios.Run, want ...string) {
	t.Helper()
	if got := captionsOf(t, run); !slices.Equal(got, want) {
		t.Errorf("the captions are %q, want %q", got, want)
	}
}

func exported(t *testing.T, run *scenarios.Run) *scenarios.Scenario {
	t.Helper()
	file, err := run.Export()
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(file))
}

func TestCaptionsArePublishedUpToTheLastInstant(t *testing.T) {
	s := parse(t, oneSleeper+"changes: [{at: 5s, say: last}, {at: 1s, every: 2s, say: again}, {at: 6s, say: late}]")
	wantCaptions(t, start(t, s, virtual), "1s again", "3s again", "5s last")
}

func TestCaptionsChangeNothingInTheReport(t *testing.T) {
	const stuck = "pools: {p: {core: 1}}\n" +
		"loads: {l: {at: [0s], do: [{submit: p, wait: forever, do: [sleep: forever]}]}}\n"
	const captions = "changes: [{at: 0s, every: 300ms, say: a}, {at: 5s, say: b}, {at: 30s, say: c}, {at: 1h, say: d}]"
	options := scenarios.Options{Virtual: true, Calls: true, Sample: time.Second}
	for _, plain := range []string{oneSleeper, stuck, stuck + "duration: 10s\n", oneSleeper + "drain: 0s\n"} {
		want := asJSON(t, finish(t, start(t, parse(t, plain), options)))
		if got := asJSON(t, finish(t, start(t, parse(t, plain+captions), options))); got != want {
			t.Errorf("with captions, the report of\n%sis\n%s\nwant\n%s", plain, got, want)
		}
	}
}

func TestACaptionOfAChangedRunSaysThatItDescribesTheFile(t *testing.T) {
	const file = oneSleeper + "changes: [{at: 1s, say: one}, {at: 3s, say: two}]"
	wantCaptions(t, start(t, parse(t, file, watch.Change{Path: "seed", Value: "2"}), virtual), "1s one", "3s two")

	grow := watch.Change{Path: "pools.p.core", Value: "2"}
	overridden := start(t, parse(t, file, grow), virtual)
	wantCaptions(t, overridden, "1s As written: one", "3s As written: two")
	wantCaptions(t, start(t, exported(t, overridden), virtual), "1s As written: one", "3s As written: two")

	changed, err := start(t, parse(t, file), virtual).Script().With(2*time.Second, grow).Start()
	if err != nil {
		t.Fatal(err)
	}
	wantCaptions(t, changed, "1s one", "3s As written: two")
	wantCaptions(t, start(t, exported(t, changed), virtual), "1s one", "3s As written: two")
}

func TestANoteIsRepeatedAndSavedButIsNoChange(t *testing.T) {
	run := start(t, parse(t, oneSleeper+"expect: {loads.l.ok: 2}"), virtual)
	finish(t, run)
	run.AddNote(2500*time.Millisecond, "null: {not YAML}")
	again, err := run.Again()
	if err != nil {
		t.Fatal(err)
	}
	wantCaptions(t, again, "2.5s null: {not YAML}")
	wantCaptions(t, start(t, exported(t, run), virtual), "2.5s null: {not YAML}")
	check(t, exported(t, run), virtual)
	if changes := run.Script().Changes(); changes != 0 {
		t.Errorf("the note counts as %d changes", changes)
	}
}

func TestChaptersAreTheCaptionsStillToCome(t *testing.T) {
	const captions = "changes: [{at: 0s, say: past}, {at: 1s, every: 2s, say: again}, {at: 4s, say: ahead}]"
	run := start(t, parse(t, oneSleeper+captions), virtual)
	for more := true; more; {
		more = run.Step(t.Context(), 2*time.Second)
	}
	if got, want := run.Chapters(), []time.Duration{3 * time.Second, 4 * time.Second}; !slices.Equal(got, want) {
		t.Errorf("the chapters are %v, want %v", got, want)
	}
}

func TestABadCaptionIsRefusedWithItsLine(t *testing.T) {
	for say, want := range map[string]string{
		strings.Repeat("é", 501): "500 characters",
		"[a, b]":                 "say",
		"text, purge: p":         "keep one",
	} {
		_, err := scenarios.Parse("test.yaml", []byte(oneSleeper+"changes: [{at: 1s, say: "+say+"}]"))
		if err == nil || !strings.HasPrefix(err.Error(), "test.yaml:3:") || !strings.Contains(err.Error(), want) {
			t.Errorf("say: %.20s gives %v, want an error about %q", say, err, want)
		}
	}
}
