// Package service is the client of engine/serve. A [Service] watches a Go service and changes its
// pools. attach.Recognise and the set command make one.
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

// A Service is a probe.Probe and a watch.Controls. It is safe for concurrent use.
type Service struct {
	client   *web.Client
	base     *url.URL
	token    string
	settings atomic.Pointer[[]watch.Setting]
	// refresh reports a fresh snapshot to the sink. It is nil unless Follow is running.
	refresh atomic.Pointer[func() error]
}

// New returns the service at an address, which may end in one of its routes. The token goes
// only with a write. Reads bear its read key, which lets them see the text of errors.
func New(client *web.Client, address *url.URL, token string) *Service {
	base := *address
	base.Path = routeSuffix.ReplaceAllString(base.Path, "")
	base.RawPath = ""
	s := &Service{client: client, base: &base, token: token}
	if token != "" && s.isPrivate() {
		s.client = client.WithHeader(bearer.ReadKeyHeader, bearer.ReadKey(token))
	}
	s.settings.Store(new([]watch.Setting))
	return s
}

var routeSuffix = regexp.MustCompile(`/(v1/(snapshot|events|settings|set|do)|metrics)/?$`)

// isPrivate reports whether a secret can be sent to the service without being overheard.
func (s *Service) isPrivate() bool { return s.base.Scheme == "https" || loopback.Is(s.base.Hostname()) }

// Settings implements watch.Controls, with the settings that were last read.
func (s *Service) Settings() []watch.Setting { return *s.settings.Load() }

// Set implements watch.Controls.
func (s *Service) Set(changes ...watch.Change) error { return s.write("v1/set", changes) }

// Do implements watch.Controls.
func (s *Service) Do(action watch.Action) error { return s.write("v1/do", action) }

// Cancel implements watch.Controls.
func (s *Service) Cancel(call int64) error { return s.Do(watch.CancelAction(call)) }

func (s *Service) write(route string, message any) error {
	switch {
	case s.token == "":
		return errors.New("a write needs the service's token in POOLTOP_TOKEN")
	case !s.isPrivate():
		return fmt.Errorf("the token would travel to %s in the clear; use https, or a tunnel to loopback", s.base.Host)
	}
	err := s.post(route, message)
	if refresh := s.refresh.Load(); err == nil && refresh != nil {
		_ = (*refresh)() // so that the next key acts on the result. The next poll reports a failure.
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
	return s.client.SanitiseText(strings.ReplaceAll(text, s.token, "***"))
}

func (s *Service) post(route string, message any) error {
	body, _ := json.Marshal(message) // strings and numbers cannot fail to encode
	request, err := http.NewRequest(http.MethodPost, s.base.JoinPath(route).String(), bytes.NewReader(body))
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
	if err != nil {
		return err
	}
	if reply.StatusCode != http.StatusOK {
		return s.refusalIn(reply, answer, request.URL.Path)
	}
	var settings []watch.Setting
	if json.Unmarshal(answer, &settings) != nil {
		return errors.New("its answer is not a list of settings, so the change may not have been made")
	}
	s.settings.Store(&settings)
	return nil
}

// refusalIn returns the error for a write to path that was not answered with 200.
func (s *Service) refusalIn(reply *http.Response, answer []byte, path string) error {
	if reply.StatusCode == http.StatusUnprocessableEntity {
		var diagnostic watch.Diagnostic
		if json.Unmarshal(answer, &diagnostic) == nil && diagnostic.Path != "" {
			return diagnostic
		}
	}
	if reply.Header.Get(Header) == "" { // the answer is a proxy's
		return &web.StatusError{Path: path, Code: reply.StatusCode}
	}
	return errors.New(strings.ReplaceAll(strings.TrimSpace(string(answer)), s.token, "***"))
}
