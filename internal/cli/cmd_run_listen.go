package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine/serve"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/loopback"
)

// A runServer serves the current run over HTTP, for --listen. A nil runServer serves nothing.
type runServer struct {
	listener net.Listener
	server   *http.Server
	logger   *slog.Logger
	current  atomic.Pointer[servedRun]
}

// A servedRun is the handler for one run.
type servedRun struct {
	http.Handler
	// replaced is done once a later run is being served.
	replaced     context.Context
	markReplaced context.CancelFunc
}

// newRunServer opens a port on loopback, unless address names another host.
func newRunServer(ctx context.Context, address string, logger *slog.Logger) (*runServer, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("--listen needs HOST:PORT or :PORT: %w", err)
	}
	host = cmp.Or(host, "127.0.0.1")
	s := &runServer{logger: logger}
	s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, err
	}
	s.server = newServer(s, logger)
	if loopback.Is(host) {
		s.server.Handler = loopback.Only(s)
	}
	return s, nil
}

// serve makes run the run that is served. It ends the previous run's streams, so that their clients reconnect.
func (s *runServer) serve(run watch.Source) {
	if s == nil {
		return
	}
	next := &servedRun{Handler: serve.Handler(run, serve.Config{Token: token(), Logger: s.logger})}
	next.replaced, next.markReplaced = context.WithCancel(context.Background())
	if last := s.current.Swap(next); last != nil {
		last.markReplaced()
		return
	}
	go func() { _ = s.server.Serve(s.listener) }() // it ends only when it is closed
}

func (s *runServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	current := s.current.Load()
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	unregister := context.AfterFunc(current.replaced, stop)
	defer unregister()
	current.ServeHTTP(w, r.WithContext(ctx))
}

func (s *runServer) close() {
	_ = s.server.Close()
	_ = s.listener.Close() // in case no run was ever served; otherwise the server has closed the listener
}
