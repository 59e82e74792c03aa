package agent

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/pooltop/pooltop/internal/attach/hotspot"
)

// listenerMarker is the file that the agent of -javaagent holds open in its home.
const listenerMarker = "listening"

// jarName differs for each build of the agent, because a JVM does not read a path's jar twice.
func jarName() string {
	digest := sha256.Sum256([]byte(Jar))
	return fmt.Sprintf("agent-%x.jar", digest[:8])
}

// connect returns a client that the JVM's agent has greeted.
func connect(ctx context.Context, jvm *hotspot.Probe) (*client, error) {
	files := jvm.Files()
	if home, found := findHome(files, listenerMarker); found {
		return startSession(ctx, home, func(*session) error { return nil }) // the listener finds the session
	}
	home, loadedBefore := findHome(files, jarName())
	if !loadedBefore {
		var err error
		home, err = makeHome(files)
		if err != nil {
			return nil, fmt.Errorf("cannot put the agent in its /tmp: %w", err)
		}
	}
	mayBeOnClassPath := loadedBefore
	client, err := startSession(ctx, home, func(session *session) error {
		jar := home.pathInJVM(jarName())
		err := jvm.LoadAgent(ctx, jar, jar+","+home.pathInJVM(session.name))
		if _, turnedDown := errors.AsType[*hotspot.NotLoadedError](err); !turnedDown {
			mayBeOnClassPath = true
		}
		session.expectNoMoreAgents() // agentmain greets before it returns
		return err
	})
	if !mayBeOnClassPath { // else the home must stay, or another user could put a jar at its path
		err = errors.Join(err, home.remove())
	}
	return client, err
}

// startSession makes a session's pipes, calls summon to tell the agent of them, and waits for the agent's greeting.
func startSession(ctx context.Context, home home, summon func(*session) error) (*client, error) {
	session, err := newSession(home)
	if err != nil {
		return nil, fmt.Errorf("cannot make the agent's pipes in its /tmp: %w", err)
	}
	defer session.remove()
	client := newClient(session.requests, session.replies)
	err = summon(session)
	if err == nil {
		err = client.awaitGreeting(ctx)
	}
	if errors.Is(err, errEnded) {
		err = errors.New("the agent could not start, as under a SecurityManager; the JVM's standard error says why")
	}
	if err != nil {
		client.close()
		return nil, err
	}
	return client, nil
}
