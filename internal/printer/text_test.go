package printer

import (
	"strings"
	"testing"
)

func TestWrapBreaksOnlyAtSpaces(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for _, test := range []struct{ text, want string }{
		{" ", ""},
		{"a   b", "  a b"},
		{x(76) + " a b", "  " + x(76) + " a\n  b"},
		{x(70) + " --read-timeout", "  " + x(70) + "\n  --read-timeout"},
		{"a " + x(90) + " b", "  a\n  " + x(90) + "\n  b"},
		{x(74) + " 注文", "  " + x(74) + "\n  注文"},
		{"a\x01\x1b[2J", `  a\x01\x1b[2J`},
	} {
		if got := wrap("  ", test.text); got != test.want {
			t.Errorf("got\n%s\nwant\n%s", got, test.want)
		}
	}
}

func TestColumns(t *testing.T) {
	rows := [][]string{{"NAME", "N", "MAX"}, {"注文", "10", "\a"}, {"a short row runs on"}}
	want := "NAME   N  MAX\n注文  10   \\a\na short row runs on"
	if got := Columns(rows, "lr"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAFigureHasItsUnitAndThreeDigits(t *testing.T) {
	for _, test := range []struct {
		path  string
		value float64
		want  string
	}{
		{"failed_share", 0.012345, "1.23%"},
		{"p99_ms", 999, "999ms"},
		{"p99_ms", -1234, "-1.23s"},
		{"p99_ms", 0, "0"},
		{"rejected", 12345.6, "12346"},
		{"rejected", 0.000123, "0.0001"},
	} {
		if got := formatFigure(test.path, test.value); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}
