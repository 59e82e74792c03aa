package web

import (
	"errors"
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/base/limits"
)

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(into []byte) (int, error) { return f(into) }

func replyWith(body readerFunc) *http.Response {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(body)}
}

func TestAReplyIsHeldToTheLimits(t *testing.T) {
	hang := func(request *http.Request) error {
		<-request.Context().Done()
		return request.Context().Err()
	}
	// trickle sends a byte a second for two minutes.
	trickle := func(*http.Request) (*http.Response, error) {
		end := time.Now().Add(2 * time.Minute)
		return replyWith(func([]byte) (int, error) {
			time.Sleep(time.Second)
			if time.Now().After(end) {
				return 0, io.EOF
			}
			return 1, nil
		}), nil
	}
	tests := map[string]struct {
		target transportFunc
		accept string
		want   error
		after  time.Duration
	}{
		"a hang before the header": {
			func(request *http.Request) (*http.Response, error) { return nil, hang(request) },
			"*/*", probe.ErrSilent, probe.MaxSilence,
		},
		"a hang in the body": {
			func(request *http.Request) (*http.Response, error) {
				return replyWith(func([]byte) (int, error) { return 0, hang(request) }), nil
			},
			"*/*", probe.ErrSilent, probe.MaxSilence,
		},
		"a silent stream": {
			func(request *http.Request) (*http.Response, error) {
				return replyWith(func([]byte) (int, error) { return 0, hang(request) }), nil
			},
			EventStream, errSilentStream, 30 * time.Second,
		},
		"a trickle": {trickle, "*/*", errSlow, maxReplyTime + time.Second},
		"a stream":  {trickle, EventStream, nil, 2*time.Minute + time.Second},
		"a length over the limit": {
			func(*http.Request) (*http.Response, error) {
				length := int64(limits.ReplyBytes.Max) + 1
				return &http.Response{StatusCode: http.StatusOK, ContentLength: length, Body: http.NoBody}, nil
			},
			"*/*", limits.ReplyBytes, 0,
		},
	}
	for name, test := range tests {
		synctest.Test(t, func(t *testing.T) {
			client, err := New("shop.test", nil)
			if err != nil {
				t.Fatal(err)
			}
			client.Transport = limitTransport{test.target}
			began := time.Now()
			_, err = client.Text(t.Context(), client.URL, test.accept)
			if !errors.Is(err, test.want) || time.Since(began) != test.after {
				t.Errorf("%s: got %v after %v, want %v after %v", name, err, time.Since(began), test.want, test.after)
			}
		})
	}
}
