package tui_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const captioned = `
duration: 30s
loads: {l: {rate: 1/s, arrivals: even, do: [sleep: 100ms]}}
changes:
  - {at: 2s, say: first words}
  - {at: 12s, say: "second \e[31m words"}
  - {at: 22s, say: third words}`

func TestACaptionStandsUntilTheNext(t *testing.T) {
	on(t, captioned, func(s *screen) {
		title, _, _ := strings.Cut(s.frame(), "\n")
		if got := strings.Count(title, "¶"); got != 3 {
			t.Errorf("the scrub bar has %d chapters before any caption is due, want 3:\n%s", got, title)
		}
		s.wait(time.Second).lacks("first words")
		s.wait(9 * time.Second).shows("¶ 2.0s first words")
		s.wait(3 * time.Second).shows(`¶ 12.0s second \x1b[31m words`).lacks("¶ 2.0s").fits()
	})
}

func TestKeysJumpBetweenChapters(t *testing.T) {
	on(t, captioned, func(s *screen) {
		s.keys("space J J").wait(time.Second).shows("12.0s PAUSED", "second")
		s.keys("K").wait(time.Second).shows("2.0s PAUSED", "first words").lacks("second")
		s.keys("K").shows("no caption comes earlier")
		s.keys("J J").wait(time.Second).keys("space").wait(500 * time.Millisecond).shows("third words")
		s.keys("K").wait(time.Second).shows("12.0s PAUSED")
	})
}

func TestANoteStaysAtTheInstantOfItsKey(t *testing.T) {
	path := filepath.Join(t.TempDir(), "noted.yaml")
	on(t, captioned, func(s *screen) {
		s.keys("space )").wait(time.Second).keys("m").shows("Note at 5.0s")
		s.keys("mine enter").shows("¶ 5.0s mine", "w saves it").lacks("CHANGED")
		s.keys("0").wait(time.Second).lacks("mine")
		s.keys("J J").wait(time.Second).shows("5.0s PAUSED", "¶ 5.0s mine").lacks("mine · mine", "FORK")
		s.keys("m " + strings.Repeat("x", 501) + " enter").shows("limit of 500").keys("esc")
		s.keys("w ctrl+u " + path + " enter")
	})
	saved, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(saved), "{at: 5s, say: mine}") {
		t.Errorf("the saved scenario lacks the note: %v\n%s", err, saved)
	}
}
