package remote_test

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// A stopped host's kernel accepts connections, and keeps what they send until the host goes on.
func TestAStartThatWasGivenUpDoesNotReachAStoppedHost(t *testing.T) {
	t.Parallel()
	stopped, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer stopped.Close()

	handle := start(t, "http://"+stopped.Addr().String(), token, "hold")
	failsWith(t, handle, "cannot be reached")

	connection, err := stopped.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	if waiting, _ := io.ReadAll(connection); bytes.Contains(waiting, []byte("hold")) {
		t.Errorf("the host would go on to read the whole start:\n%s", waiting)
	}
	if _, reason := handle.Status(); strings.Contains(reason, "may still run") {
		t.Errorf("the reason is %q", reason)
	}
}

func TestALostProcessMayStillRunUnlessTheHostConfirmsItsCancellation(t *testing.T) {
	for cancelStatus, want := range map[int]string{
		http.StatusNoContent:  "it was cancelled there",
		http.StatusBadGateway: "it may still run there",
	} {
		for _, firstLine := range []string{"", `{"status":"running"}`} {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method == http.MethodDelete {
					w.WriteHeader(cancelStatus)
					return
				}
				_, _ = io.Copy(io.Discard, r.Body)
				if firstLine != "" {
					fmt.Fprintln(w, firstLine)
					w.(http.Flusher).Flush()
				}
				panic(http.ErrAbortHandler)
			}))
			failsWith(t, start(t, server.URL, token, "hold"), want)
			server.Close()
		}
	}
}
