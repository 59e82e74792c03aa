package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/internal/base/bearer"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// ServerConfig is a host's settings.
type ServerConfig struct {
	// Token is what every request must bear. It must not be empty.
	Token string
	// Max is how many processes may run at once. More are refused.
	Max int
	// Decode checks what a definition's Encode wrote, and returns its body and initializers.
	Decode func(definition string) (process.Definition, error)
	// Logger is told of each start and failure. It is slog.Default if nil.
	Logger *slog.Logger
}

// A Server is a host. Serve it with TLS anywhere but on loopback.
type Server struct {
	config   ServerConfig
	engine   *engine.Engine
	routes   *http.ServeMux
	registry registry
}

// NewServer returns a host with an engine of its own. Close it to end that.
func NewServer(config ServerConfig) (*Server, error) {
	if config.Token == "" || config.Decode == nil {
		return nil, errors.New("a host needs a Token and a Decode")
	}
	config.Logger = cmp.Or(config.Logger, slog.Default())
	s := &Server{config: config, engine: engine.New(clock.NewReal()), routes: http.NewServeMux()}
	s.engine.SetLogger(config.Logger)
	manager, _ := process.NewManager(s.engine) // it is the engine's first
	pool := process.Defaults()
	// The queue is for a process whose place is still held by one that was cancelled.
	pool.Max = config.Max
	pool.Queue = config.Max
	pool.ThreadName = "host-process-{n}"
	if _, err := manager.AddPool(engine.DefaultPool, pool); err != nil {
		s.Close()
		return nil, err
	}
	s.registry = registry{
		manager: manager, maxRunning: config.Max, logger: config.Logger, records: map[string]*record{},
	}
	s.routes.HandleFunc("PUT "+route+"{id}", s.start)
	s.routes.HandleFunc("DELETE "+route+"{id}", s.cancel)
	return s, nil
}

// Close interrupts every process, and returns when they have ended.
func (s *Server) Close() { s.engine.Close() }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case !bearer.Check(w, r, s.config.Token):
		s.config.Logger.Warn("refused a request without the token", "from", r.RemoteAddr)
	case len(r.URL.Path) > limits.NameBytes.Max:
		http.Error(w, limits.NameBytes.Error(), http.StatusRequestURITooLong)
	default:
		s.routes.ServeHTTP(w, r)
	}
}

func (s *Server) start(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(limits.StartBytes.Max)))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, limits.StartBytes.Error(), http.StatusRequestEntityTooLarge)
		return
	}
	start, definition, err := s.decode(body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	handle, leave, err := s.registry.join(r.PathValue("id"), start, definition)
	switch {
	case errors.Is(err, engine.ErrRejected):
		reason := fmt.Sprintf("it is at its limit of %d running at once", s.config.Max)
		http.Error(w, reason, http.StatusTooManyRequests)
	case err != nil:
		http.Error(w, err.Error(), http.StatusConflict)
	default:
		defer leave()
		stream(r.Context(), w, handle)
	}
}

func (s *Server) decode(body []byte) (start startRequest, definition process.Definition, err error) {
	if err := json.Unmarshal(body, &start); err != nil {
		return start, definition, fmt.Errorf("the body is not a start: %w", err)
	}
	if max(len(start.Name), len(start.User), len(start.Tenant)) > limits.NameBytes.Max {
		return start, definition, limits.NameBytes
	}
	definition, err = s.config.Decode(start.Definition)
	definition.Name = start.Name
	definition.AutoCancel = start.AutoCancel
	return start, definition, err
}

// stream ends when the status is final, the client is gone or the server is closed.
func stream(ctx context.Context, w http.ResponseWriter, handle *process.Handle) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	lines := json.NewEncoder(w)
	connection := http.NewResponseController(w)
	for ctx.Err() == nil {
		status, reason := handle.Status()
		_ = connection.SetWriteDeadline(time.Now().Add(silenceTimeout)) // not every ResponseWriter has one
		line := statusLine{status, fmt.Sprintf("%.*s", longestReason, reason)}
		if lines.Encode(line) != nil || connection.Flush() != nil || status.Final() {
			return
		}
		beat, stop := context.WithTimeout(ctx, heartbeat)
		err := handle.Wait(beat)
		stop()
		if errors.Is(err, clock.ErrHalted) {
			return
		}
	}
}

func (s *Server) cancel(w http.ResponseWriter, r *http.Request) {
	s.registry.cancel(r.PathValue("id"))
	w.WriteHeader(http.StatusNoContent)
}
