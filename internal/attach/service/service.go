// Package service is the client of engine/serve.
package service

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/web"
	"github.com/pooltop/pooltop/internal/base/bearer"
	"github.com/pooltop/pooltop/internal/base/loopback"
)

// Header is on every reply of such a service.
const Header = "Pooltop-Protocol"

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
// only with a write. Reads bear its read key, which lets them see the text of errors.
func New(client *web.Client, address *url.URL, token string) *Service {
	base := *address
	base.Path, base.RawPath = route.ReplaceAllString(base.Path, ""), ""
	s := &Service{client: client, base: &base, token: token}
	if token != "" && s.isPrivate() {
		s.client = client.WithHeader(bearer.ReadKeyHeader, bearer.ReadKey(token))
	}
	s.settings.Store(new([]watch.Setting))
	return s
}

var route = regexp.MustCompile(`/(v1/(snapshot|events|settings|set)|metrics)/?$`)

// isPrivate reports whether a secret can be sent to the service without being overheard.
func (s *Service) isPrivate() bool { return s.base.Scheme == "https" || loopback.Is(s.base.Hostname()) }

// Settings implements watch.Controls, with those last read.
func (s *Service) Settings() []watch.Setting { return *s.settings.Load() }

// Set implements watch.Controls.
func (s *Service) Set(changes ...watch.Change) error {
	switch {
	case s.token == "":
		return errors.New("a write needs the service's token in POOLTOP_TOKEN")
	case !s.isPrivate():
		return fmt.Errorf("the token would travel to %s in the clear; use https, or a tunnel to loopback", s.base.Host)
	}
	err := s.post(changes)
	if look := s.look.Load(); err == nil && look != nil {
		_ = (*look)() // so that the next key acts on the result. The next poll tells of a failure.
	}
	if refusal, ok := errors.AsType[watch.Diagnostic](err); ok {
		refusal.Position.Source = s.sanitise(refusal.Position.Source)
		refusal.Message = s.sanitise(refusal.Message)
		return refusal
	}
	return s.client.Sanitise(err)
}

// sanitise shortens a text from the service, and takes the token and other secrets out of it.
func (s *Service) sanitise(text string) string {
	return s.client.Sanitise(errors.New(strings.ReplaceAll(text, s.token, "***"))).Error()
}

func (s *Service) post(changes []watch.Change) error {
	body, _ := json.Marshal(changes) // they are only text
	request, err := http.NewRequest(http.MethodPost, s.base.JoinPath("v1/set").String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	bearer.Give(request, s.token)
	reply, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	answer, err := io.ReadAll(reply.Body)
	var settings []watch.Setting
	var refusal watch.Diagnostic
	switch {
	case err != nil:
		return err
	case reply.StatusCode == http.StatusUnprocessableEntity && json.Unmarshal(answer, &refusal) == nil && refusal.Path != "":
		return refusal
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
