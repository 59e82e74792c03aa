package watch

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pooltop/pooltop/internal/base/escape"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// Printable returns s with control characters, line breaks and invalid bytes
// spelt out as Go escapes, so that it cannot steer a terminal or forge a line.
func Printable(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, escape.IsControl) {
		return s
	}
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if escape.IsControl(r) || r == utf8.RuneError && size == 1 {
			b.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		} else {
			b.WriteRune(r)
		}
		s = s[size:]
	}
	return b.String()
}

// CheckCaption returns an error if text is too long for a [Caption].
func CheckCaption(text string) error {
	if utf8.RuneCountInString(text) > limits.Caption.Max {
		return limits.Caption
	}
	return nil
}

// Brief returns d as a person would say it: 250ms, 1.5s, 2m30s or forever.
func Brief(d time.Duration) string {
	switch {
	case d == math.MaxInt64:
		return "forever"
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < 10*time.Second:
		return d.Round(10 * time.Millisecond).String()
	case d < time.Minute:
		return d.Round(100 * time.Millisecond).String()
	default:
		return d.Round(time.Second).String()
	}
}
