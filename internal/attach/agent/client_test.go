package agent

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/pooltop/pooltop/internal/attach/probe"
)

// clientOf returns the client of an agent that a function plays.
func clientOf(t *testing.T, agent func(requests *bufio.Scanner, replies net.Conn)) *client {
	t.Helper()
	near, far := net.Pipe()
	go func() {
		defer far.Close()
		agent(bufio.NewScanner(far), far)
	}()
	c := newClient(near, near)
	t.Cleanup(c.close)
	return c
}

func TestALateReplyIsNotTakenForTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := clientOf(t, func(requests *bufio.Scanner, replies net.Conn) {
			requests.Scan()
			requests.Scan()
			fmt.Fprint(replies, `{"id":1,"body":"late"}`+"\n"+`{"id":2,"body":"fresh"}`+"\n")
		})
		var answer string
		if err := c.ask(t.Context(), snapshotMessage, nil, &answer); !errors.Is(err, probe.ErrSilent) {
			t.Errorf("a silent agent gave %v", err)
		}
		if err := c.ask(t.Context(), snapshotMessage, nil, &answer); err != nil || answer != "fresh" {
			t.Errorf("got %q, %v", answer, err)
		}
		if err := c.ask(t.Context(), snapshotMessage, nil, &answer); !errors.Is(err, errEnded) {
			t.Errorf("an agent that has ended gave %v", err)
		}
	})
}

func TestAnAgentOfAnotherProtocolIsRefused(t *testing.T) {
	c := clientOf(t, func(_ *bufio.Scanner, replies net.Conn) {
		fmt.Fprintln(replies, `{"id":0,"body":{"protocol":99}}`)
	})
	if err := c.awaitGreeting(t.Context()); err == nil || !strings.Contains(err.Error(), "protocol 99") {
		t.Errorf("got %v", err)
	}
}
