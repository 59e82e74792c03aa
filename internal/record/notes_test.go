package record_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/record"
)

// wantCaptions plays a recording from an instant. Each caption is "TIME TEXT".
func wantCaptions(t *testing.T, recording *record.Recording, from time.Duration, want ...string) {
	t.Helper()
	var got []string
	for _, e := range playTo(t, recording.ReplayFrom(from), clock.Forever) {
		if e.Kind == watch.Caption {
			got = append(got, fmt.Sprint(e.At, " ", e.Text))
		}
	}
	if !slices.Equal(got, want) || recording.Truncated != "" {
		t.Errorf("from %v the captions are %q, want %q. %s", from, got, want, recording.Truncated)
	}
}

func reopen(t *testing.T, path string) *record.Recording {
	t.Helper()
	recording, err := record.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(recording.Close)
	return recording
}

func TestANoteIsPlayedAtItsInstantWheneverItWasAdded(t *testing.T) {
	var source fakeSource
	recorder, path := begin(t, &source)
	for second := range time.Duration(10) {
		source.state.At = second * time.Second
		source.state.Notice = second.String()
		if second == 2 {
			source.Publish(&watch.Event{At: source.state.At, Kind: watch.Caption, Text: "said"})
		}
		_ = recorder.Poll(source.state.At, true)
	}
	note := func(to func(time.Duration, string) (string, error), at time.Duration, text string) {
		t.Helper()
		if file, err := to(at, text); err != nil || file != path {
			t.Fatalf("the note %q went to %q: %v", text, file, err)
		}
	}
	note(recorder.Note, 7*time.Second, "during")
	if err := recorder.End(nil, nil); err != nil {
		t.Fatal(err)
	}
	note(recorder.Note, 9*time.Second, "after")
	replayed := reopen(t, path)
	note(replayed.Note, time.Second, "in a replay")

	for _, recording := range []*record.Recording{replayed, reopen(t, path)} {
		wantCaptions(t, recording, 0, "1s in a replay", "2s said", "7s during", "9s after")
		wantCaptions(t, recording, 5*time.Second, "2s said", "7s during", "9s after")
		if chapters := recording.Chapters(); len(chapters) != 4 {
			t.Errorf("the chapters are %v", chapters)
		}
	}
}

func TestANoteNeverChangesAFileThatCouldNotKeepIt(t *testing.T) {
	data, _ := recorded(t, "hystrix-timeout")
	for name, file := range map[string]struct{ opened, now []byte }{
		"plain":    {opened: linesOf(t, data)},
		"cut":      {opened: data[:len(data)-10]},
		"replaced": {opened: data, now: []byte("precious")},
	} {
		path := t.TempDir() + "/run"
		_ = os.WriteFile(path, file.opened, 0o600)
		recording := reopen(t, path)
		if file.now != nil {
			_ = os.WriteFile(path+".new", file.now, 0o600)
			_ = os.Rename(path+".new", path)
		}
		before, _ := os.ReadFile(path)
		_, err := recording.Note(time.Second, "mine")
		if after, _ := os.ReadFile(path); err == nil || !bytes.Equal(after, before) {
			t.Errorf("%s: the error is %v, and the file went from %d to %d bytes", name, err, len(before), len(after))
		}
	}
}
