package host

import (
	"fmt"
	"slices"
	"testing"
)

func TestNoLineOfTheChildsLogIsLost(t *testing.T) {
	var got, want []string
	relay, err := startLogRelay(func(line string) { got = append(got, line) })
	if err != nil {
		t.Fatal(err)
	}
	writeLines := func() {
		for range 1000 {
			line := fmt.Sprint("task failed ", len(want))
			want = append(want, line)
			fmt.Fprintln(relay.input, line)
		}
	}

	writeLines()
	relay.flush()
	if !slices.Equal(got, want) {
		t.Errorf("after flush, %d of %d lines were passed on", len(got), len(want))
	}

	writeLines()
	relay.close()
	relay.flush()
	if !slices.Equal(got, want) {
		t.Errorf("after close, %d of %d lines were passed on", len(got), len(want))
	}
}
