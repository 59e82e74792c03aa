package watch_test

import (
	"encoding/json"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
)

func TestAFullFeedSkipsAndCountsWithoutAffectingOthers(t *testing.T) {
	var hub watch.Hub
	small, large := hub.Subscribe(2), hub.Subscribe(10, watch.Called)
	for call := range int64(5) {
		hub.Publish(&watch.Event{Kind: watch.Called, Call: call})
	}
	hub.Publish(&watch.Event{Kind: watch.Noted})

	if events, skipped := small.Read(); len(events) != 2 || events[1].Call != 1 || skipped != 4 {
		t.Errorf("the small feed has %v, and skipped %d", events, skipped)
	}
	if events, skipped := large.Read(); len(events) != 5 || skipped != 0 {
		t.Errorf("the large feed has %v, and skipped %d", events, skipped)
	}
	small.Close()
	if hub.Wants(watch.Noted) || !hub.Wants(watch.Called) {
		t.Error("the hub should want only what its open feeds do")
	}
}

func TestUnknownIsNotZero(t *testing.T) {
	figures := [2]watch.Maybe[int]{{}, watch.Known(0)}
	data, _ := json.Marshal(figures)
	var back [2]watch.Maybe[int]
	if err := json.Unmarshal(data, &back); err != nil || string(data) != "[null,0]" || back != figures {
		t.Errorf("%s came back as %v, %v", data, back, err)
	}
	if text := figures[0].String(); text != "unknown" {
		t.Errorf("it reads %q", text)
	}
}

func TestPrintableSpellsOutWhatCouldSteerATerminal(t *testing.T) {
	for text, want := range map[string]string{
		"注文-1 é":         "注文-1 é",
		"\x1b[2J":        `\x1b[2J`,
		"a\r\nb":         `a\r\nb`,
		"\u009b31m":      `\u009b31m`,
		"\x9b31m":        `\x9b31m`,
		"a\u202eb\u2028": `a\u202eb\u2028`,
	} {
		if got := watch.Printable(text); got != want {
			t.Errorf("Printable(%q) is %q, want %q", text, got, want)
		}
	}
}
