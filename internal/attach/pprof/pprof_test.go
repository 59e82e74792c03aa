package pprof_test

import (
	"fmt"
	"net/http"
	runtimepprof "runtime/pprof"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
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

// counting is a profile of goroutines that have one stack, as debug=1 prints it.
func counting(profile string, goroutines int) string {
	return fmt.Sprintf("%s profile: total %d\n%[2]d @ 0x1\n#\t0x1\tmain.work+0x1\tmain.go:7\n", profile, goroutines)
}

func TestTheLeakProfileIsAskedForRarelyAndNeverAfterAFailure(t *testing.T) {
	for served, want := range map[bool]struct{ requests, leaked int }{true: {2, 2500}, false: {1, 0}} {
		synctest.Test(t, func(t *testing.T) {
			var requests atomic.Int64
			client := probetest.Client(t, func(w http.ResponseWriter, r *http.Request) {
				if !strings.HasSuffix(r.URL.Path, "/goroutineleak") {
					fmt.Fprint(w, counting("goroutine", 3000))
					return
				}
				requests.Add(1)
				if !served {
					http.NotFound(w, r)
					return
				}
				fmt.Fprint(w, counting("goroutineleak", 2500))
			})
			watcher := probetest.Watch(t, pprof.NewProfile(client, client.URL.JoinPath("goroutine"), 20*time.Second))
			time.Sleep(90 * time.Second)

			s := watcher.Snapshot()
			leaked := 0
			for _, goroutine := range s.Threads() {
				if goroutine.Unwakeable {
					leaked += 1 + goroutine.Unlisted
				}
			}
			if int(requests.Load()) != want.requests || leaked != want.leaked || s.Pools[0].Size.Value != 3000 {
				t.Errorf("%d requests, and %d of %v leaked; want %+v", requests.Load(), leaked, s.Pools[0].Size, want)
			}
		})
	}
}

func TestSendersAreToldApartInAProcessThatIsTooLargeToList(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const senders = 2001
		results := make(chan int)
		for range senders {
			go func() { results <- 1 }()
		}
		synctest.Wait()
		client := probetest.Client(t, func(w http.ResponseWriter, r *http.Request) {
			debug, _ := strconv.Atoi(r.URL.Query().Get("debug"))
			if err := runtimepprof.Lookup("goroutine").WriteTo(w, debug); err != nil || debug == 2 {
				t.Errorf("debug=%d: %v", debug, err)
			}
		})
		watcher := probetest.Watch(t, pprof.NewProfile(client, client.URL.JoinPath("goroutine"), time.Second))
		synctest.Wait()

		s := watcher.Snapshot()
		seen := 0
		for _, goroutine := range s.Threads() {
			if goroutine.Reason == watch.AwaitsReceiver {
				seen += 1 + goroutine.Unlisted
			}
		}
		if seen != senders {
			t.Errorf("%d goroutines are seen to send, want %d", seen, senders)
		}
		for range senders {
			<-results
		}
	})
}
