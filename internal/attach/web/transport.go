package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// patience is how long a target may take over a reply that is not a stream.
const patience = time.Minute

var errSlow = fmt.Errorf("its answer took more than %v", patience)

// A headerTransport adds the credentials below the client, which would copy them to a redirect.
type headerTransport struct {
	next   http.RoundTripper
	origin *url.URL
	header http.Header
}

func (t *headerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != t.origin.Scheme || request.URL.Host != t.origin.Host {
		return t.next.RoundTrip(request)
	}
	request = request.Clone(request.Context())
	for name, values := range t.header {
		if name != "Authorization" || request.Header[name] == nil { // a write has its own
			request.Header[name] = values
		}
	}
	request.Host = cmp.Or(t.header.Get("Host"), request.Host)
	return t.next.RoundTrip(request)
}

func (t *headerTransport) CloseIdleConnections() {
	(&http.Client{Transport: t.next}).CloseIdleConnections()
}

// A limitTransport gives up on a reply that stalls or has no end.
type limitTransport struct{ next *http.Transport }

func newTransport(origin *url.URL, header http.Header) http.RoundTripper {
	return &headerTransport{limitTransport{http.DefaultTransport.(*http.Transport).Clone()}, origin, header}
}

func (t limitTransport) CloseIdleConnections() { t.next.CloseIdleConnections() }

func (t limitTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	request = request.WithContext(ctx)
	b := &body{ctx: ctx, cancel: cancel, began: time.Now(), endless: request.Header.Get("Accept") == EventStream}
	b.timer = time.AfterFunc(probe.Silence, func() { cancel(probe.ErrSilent) })
	reply, err := t.next.RoundTrip(request)
	if b.timer.Stop(); err != nil {
		defer cancel(nil)
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	if b.ReadCloser, reply.Body = reply.Body, b; reply.ContentLength > int64(limits.ReplyBytes.Max) {
		return nil, errors.Join(limits.ReplyBytes, b.Close())
	}
	return reply, nil
}

func checkRedirect(next *http.Request, before []*http.Request) error {
	const most = 5
	next.Header.Del("Referer") // which has the query
	switch {
	case before[0].Header.Get("Authorization") != "":
		return errors.New("it redirects, and a write is sent only where it was meant to go")
	case len(before) > most:
		return errors.New("it redirects in a loop")
	default:
		return nil
	}
}

// A body holds a reply to the limits.
type body struct {
	io.ReadCloser
	ctx     context.Context
	cancel  context.CancelCauseFunc
	timer   *time.Timer
	began   time.Time
	endless bool
	read    int
}

func (b *body) Read(into []byte) (int, error) {
	b.timer.Reset(probe.Silence)
	n, err := b.ReadCloser.Read(into)
	b.timer.Stop()
	switch b.read += n; {
	case err != nil && !errors.Is(err, io.EOF):
		return n, cmp.Or(context.Cause(b.ctx), err)
	case !b.endless && b.read > limits.ReplyBytes.Max:
		return n, limits.ReplyBytes
	case !b.endless && time.Since(b.began) > patience:
		return n, errSlow
	default:
		return n, err
	}
}

func (b *body) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
