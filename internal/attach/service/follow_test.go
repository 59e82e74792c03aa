package service_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/internal/attach/service"
	"github.com/pooltop/pooltop/internal/base/bearer"
	"github.com/pooltop/pooltop/internal/dev/probetest"
)

func TestSnapshotsGoOnWhenAnotherRouteIsRefused(t *testing.T) {
	for _, c := range []struct {
		route  string
		status int
		notice string
	}{
		{"/v1/events", http.StatusServiceUnavailable, "/v1/events answers 503 Service Unavailable: it cannot flush."},
		{"/v1/events", http.StatusNotFound, "/v1/events answers 404"},
		{"/v1/events", http.StatusOK, "its events failed: "},
		{"/v1/settings", http.StatusForbidden, "/v1/settings answers 403"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var uptime atomic.Int64
			uptime.Store(int64(time.Hour))
			client := probetest.Client(t, func(w http.ResponseWriter, r *http.Request) {
				switch r.URL.Path {
				case c.route:
					http.Error(w, "it cannot flush", c.status)
				case "/v1/snapshot":
					fmt.Fprintf(w, `{"at_ns": %d, "pools": [{"name": "stock"}]}`, uptime.Add(1))
				default:
					fmt.Fprint(w, "[]")
				}
			})
			watcher := probetest.Watch(t, service.New(client, client.URL, ""))
			time.Sleep(time.Second) // a stream that opens and then fails may do so after the first snapshot
			if s := watcher.Snapshot(); s.Stale || s.Pool("stock") == nil || !strings.Contains(s.Notice, c.notice) {
				t.Errorf("%s answers %d: %+v", c.route, c.status, s)
			}

			time.Sleep(time.Second)
			uptime.Store(0) // as after a restart
			time.Sleep(time.Second)
			if s := watcher.Snapshot(); s.Stale || s.At < 2*time.Second {
				t.Errorf("the watch's time should go on: %+v", s)
			}
		})
	}
}

func TestAReadBearsTheReadKeyAndNeverTheToken(t *testing.T) {
	const token = "s3cret"
	for host, wantKey := range map[string]bool{"127.0.0.1": true, "shop.example": false} {
		synctest.Test(t, func(t *testing.T) {
			var reads atomic.Int64
			client := probetest.Client(t, func(w http.ResponseWriter, r *http.Request) {
				reads.Add(1)
				if bearer.MayRead(r, token) != wantKey || strings.Contains(fmt.Sprint(r.Header), token) {
					t.Errorf("%s%s has the headers %v", host, r.URL.Path, r.Header)
				}
				fmt.Fprint(w, `{"at_ns": 1}`)
			})
			client.URL.Host = host
			probetest.Watch(t, service.New(client, client.URL, token))
			if reads.Load() == 0 {
				t.Error("nothing was read")
			}
		})
	}
}
