package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/serve"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/loopback"
)

// A showcase serves whichever run is on. A nil one serves nothing.
type showcase struct {
	listener net.Listener
	server   *http.Server
	logger   *slog.Logger
	current  atomic.Pointer[exhibit]
}

type exhibit struct {
	http.Handler
	over context.Context
	end  context.CancelFunc
}

// listen opens a port on loopback, unless address names another host.
func listen(ctx context.Context, address string, logger *slog.Logger) (*showcase, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("--listen needs HOST:PORT or :PORT: %w", err)
	}
	host = cmp.Or(host, "127.0.0.1")
	s := &showcase{logger: logger}
	if s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port)); err != nil {
		return nil, err
	}
	s.server = newServer(s, logger)
	if loopback.Is(host) {
		s.server.Handler = loopback.Only(s)
	}
	return s, nil
}

func newServer(handler http.Handler, logger *slog.Logger) *http.Server {
	const patience, largestHeader = 30 * time.Second, 64 << 10
	return &http.Server{
		Handler: handler, ReadTimeout: patience, IdleTimeout: 4 * patience, MaxHeaderBytes: largestHeader,
		ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
}

// show ends the streams of the run before, so that their clients start again.
func (s *showcase) show(run watch.Source) {
	if s == nil {
		return
	}
	next := &exhibit{Handler: serve.Handler(run, serve.Config{Token: token(), Logger: s.logger})}
	next.over, next.end = context.WithCancel(context.Background())
	if last := s.current.Swap(next); last != nil {
		last.end()
		return
	}
	go func() { _ = s.server.Serve(s.listener) }() // it ends only when it is closed
}

func (s *showcase) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	current := s.current.Load()
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	defer context.AfterFunc(current.over, stop)()
	current.ServeHTTP(w, r.WithContext(ctx))
}

func (s *showcase) close() { _, _ = s.server.Close(), s.listener.Close() } // one of them has closed it already
