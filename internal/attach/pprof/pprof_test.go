package pprof_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/internal/attach/pprof"
	"github.com/pooltop/pooltop/internal/dev/probetest"
)

// listing is one goroutine, as debug=2 prints it.
func listing(id int) string {
	return fmt.Sprintf("goroutine %d [chan receive]:\nmain.work()\n\t/src/main.go:7 +0x1\n"+
		"created by main.main in goroutine 1\n\t/src/main.go:3 +0x2\n\n", id)
}

func TestOnlyASmallProcessIsStoppedToListItsGoroutines(t *testing.T) {
	for name, grown := range map[string]struct{ goroutines, depth int64 }{"many": {100_000, 1}, "deep": {1000, 100}} {
		synctest.Test(t, func(t *testing.T) {
			var goroutines, depth, lists atomic.Int64
			goroutines.Store(50)
			depth.Store(1)
			client := probetest.Client(t, func(w http.ResponseWriter, r *http.Request) {
				switch r.URL.Query().Get("debug") {
				case "1":
					fmt.Fprintf(w, "goroutine profile: total %d\n%[1]d @ 0x1\n", goroutines.Load())
					fmt.Fprint(w, strings.Repeat("#\t0x1\tmain.work+0x1\t/src/main.go:7\n", int(depth.Load())))
				case "2":
					lists.Add(1)
					fmt.Fprint(w, listing(2), listing(3))
				}
			})
			watcher := probetest.Watch(t, pprof.NewProfile(client, client.URL.JoinPath("goroutine"), time.Second))
			goroutines.Store(grown.goroutines)
			depth.Store(grown.depth)
			time.Sleep(2500 * time.Millisecond)

			s := watcher.Snapshot()
			shown := int64(s.Pools[0].Size.Value)
			if lists.Load() != 1 || shown != grown.goroutines || !strings.Contains(s.Notice, "only counted") {
				t.Errorf("%s: %d lists, %v goroutines and %q", name, lists.Load(), s.Pools[0].Size, s.Notice)
			}
		})
	}
}
