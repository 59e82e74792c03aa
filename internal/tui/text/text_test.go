package text_test

import (
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/tui/text"
)

func TestAStampHasEachUnitThatHasPassed(t *testing.T) {
	for at, want := range map[time.Duration]string{
		0:                                      "0.0s",
		time.Minute - time.Millisecond:         "59.9s",
		time.Minute:                            "1m00.0s",
		time.Hour - time.Millisecond:           "59m59.9s",
		76*time.Minute + 4900*time.Millisecond: "1h16m04.9s",
	} {
		if got := text.Stamp(at); got != want {
			t.Errorf("%v is %q, want %q", at, got, want)
		}
	}
}
