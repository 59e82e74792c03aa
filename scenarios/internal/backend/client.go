package backend

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/internal/base/limits"
)

const (
	keptBodyBytes      = 100 // bytes; the log shows them
	maxIdleConnections = 64
)

// A client makes requests on the calling goroutine. http.Client would leave that
// goroutine in a select, and do the reading on two others.
type client struct {
	url *url.URL

	mu   sync.Mutex
	idle []*connection
}

type connection struct {
	net.Conn
	// unread bounds a response, headers included.
	unread io.LimitedReader
	reader *bufio.Reader
}

// errUnanswered is what a kept-alive connection that the server has closed looks like.
var errUnanswered = errors.New("the connection was closed without an answer")

// get makes one request, and returns the start of the response's body. It ends early only if ctx is
// done.
func (c *client) get(ctx context.Context, ticket string, dialTimeout time.Duration) (string, error) {
	request := &http.Request{Method: http.MethodGet, URL: c.url, Header: http.Header{"User-Agent": {"pooltop"}}}
	if ticket != "" {
		request.Header.Set(ticketHeader, ticket)
	}
	if user := c.url.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	if conn := c.takeIdle(); conn != nil {
		if body, err := c.roundTrip(ctx, conn, request); !errors.Is(err, errUnanswered) {
			return body, err
		}
	}
	conn, err := c.dial(ctx, dialTimeout)
	if err != nil {
		return "", err
	}
	return c.roundTrip(ctx, conn, request)
}

func (c *client) dial(ctx context.Context, timeout time.Duration) (*connection, error) {
	dialer := new(net.Dialer)
	if timeout != clock.Forever {
		dialer.Timeout = max(timeout, time.Nanosecond) // a dialer takes 0 for no limit
	}
	dial, port := dialer.DialContext, "80"
	if c.url.Scheme == "https" {
		dial, port = (&tls.Dialer{NetDialer: dialer}).DialContext, "443"
	}
	socket, err := dial(ctx, "tcp", net.JoinHostPort(c.url.Hostname(), cmp.Or(c.url.Port(), port)))
	if errors.Is(err, syscall.EMFILE) { // pooltop's own limit must not pass for the backend's failure
		return nil, limits.OpenFiles
	} else if err != nil {
		return nil, err
	}
	conn := &connection{Conn: socket, unread: io.LimitedReader{R: socket}}
	conn.reader = bufio.NewReader(&conn.unread)
	return conn, nil
}

func (c *client) roundTrip(ctx context.Context, conn *connection, request *http.Request) (string, error) {
	disarm := context.AfterFunc(ctx, conn.discard)
	response, body, err := conn.exchange(request) //nolint:bodyclose // exchange has closed it
	if conn.unread.N == 0 {
		err = limits.ReplyBytes
	}
	if !disarm() || err != nil || response.Close || !c.keep(conn) {
		conn.discard()
	}
	switch {
	case err != nil:
		return "", err
	case response.StatusCode >= http.StatusBadRequest:
		return "", errors.New(response.Status)
	default:
		return body, nil
	}
}

func (conn *connection) exchange(request *http.Request) (*http.Response, string, error) {
	conn.unread.N = int64(limits.ReplyBytes.Max) + 1
	if request.Write(conn) != nil {
		return nil, "", errUnanswered
	}
	if _, err := conn.reader.Peek(1); err != nil {
		return nil, "", errUnanswered
	}
	response, err := http.ReadResponse(conn.reader, request)
	for err == nil && response.StatusCode < http.StatusOK { // such as 103 Early Hints
		response, err = http.ReadResponse(conn.reader, request)
	}
	if err != nil {
		return nil, "", err
	}
	start, err := io.ReadAll(io.LimitReader(response.Body, keptBodyBytes))
	// Close reads the rest of the body, so that the connection can be used again.
	return response, strings.TrimSpace(string(start)), errors.Join(err, response.Body.Close())
}

func (conn *connection) discard() { _ = conn.Close() }

func (c *client) takeIdle() *connection {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := len(c.idle) - 1
	if last < 0 {
		return nil
	}
	conn := c.idle[last]
	c.idle = c.idle[:last]
	return conn
}

// keep adds a connection to the idle ones, and reports whether there was room.
func (c *client) keep(conn *connection) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.idle) >= maxIdleConnections {
		return false
	}
	c.idle = append(c.idle, conn)
	return true
}

func (c *client) close() {
	for conn := c.takeIdle(); conn != nil; conn = c.takeIdle() {
		conn.discard()
	}
}
