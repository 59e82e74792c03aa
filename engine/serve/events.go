package serve

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/limits"
)

const (
	sendEvery = 50 * time.Millisecond
	// beatEvery tells a client that a quiet source is still there.
	beatEvery = time.Second
	// backlog is the most events that wait for one client.
	backlog = 5000
)

// events streams a source's events to a bounded number of clients.
type events struct {
	source watch.Source
	seats  chan struct{}
}

func newEvents(source watch.Source) *events {
	return &events{source, make(chan struct{}, limits.Streams.Max)}
}

func (e *events) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	select {
	case e.seats <- struct{}{}:
		defer func() { <-e.seats }()
	default:
		http.Error(w, limits.Streams.Error(), http.StatusServiceUnavailable)
		return
	}
	feed := e.source.Subscribe(backlog)
	defer feed.Close()
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold it back
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Time{}) // a server's ReadTimeout would end the stream

	var batch bytes.Buffer
	var sent time.Time
	for ticks := time.Tick(sendEvery); ; batch.Reset() {
		if encode(&batch, feed); batch.Len() == 0 && time.Since(sent) >= beatEvery {
			batch.WriteString(":\n\n")
		}
		if batch.Len() > 0 {
			sent = time.Now()
			_ = connection.SetWriteDeadline(sent.Add(patience)) // not every ResponseWriter has one
			if _, err := w.Write(batch.Bytes()); err != nil || connection.Flush() != nil {
				return
			}
		}
		select {
		case <-r.Context().Done():
			return
		case <-ticks:
		}
	}
}

func encode(batch *bytes.Buffer, feed *watch.Feed) {
	unread, skipped := feed.Read()
	if skipped > 0 {
		unread = append(unread, watch.Event{At: unread[len(unread)-1].At, Kind: watch.Skipped, Text: fmt.Sprint(skipped, " events were skipped")})
	}
	for i := range unread {
		if data, err := json.Marshal(&unread[i]); err == nil {
			fmt.Fprintf(batch, "data: %s\n\n", data)
		}
	}
}
