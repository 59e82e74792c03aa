package theme_test

import (
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/tui/theme"
)

func TestEveryTerminalKeepsBoldAndReverse(t *testing.T) {
	const (
		noColour   = ""
		colours16  = "\x1b[94m"
		colours256 = "\x1b[38;5;75m"
		trueColour = "\x1b[38;2;77;157;240m"
	)
	for environment, wantUseful := range map[string]string{
		"TERM=xterm-256color":                     colours256,
		"TERM=xterm-256color COLORTERM=truecolor": trueColour,
		"TERM=xterm-256color CI=1":                colours256,
		"TERM=xterm-256color NO_COLOR=1":          noColour,
		"TERM=xterm-256color NO_COLOR=please":     noColour,
		"TERM=xterm-256color NO_COLOR=":           colours256,
		"TERM=screen":                             colours256,
		"TERM=foot":                               trueColour,
		"TERM=linux":                              colours16,
	} {
		palette := theme.NewPalette(false, strings.Fields(environment))
		if got := palette[theme.Useful].Begin; got != wantUseful {
			t.Errorf("with %s a useful worker begins with %q, want %q", environment, got, wantUseful)
		}
		strong, selected := palette[theme.Strong], palette[theme.Selected]
		if strong.Begin != "\x1b[1m" || selected.Begin != "\x1b[7m" {
			t.Errorf("with %s bold is %q, and reverse is %q", environment, strong, selected)
		}
		if plain := palette[theme.Plain]; plain.Begin+plain.End != "" {
			t.Errorf("with %s plain text is wrapped in %q", environment, plain)
		}
	}
}
