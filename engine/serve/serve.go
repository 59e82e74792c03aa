// Package serve lets pooltop and Prometheus watch a program's pools over HTTP.
//
//	GET  /v1/snapshot  a watch.Snapshot, as JSON
//	GET  /v1/events    each watch.Event, as JSON in a server-sent event
//	GET  /v1/settings  a list of watch.Setting
//	POST /v1/set       takes a list of watch.Change, and answers as /v1/settings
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
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/bearer"
	"github.com/pooltop/pooltop/internal/base/escape"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// ioTimeout is how long a client may take over one read or write.
const ioTimeout = 10 * time.Second

var errNotChanges = errors.New(`expected a list such as [{"path": "pools.orders.core", "value": "20"}]`)

// Config is a handler's settings. The zero value is read-only.
type Config struct {
	// Token turns writes on, and shows the text of errors, for the requests that bear it.
	Token string
	// Logger is lines of each write, made or refused. It is slog.Default if nil.
	Logger *slog.Logger
}

// settable is the part of watch.Controls that is served.
type settable interface {
	Settings() []watch.Setting
	Set(changes ...watch.Change) error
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

func (h *handler) set(w http.ResponseWriter, r *http.Request) {
	log := h.Logger.With("from", r.RemoteAddr)
	refuse := func(status int, err error) {
		log.Warn("refused a change", "error", err)
		http.Error(w, err.Error(), status)
	}
	source, isSettable := h.source.(settable)
	if !isSettable || h.Token == "" {
		refuse(http.StatusForbidden, errors.New("writes are off, because the service was given no token"))
		return
	}
	if !bearer.Check(w, r, h.Token) {
		log.Warn("refused a change", "error", "the token is wrong or missing")
		return
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(ioTimeout)) // not every ResponseWriter has one
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(limits.ChangeBytes.Max)))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(http.StatusRequestEntityTooLarge, limits.ChangeBytes)
		return
	}
	var changes []watch.Change
	if cmp.Or(err, json.Unmarshal(body, &changes)) != nil || len(changes) == 0 {
		refuse(http.StatusBadRequest, errNotChanges)
		return
	}
	log = log.With("changes", describe(changes))
	err = source.Set(changes...)
	if refusal, ok := errors.AsType[watch.Diagnostic](err); ok && r.Header.Get("Accept") == "application/json" {
		log.Warn("refused a change", "error", err)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusUnprocessableEntity)
		_ = json.NewEncoder(w).Encode(refusal) // it fails only if the client has left
		return
	}
	if err != nil {
		refuse(http.StatusUnprocessableEntity, err)
		return
	}
	log.Info("made a change")
	h.settings(w, r)
}

func describe(changes []watch.Change) (lines []string) {
	for _, c := range changes {
		if c.Reset {
			c.Value = "default"
		}
		lines = append(lines, watch.Printable(c.String()))
	}
	return lines
}
