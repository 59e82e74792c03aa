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
	"net/url"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/engine/process"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/bearer"
	"github.com/pooltop/pooltop/internal/loopback"
)

var errSilent = fmt.Errorf("it was silent for %v", silence)

// A Client is the process.Host for a [Server]. It is safe for concurrent use.
//
// It never sends a start again. If the host is down, refuses, or falls silent for
// 3 s, the process fails with that reason.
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
		return nil, err
	case u.Scheme != "https" && (u.Scheme != "http" || !loopback.Is(u.Hostname())):
		return nil, fmt.Errorf("%s needs https, because it is sent the token and is not on loopback", u.Redacted())
	}
	return &Client{engine: e, url: u, token: token, transport: http.Transport{DisableKeepAlives: true}}, nil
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
	body, _ := json.Marshal(order{definition.Name, user, tenant, definition.AutoCancel, encoded})
	address := c.url.JoinPath(route, rand.Text()).String()

	wanted, abort := context.WithCancel(context.Background())
	defer abort()
	activity := engine.Activity{State: watch.Reading, Detail: c.Name(), Outside: true, Abort: abort, Block: func() {
		if err = c.follow(wanted, address, body); wanted.Err() != nil {
			c.cancel(address)
		}
	}}
	return cmp.Or(c.engine.Await(ctx, &engine.Signal{}, clock.Forever, activity), err)
}

// follow starts the process, and reads its status until that is final.
func (c *Client) follow(ctx context.Context, address string, body []byte) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	watchdog := time.AfterFunc(silence, func() { giveUp(errSilent) })
	defer watchdog.Stop()

	response, err := c.send(ctx, http.MethodPut, address, body)
	if err != nil {
		return fmt.Errorf("host %s cannot be reached: %s", c.Name(), cmp.Or(context.Cause(ctx), err).Error())
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return c.refusal(response)
	}
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() && watchdog.Reset(silence) {
		var latest update
		switch err := json.Unmarshal(lines.Bytes(), &latest); {
		case err != nil || latest.Status == "":
			return fmt.Errorf("host %s does not answer as a pooltop host does", c.Name())
		case latest.Status.Final():
			return c.result(latest)
		}
	}
	return fmt.Errorf("lost host %s in mid-process: %s", c.Name(), cmp.Or(context.Cause(ctx), lines.Err(), io.ErrUnexpectedEOF).Error())
}

func (c *Client) refusal(response *http.Response) error {
	switch text, _ := io.ReadAll(io.LimitReader(response.Body, longestReason)); {
	case response.StatusCode == http.StatusUnauthorized && c.token == "":
		return fmt.Errorf("host %s needs a token, and none is set", c.Name())
	case response.StatusCode == http.StatusUnauthorized:
		return fmt.Errorf("host %s refused the token", c.Name())
	default:
		return fmt.Errorf("host %s refused the process: %s", c.Name(), cmp.Or(strings.TrimSpace(string(text)), response.Status))
	}
}

func (c *Client) result(final update) error {
	switch final.Status {
	case watch.ProcessSucceeded:
		return nil
	case watch.ProcessCancelled:
		return fmt.Errorf("host %s says that it was %s", c.Name(), final.Reason)
	default:
		return errors.New(final.Reason)
	}
}

// cancel does what it can: a host that cannot be told is out of reach anyway.
func (c *Client) cancel(address string) {
	ctx, stop := context.WithTimeout(context.Background(), heartbeat)
	defer stop()
	if response, err := c.send(ctx, http.MethodDelete, address, nil); err == nil {
		_ = response.Body.Close()
	}
}

func (c *Client) send(ctx context.Context, method, address string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	bearer.Give(request, c.token)
	request.Header.Set("Content-Type", "application/json")
	return c.transport.RoundTrip(request)
}
