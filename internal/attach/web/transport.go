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

// maxReplyTime is how long a target may take over a reply that is not a stream.
const maxReplyTime = time.Minute

// maxStreamSilence is how long an open stream may send nothing. An idle Turbine pings only every 10 s.
const maxStreamSilence = 30 * time.Second

var (
	errSlow         = fmt.Errorf("its answer took more than %v", maxReplyTime)
	errSilentStream = fmt.Errorf("its stream has sent nothing for %v", maxStreamSilence)
)

// A headerTransport adds headers to the requests for one origin. If http.Client added them, it
// would copy them to a redirect.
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
		if name != "Authorization" || request.Header[name] == nil { // a write bears its own token
			request.Header[name] = values
		}
	}
	request.Host = cmp.Or(t.header.Get("Host"), request.Host)
	return t.next.RoundTrip(request)
}

func (t *headerTransport) CloseIdleConnections() { closeIdleConnections(t.next) }

func closeIdleConnections(transport http.RoundTripper) {
	(&http.Client{Transport: transport}).CloseIdleConnections()
}

// A limitTransport gives up on a reply that stalls or has no end.
type limitTransport struct{ next http.RoundTripper }

func newTransport(origin *url.URL, header http.Header) http.RoundTripper {
	return &headerTransport{limitTransport{http.DefaultTransport.(*http.Transport).Clone()}, origin, header}
}

func (t limitTransport) CloseIdleConnections() { closeIdleConnections(t.next) }

func (t limitTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	began := time.Now()
	ctx, cancel := context.WithCancelCause(request.Context())
	silence := time.AfterFunc(probe.MaxSilence, func() { cancel(probe.ErrSilent) })
	reply, err := t.next.RoundTrip(request.WithContext(ctx))
	silence.Stop()
	if err != nil {
		defer cancel(nil)
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	isStream := request.Header.Get("Accept") == EventStream
	maxSilence := probe.MaxSilence
	if isStream {
		maxSilence = maxStreamSilence
		silence = time.AfterFunc(maxSilence, func() { cancel(errSilentStream) })
		silence.Stop()
	}
	reply.Body = &limitedBody{
		ReadCloser: reply.Body,
		ctx:        ctx,
		cancel:     cancel,
		silence:    silence,
		began:      began,
		maxSilence: maxSilence,
		isStream:   isStream,
	}
	if reply.ContentLength > int64(limits.ReplyBytes.Max) {
		return nil, errors.Join(limits.ReplyBytes, reply.Body.Close())
	}
	return reply, nil
}

// checkRedirect is the client's CheckRedirect. Only a write has an Authorization header at this level.
func checkRedirect(next *http.Request, before []*http.Request) error {
	const maxRedirects = 5
	next.Header.Del("Referer") // because the query may have a key in it
	switch {
	case before[0].Header.Get("Authorization") != "":
		return errors.New("it redirects, and a write is sent only where it was meant to go")
	case len(before) > maxRedirects:
		return errors.New("it redirects in a loop")
	default:
		return nil
	}
}

// A limitedBody fails once a reply has been silent for too long or, unless the reply is a stream,
// has grown too large or too old.
type limitedBody struct {
	io.ReadCloser
	ctx    context.Context
	cancel context.CancelCauseFunc
	// silence cancels ctx. It runs only during a read.
	silence    *time.Timer
	maxSilence time.Duration
	began      time.Time
	isStream   bool
	bytesRead  int
}

func (b *limitedBody) Read(into []byte) (int, error) {
	b.silence.Reset(b.maxSilence)
	n, err := b.ReadCloser.Read(into)
	b.silence.Stop()
	b.bytesRead += n
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return n, cmp.Or(context.Cause(b.ctx), err)
	case !b.isStream && b.bytesRead > limits.ReplyBytes.Max:
		return n, limits.ReplyBytes
	case !b.isStream && time.Since(b.began) > maxReplyTime:
		return n, errSlow
	default:
		return n, err
	}
}

func (b *limitedBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
