// Package service is the client of engine/serve.
package service

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/attach/web"
	"github.com/pooltop/pooltop/internal/bearer"
	"github.com/pooltop/pooltop/internal/loopback"
)

// Header is on every reply of such a service.
const Header = "Pooltop-Protocol"

const (
	snapshotEvery = 200 * time.Millisecond
	settingsEvery = time.Second
)

var errOnlySettings = errors.New("only settings can be changed from outside a service")

// A Service is a probe.Probe and a watch.Controls. It is safe for concurrent use.
type Service struct {
	client   *web.Client
	base     *url.URL
	token    string
	settings atomic.Pointer[[]watch.Setting]
	// look takes a snapshot for the sink that it follows, if there is one.
	look atomic.Pointer[func() error]
}

// New returns the service that has an address, or a route of that address. The token goes
// only with a write.
func New(client *web.Client, address *url.URL, token string) *Service {
	base := *address
	base.Path, base.RawPath = route.ReplaceAllString(base.Path, ""), ""
	s := &Service{client: client, base: &base, token: token}
	s.settings.Store(new([]watch.Setting))
	return s
}

var route = regexp.MustCompile(`/(v1/(snapshot|events|settings|set)|metrics)/?$`)

// Follow implements probe.Probe. It puts the service's instants on the watch's own clock,
// so that time goes on through a restart.
func (s *Service) Follow(ctx context.Context, sink probe.Sink) error {
	var first watch.Snapshot
	if err := s.read(ctx, &first); err != nil {
		return err
	}
	offset := sink.Now() - first.At
	ctx, stop := context.WithCancelCause(ctx)
	var polling sync.WaitGroup
	defer polling.Wait()
	opened := func() {
		sink.See(shifted(first, offset))
		polling.Go(func() { stop(s.poll(ctx, sink, offset)) })
	}
	stop(s.client.Events(ctx, s.base.JoinPath("v1/events"), opened, func(data string) error {
		var e watch.Event
		if json.Unmarshal([]byte(data), &e) == nil { // or it is of a kind that a later version has added
			e.At += offset
			sink.Publish(&e)
		}
		return nil
	}))
	sink.Publish(&watch.Event{At: sink.Now(), Kind: watch.Skipped, Text: "the connection was lost"})
	return context.Cause(ctx)
}

func (s *Service) read(ctx context.Context, into *watch.Snapshot) error {
	if err := s.client.JSON(ctx, s.base.JoinPath("v1/snapshot"), into); err != nil {
		return err
	}
	if into.At <= 0 && into.Pools == nil {
		return errors.New("its answer is not a snapshot")
	}
	return nil
}

func (s *Service) poll(ctx context.Context, sink probe.Sink, offset time.Duration) error {
	var turn sync.Mutex // so that an older snapshot never replaces a newer
	look := func() error {
		turn.Lock()
		defer turn.Unlock()
		var now watch.Snapshot
		err := s.read(ctx, &now)
		if err == nil {
			sink.See(shifted(now, offset))
		}
		return err
	}
	s.look.Store(&look)
	defer s.look.Store(nil)
	var settingsAt time.Time
	return probe.Poll(ctx, func() (time.Duration, error) {
		if time.Since(settingsAt) >= settingsEvery {
			var settings []watch.Setting
			if err := s.client.JSON(ctx, s.base.JoinPath("v1/settings"), &settings); err != nil {
				return 0, err
			}
			s.settings.Store(&settings)
			settingsAt = time.Now()
		}
		began := time.Now()
		err := look()
		return max(snapshotEvery, 4*time.Since(began)), err
	})
}

// Settings implements watch.Controls, with those last read.
func (s *Service) Settings() []watch.Setting { return *s.settings.Load() }

// Set implements watch.Controls.
func (s *Service) Set(changes ...watch.Change) error {
	switch {
	case s.token == "":
		return errors.New("a write needs the service's token in POOLTOP_TOKEN")
	case s.base.Scheme != "https" && !loopback.Is(s.base.Hostname()):
		return fmt.Errorf("the token would travel to %s in the clear; use https, or a tunnel to loopback", s.base.Host)
	}
	err := s.post(changes)
	if look := s.look.Load(); err == nil && look != nil {
		_ = (*look)() // so that the next key acts on the result. The next poll tells of a failure.
	}
	return s.client.Tidy(err)
}

func (s *Service) post(changes []watch.Change) error {
	body, _ := json.Marshal(changes) // they are only text
	request, err := http.NewRequest(http.MethodPost, s.base.JoinPath("v1/set").String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	bearer.Give(request, s.token)
	reply, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	answer, err := io.ReadAll(reply.Body)
	var settings []watch.Setting
	switch {
	case err != nil:
		return err
	case reply.StatusCode != http.StatusOK && reply.Header.Get(Header) != "":
		return errors.New(strings.ReplaceAll(strings.TrimSpace(string(answer)), s.token, "***"))
	case reply.StatusCode != http.StatusOK:
		return &web.StatusError{Path: request.URL.Path, Code: reply.StatusCode}
	case json.Unmarshal(answer, &settings) != nil:
		return errors.New("its answer is not a list of settings, so the change may not have been made")
	}
	s.settings.Store(&settings)
	return nil
}

// Cancel implements watch.Controls, by refusing.
func (*Service) Cancel(int64) error { return errOnlySettings }

// Do implements watch.Controls, by refusing.
func (*Service) Do(watch.Action) error { return errOnlySettings }
