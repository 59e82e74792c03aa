// Package serve lets pooltop and Prometheus watch a program's pools over HTTP.
//
//	GET  /v1/snapshot  a watch.Snapshot, as JSON
//	GET  /v1/events    each watch.Event, as JSON in a server-sent event
//	GET  /v1/settings  a list of watch.Setting
//	POST /v1/set       takes a list of watch.Change, and answers as /v1/settings
//	POST /v1/do        takes a watch.Action, such as a purge, and answers as /v1/settings
//	GET  /metrics      the pools and commands, for Prometheus
//
// Whoever can reach the handler can read names, states and counts, and the kind of each
// error. The text of a task's error, and the lines that a task logs, need the token.
//
// A client that is slow or gone loses events, and never holds a pool up. Behind a
// middleware that cannot flush, /v1/events answers 503 and says why.
package serve

import (
	"cmp"
	"log/slog"
	"net/http"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/bearer"
	"github.com/pooltop/pooltop/internal/base/escape"
)

// ioTimeout is how long a client may take over one read or write.
const ioTimeout = 10 * time.Second

// Config is a handler's settings. The zero value is read-only.
type Config struct {
	// Token turns writes on, and shows the text of errors, for the requests that bear it.
	Token string
	// Logger gets a line for each write, made or refused. It is slog.Default if nil.
	Logger *slog.Logger
}

type handler struct {
	Config
	source watch.Source
}

// Handler serves a source, such as an *engine.Engine. To mount it under a path, wrap it
// in http.StripPrefix.
func Handler(source watch.Source, config Config) http.Handler {
	config.Logger = cmp.Or(config.Logger, slog.Default())
	h := &handler{config, source}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /v1/snapshot", h.snapshot)
	routes.Handle("GET /v1/events", newEvents(source, config.Token))
	routes.HandleFunc("GET /v1/settings", h.settings)
	routes.HandleFunc("POST /v1/set", h.set)
	routes.HandleFunc("POST /v1/do", h.do)
	routes.Handle("GET /metrics", newMetrics(source))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Pooltop-Protocol", "1") // attach recognises a service by this header
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// Not every ResponseWriter has a deadline.
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(ioTimeout))
		routes.ServeHTTP(w, r)
	})
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = escape.NewJSONEncoder(w).Encode(value) // only the client can make it fail
}

func (h *handler) snapshot(w http.ResponseWriter, r *http.Request) {
	snapshot := h.source.Snapshot()
	if !bearer.MayRead(r, h.Token) {
		snapshot = redactSnapshot(snapshot)
	}
	writeJSON(w, snapshot)
}

func (h *handler) settings(w http.ResponseWriter, _ *http.Request) {
	all := []watch.Setting{}
	if source, isSettable := h.source.(settable); isSettable {
		all = append(all, source.Settings()...)
	}
	writeJSON(w, all)
}
