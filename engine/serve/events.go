package serve

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/bearer"
	"github.com/pooltop/pooltop/internal/base/escape"
	"github.com/pooltop/pooltop/internal/base/limits"
)

const (
	sendEvery = 50 * time.Millisecond
	// heartbeatEvery tells a client that a quiet source is still there.
	heartbeatEvery = time.Second
	// backlog is the most events that wait for one client.
	backlog = 5000
)

// cannotFlush is the answer to a request for events that would never leave the server's buffer.
const cannotFlush = "events cannot be streamed, because a middleware's ResponseWriter has neither Flush nor Unwrap"

// events streams a source's events to a bounded number of clients.
type events struct {
	source      watch.Source
	token       string
	streamSlots chan struct{}
}

func newEvents(source watch.Source, token string) *events {
	return &events{source, token, make(chan struct{}, limits.Streams.Max)}
}

func (e *events) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	select {
	case e.streamSlots <- struct{}{}:
		defer func() { <-e.streamSlots }()
	default:
		http.Error(w, limits.Streams.Error(), http.StatusServiceUnavailable)
		return
	}
	feed := e.source.Subscribe(backlog)
	defer feed.Close()
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold it back
	connection := http.NewResponseController(w)
	if errors.Is(connection.Flush(), http.ErrNotSupported) {
		http.Error(w, cannotFlush, http.StatusServiceUnavailable)
		return
	}
	_ = connection.SetReadDeadline(time.Time{}) // a server's ReadTimeout would end the stream

	redacted := !bearer.MayRead(r, e.token)
	var batch bytes.Buffer
	var sent time.Time
	ticks := time.Tick(sendEvery)
	for {
		batch.Reset()
		encode(&batch, feed, redacted)
		if batch.Len() == 0 && time.Since(sent) >= heartbeatEvery {
			batch.WriteString(":\n\n")
		}
		if batch.Len() > 0 {
			sent = time.Now()
			_ = connection.SetWriteDeadline(sent.Add(ioTimeout)) // not every ResponseWriter has one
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

// encode adds the feed's unread events to batch, as server-sent events.
func encode(batch *bytes.Buffer, feed *watch.Feed, redacted bool) {
	unread, skipped := feed.Read()
	if skipped > 0 {
		notice := fmt.Sprint(skipped, " events were skipped")
		unread = append(unread, watch.Event{At: unread[len(unread)-1].At, Kind: watch.Skipped, Text: notice})
	}
	var line bytes.Buffer
	encoder := escape.NewJSONEncoder(&line)
	for i := range unread {
		if redacted {
			redactEvent(&unread[i])
		}
		line.Reset()
		if encoder.Encode(&unread[i]) == nil {
			fmt.Fprintf(batch, "data: %s\n", &line)
		}
	}
}
