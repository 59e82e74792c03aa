package backend

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/internal/base/loopback"
)

// ticketHeader ties a request on the socket to its exchange in the model.
const ticketHeader = "Pooltop-Ticket"

const maxHeaderBytes = 64 << 10

// A server answers over HTTP, on loopback, as its model says.
type server struct {
	model    *model
	url      *url.URL
	http     *http.Server
	serving  sync.WaitGroup // the accept loop, and each connection
	tickets  atomic.Int64
	expected sync.Map // ticket to *exchange
}

func serve(m *model) (*server, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &server{model: m, url: &url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/queryData"}}
	routes := http.NewServeMux()
	routes.HandleFunc("GET "+s.url.Path, s.answer)
	s.http = &http.Server{
		Handler: loopback.Only(routes), ReadTimeout: time.Minute, MaxHeaderBytes: maxHeaderBytes, ConnState: s.track,
		ErrorLog: log.New(io.Discard, "", 0), // it would write over the interface; the client reports the failure
	}
	s.serving.Go(func() { _ = s.http.Serve(listener) }) // it ends with close
	return s, nil
}

func (s *server) track(_ net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		s.serving.Add(1)
	case http.StateClosed:
		s.serving.Done()
	default:
	}
}

func (s *server) close() {
	_ = s.http.Close() // nothing could be done about a listener that fails to close
	s.serving.Wait()
}

// expect keeps an exchange for the request that will carry the ticket, until forget is called.
func (s *server) expect(x *exchange) (ticket string, forget func()) {
	ticket = strconv.FormatInt(s.tickets.Add(1), 10)
	s.expected.Store(ticket, x)
	return ticket, func() { s.expected.Delete(ticket) }
}

func (s *server) answer(w http.ResponseWriter, r *http.Request) {
	x := s.exchangeOf(r)
	if x == nil {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	select {
	case <-x.written:
		if x.answer.failed {
			w.WriteHeader(http.StatusInternalServerError)
		} else {
			_, _ = io.WriteString(w, x.answer.body) // it fails only if the client has left
		}
	case <-r.Context().Done():
	}
}

// exchangeOf returns a request's exchange. It returns nil if the request's client has left already, or
// the model refuses the request.
func (s *server) exchangeOf(r *http.Request) *exchange {
	if ticket := r.Header.Get(ticketHeader); ticket != "" {
		found, _ := s.expected.Load(ticket)
		x, _ := found.(*exchange)
		return x
	}
	x := &exchange{written: make(chan struct{})} // from another program, such as curl
	if s.model.accept(x) != nil {
		return nil
	}
	return x
}
