package remote

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/bearer"
	"github.com/pooltop/pooltop/internal/base/loopback"
)

var (
	errSilent      = fmt.Errorf("it was silent for %v", silenceTimeout)
	errMayStillRun = errors.New("it may still run there")
)

// A Client is the process.Host for a [Server]. It is safe for concurrent use.
//
// It never sends a start again. If the host is down, refuses, or falls silent for 3 s,
// the process fails with that reason. A start that the host has not asked for by then is
// never sent. Any other is cancelled, and if the host does not confirm that, the reason
// says that the process may still run.
type Client struct {
	engine *engine.Engine
	url    *url.URL
	token  string
	// transport follows no redirect and uses no proxy, either of which would be given the token.
	transport http.Transport
}

// NewClient returns a client for the pools of e. Off loopback the address must be https.
func NewClient(e *engine.Engine, address, token string) (*Client, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil:
		return nil, errors.New("the host's address is not a URL") // the parser's error would repeat a password
	case u.Scheme != "https" && (u.Scheme != "http" || !loopback.Is(u.Hostname())):
		return nil, fmt.Errorf("%s needs https, because it is sent the token and is not on loopback", u.Redacted())
	}
	c := &Client{engine: e, url: u, token: token}
	c.transport.DisableKeepAlives = true
	c.transport.ExpectContinueTimeout = clock.Forever // or the transport would send a body that was not asked for
	return c, nil
}

// Name implements process.Host.
func (c *Client) Name() string { return c.url.Host }

// Run implements process.Host.
func (c *Client) Run(ctx context.Context, definition process.Definition, user string) error {
	if definition.Encode == nil {
		return errors.New("the definition has no Encode, so it cannot be sent to a host")
	}
	encoded, err := definition.Encode()
	if err != nil {
		return err
	}
	tenant, _ := engine.Tenant(ctx) // it may have none
	body, _ := json.Marshal(startRequest{definition.Name, user, tenant, definition.AutoCancel, encoded})
	start := &remoteStart{address: c.url.JoinPath(route, rand.Text()).String(), body: body}

	wanted, abort := context.WithCancel(context.Background())
	defer abort()
	var result error
	follow := func() { result = c.followOrCancel(wanted, start) }
	activity := engine.Activity{State: watch.Reading, Detail: c.Name(), Outside: true, Abort: abort, Block: follow}
	interruption := c.engine.Await(ctx, &engine.Signal{}, clock.Forever, activity)
	if interruption != nil && errors.Is(result, errMayStillRun) {
		c.warnNotCancelled(ctx, definition.Name)
	}
	return cmp.Or(interruption, result)
}

// A remoteStart is one process, from its request to its final status.
type remoteStart struct {
	address string
	body    []byte
	// asked is set once the host has asked for the body. Until then the process cannot begin.
	asked atomic.Bool
	// settled is true once the host has refused the process, or has said how it ended.
	settled bool
}

// followOrCancel returns the process's error. If it loses track of a process that may have
// begun, it asks the host to cancel that process.
func (c *Client) followOrCancel(ctx context.Context, start *remoteStart) error {
	err := c.follow(ctx, start)
	switch {
	case start.settled || !start.asked.Load():
		return err
	case c.cancel(start.address):
		return fmt.Errorf("%w; it was cancelled there", err)
	default:
		return fmt.Errorf("%w; %w", err, errMayStillRun)
	}
}

// warnNotCancelled is for a process whose handle says only that it was cancelled.
func (c *Client) warnNotCancelled(ctx context.Context, name string) {
	warning := fmt.Sprintf("host %s did not confirm the cancellation of %s; %v", c.Name(), name, errMayStillRun)
	c.engine.Publish(ctx, &watch.Event{Kind: watch.Warned, Text: warning})
	(*core.Runtime)(c.engine).Logger().WarnContext(ctx, warning)
}

// follow starts the process, and reads its status until that is final.
func (c *Client) follow(ctx context.Context, start *remoteStart) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	watchdog := time.AfterFunc(silenceTimeout, func() { giveUp(errSilent) })
	defer watchdog.Stop()

	trace := &httptrace.ClientTrace{Got100Continue: func() { start.asked.Store(true) }}
	response, err := c.send(httptrace.WithClientTrace(ctx, trace), http.MethodPut, start.address, start.body)
	if err != nil {
		return fmt.Errorf("host %s cannot be reached: %s", c.Name(), cmp.Or(context.Cause(ctx), err).Error())
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		start.settled = response.StatusCode < http.StatusInternalServerError // a gateway's error settles nothing
		return c.refusal(response)
	}
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() && watchdog.Reset(silenceTimeout) {
		var latest statusLine
		err := json.Unmarshal(lines.Bytes(), &latest)
		switch {
		case err != nil || latest.Status == "":
			return fmt.Errorf("host %s does not answer as a pooltop host does", c.Name())
		case latest.Status.Final():
			start.settled = true
			return c.result(latest)
		}
	}
	cause := cmp.Or(context.Cause(ctx), lines.Err(), io.ErrUnexpectedEOF)
	return fmt.Errorf("lost host %s in mid-process: %s", c.Name(), cause.Error())
}

func (c *Client) refusal(response *http.Response) error {
	text, _ := io.ReadAll(io.LimitReader(response.Body, longestReason)) // or as much as there is
	switch {
	case response.StatusCode == http.StatusUnauthorized && c.token == "":
		return fmt.Errorf("host %s needs a token, and none is set", c.Name())
	case response.StatusCode == http.StatusUnauthorized:
		return fmt.Errorf("host %s refused the token", c.Name())
	default:
		reason := cmp.Or(strings.TrimSpace(string(text)), response.Status)
		return fmt.Errorf("host %s refused the process: %s", c.Name(), reason)
	}
}

func (c *Client) result(final statusLine) error {
	switch final.Status {
	case watch.ProcessSucceeded:
		return nil
	case watch.ProcessCancelled:
		return fmt.Errorf("host %s says that it was %s", c.Name(), final.Reason)
	default:
		return errors.New(final.Reason)
	}
}

// cancel reports whether the host has confirmed the cancellation.
func (c *Client) cancel(address string) bool {
	ctx, stop := context.WithTimeout(context.Background(), heartbeat)
	defer stop()
	response, err := c.send(ctx, http.MethodDelete, address, nil)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusNoContent
}

func (c *Client) send(ctx context.Context, method, address string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	bearer.Give(request, c.token)
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
		// A stopped host's kernel would keep a body, and the host would act on it much later.
		request.Header.Set("Expect", "100-continue")
	}
	return c.transport.RoundTrip(request)
}
