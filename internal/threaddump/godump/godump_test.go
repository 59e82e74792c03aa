package godump_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/threaddump/godump"
)

// listing is one goroutine, as debug=2 prints it.
func listing(id int) string {
	return fmt.Sprintf("goroutine %d [chan receive]:\nmain.work()\n\t/src/main.go:7 +0x1\n"+
		"created by main.main in goroutine 1\n\t/src/main.go:3 +0x2\n\n", id)
}

func TestACutIsSeenWhereverItFalls(t *testing.T) {
	whole := listing(2) + listing(3)
	upTo := func(mark string) string { return whole[:strings.LastIndex(whole, mark)] }
	const pprofLimit = 64 << 20
	full := listing(4) + strings.Repeat(" ", pprofLimit-len(listing(4))-len(whole)) + whole
	for name, c := range map[string]struct {
		text string
		cut  bool
	}{
		"nowhere":                          {whole, false},
		"nowhere, and with a log after it": {listing(2) + strings.Repeat(" ", pprofLimit-len(listing(2))), false},
		"in a stack":                       {upTo("created by"), true},
		"in the creator's name":            {upTo(".main in"), true},
		"in the creator's place":           {upTo("main.go:3"), true},
		"before the next dump":             {upTo("created by") + whole, true},
		"between goroutines, at the limit": {full, true},
	} {
		dumps, err := godump.ReadText(c.text)
		if err != nil {
			t.Fatal(err)
		}
		if cut := dumps[0].CutAt > 0; cut != c.cut {
			t.Errorf("cut %s: CutAt is %d", name, dumps[0].CutAt)
		}
	}
}
