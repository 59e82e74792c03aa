package frametable_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/threaddump/frametable"
)

func TestTheFirstMatchingRowOfASectionWins(t *testing.T) {
	table := frametable.MustParse("# waits\r\n[waits]\r\na.(*T).f  exact\r\na.*  prefix\r\n\r\n[other]\r\nb.f\r\n")
	for name, want := range map[string]string{"a.(*T).f": "exact", "a.(*T).f2": "prefix", "xa.f": "", "b.f": ""} {
		if got, found := table["waits"].Lookup(name); got != want || found != (want != "") {
			t.Errorf("Lookup(%q) = %q, %v; want %q", name, got, found, want)
		}
	}
	if !table["other"].Contains("b.f") {
		t.Error("a row without a value is not found")
	}
}

func TestAMalformedRowPanicsWithItsLine(t *testing.T) {
	for _, text := range []string{"\nrow.before.any.section", "[s]\na.f two values"} {
		t.Run(text, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, "line 2") {
					t.Errorf("recovered %s", got)
				}
			}()
			frametable.MustParse(text)
		})
	}
}
