package agent

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/base/limits"
)

// protocolVersion must equal PROTOCOL_VERSION in Session.java. Raise both whenever a message changes,
// because a JVM that was given -javaagent runs the agent of the pooltop that wrote its jar.
const protocolVersion = 1

// A message is named after the route of engine/serve that takes the same body.
type message string

const (
	snapshotMessage message = "snapshot"
	setMessage      message = "set"
	doMessage       message = "do"
)

// greetingID is the ID of the reply that the agent sends unasked, when it starts.
const greetingID = 0

var errEnded = errors.New("the agent has ended")

type request struct {
	ID      int64   `json:"id"`
	Message message `json:"message"`
	Body    any     `json:"body,omitzero"`
}

type reply struct {
	ID      int64             `json:"id"`
	Body    json.RawMessage   `json:"body"`
	Refusal *watch.Diagnostic `json:"refusal"`
}

// A requestPipe is the end of a pipe that leads to the agent.
type requestPipe interface {
	io.WriteCloser
	SetWriteDeadline(time.Time) error
}

// A client exchanges lines of JSON with the agent. It is safe for concurrent use.
type client struct {
	requests requestPipe
	// replies is closed when the agent's pipe is.
	replies chan reply
	// close closes both pipes, which ends the agent. It may be called more than once.
	close func()

	mu     sync.Mutex // is held from a request until its reply
	lastID int64
}

func newClient(requests requestPipe, replies io.ReadCloser) *client {
	closed := make(chan struct{})
	c := &client{requests: requests, replies: make(chan reply)}
	c.close = sync.OnceFunc(func() {
		close(closed)
		// A pipe buffers nothing on this side, so closing it loses nothing.
		_ = requests.Close()
		_ = replies.Close()
	})
	go c.read(replies, closed)
	return c
}

// read passes on each reply, until the pipe closes or carries something else.
func (c *client) read(pipe io.Reader, closed <-chan struct{}) {
	defer close(c.replies)
	lines := bufio.NewScanner(pipe)
	lines.Buffer(nil, limits.ReplyBytes.Max)
	for lines.Scan() {
		var next reply
		if json.Unmarshal(lines.Bytes(), &next) != nil {
			return
		}
		select {
		case c.replies <- next:
		case <-closed:
			return
		}
	}
}

// awaitGreeting returns an error unless an agent that speaks this protocol has started.
func (c *client) awaitGreeting(ctx context.Context) error {
	var greeting struct{ Protocol int }
	if err := c.await(ctx, greetingID, &greeting); err != nil {
		return err
	}
	if greeting.Protocol != protocolVersion {
		return fmt.Errorf("its -javaagent speaks protocol %d, and this pooltop speaks %d; "+
			"use the pooltop that the jar came from", greeting.Protocol, protocolVersion)
	}
	return nil
}

// ask sends a message, and decodes the body of its reply into answer. A refusal is a watch.Diagnostic.
func (c *client) ask(ctx context.Context, message message, body, answer any) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	line, err := json.Marshal(request{ID: c.lastID, Message: message, Body: body})
	if err != nil {
		return err
	}
	if len(line) > limits.ChangeBytes.Max {
		return limits.ChangeBytes
	}
	err = c.requests.SetWriteDeadline(time.Now().Add(probe.MaxSilence))
	if err == nil {
		_, err = c.requests.Write(append(line, '\n'))
	}
	if err != nil {
		c.close() // half a line may have been written
		return errEnded
	}
	return c.await(ctx, c.lastID, answer)
}

// await passes over the late replies to earlier requests.
func (c *client) await(ctx context.Context, id int64, answer any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, probe.MaxSilence, probe.ErrSilent)
	defer cancel()
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case next, open := <-c.replies:
			switch {
			case !open:
				return errEnded
			case next.ID != id:
			case next.Refusal != nil:
				return *next.Refusal
			default:
				return json.Unmarshal(next.Body, answer)
			}
		}
	}
}
