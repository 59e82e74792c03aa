// Package attach finds out what answers at a URL. The attach command calls [Recognise], which returns
// the probe.Probe for it.
//
// Each kind of live source has a package below this one: service, actuator, hystrixstream, meters,
// pprof, fleet, hotspot and agent. They share package probe, which retries them, and package web, their HTTP
// client. Package optin moves a watch from hotspot's dumps to the agent.
package attach

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/pooltop/pooltop/internal/attach/actuator"
	"github.com/pooltop/pooltop/internal/attach/hystrixstream"
	"github.com/pooltop/pooltop/internal/attach/meters"
	"github.com/pooltop/pooltop/internal/attach/pprof"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/attach/service"
	"github.com/pooltop/pooltop/internal/attach/web"
)

// Options are what the user has said of a target.
type Options struct {
	// Every is the least time between samples.
	Every time.Duration
	// Timeout is how long a Hystrix worker may stay in one read before it is a suspected orphan.
	Timeout time.Duration
	// Token is for writes to a Go service.
	Token string
}

// usualPaths are tried under a URL that is not a source itself, the most telling first.
var usualPaths = []string{
	"v1/snapshot", "actuator", "hystrix.stream", "actuator/hystrix.stream", "turbine.stream",
	"actuator/threaddump", "actuator/prometheus", "metrics", "debug/pprof/",
}

var errUnknown = fmt.Errorf(
	"nothing there is a pooltop service, Actuator, a Hystrix stream, metrics of pools or pprof; nor is /%s",
	strings.Join(usualPaths, ", /"))

// Recognise returns the probe for the source at the client's URL, or at one of the usual paths under
// that URL. If there is no source, it returns the first error other than a 404.
func Recognise(ctx context.Context, client *web.Client, options Options) (probe.Probe, error) {
	// The URL of a dump is known by its name, because fetching it would pause the process.
	switch path.Base(client.URL.Path) {
	case "goroutine":
		return pprof.NewProfile(client, client.URL, options.Every), nil
	case "threaddump":
		return actuator.New(client, client.URL.JoinPath(".."), options.Every, options.Timeout), nil
	}
	addresses := []*url.URL{client.URL}
	for _, usual := range usualPaths {
		addresses = append(addresses, client.URL.JoinPath(usual))
	}
	var firstErr error
	for _, address := range addresses {
		found, err := recogniser{client, options}.probeAt(ctx, address)
		status, answered := errors.AsType[*web.StatusError](err)
		switch {
		case found != nil:
			return found, nil
		case answered && status.Code == http.StatusNotFound:
		case err == nil || answered || errors.Is(err, meters.ErrNone):
			firstErr = cmp.Or(firstErr, err)
		default: // the host itself fails, so its other paths would too
			return nil, err
		}
	}
	return nil, cmp.Or(firstErr, errUnknown)
}

type recogniser struct {
	client *web.Client
	Options
}

// These match the start of a reply's body.
var (
	streamStart  = regexp.MustCompile(`^\s*(data:|ping:|: ?ping)`)
	linksPage    = regexp.MustCompile(`^\s*\{\s*"_links"`)
	actuatorPage = regexp.MustCompile(`^\s*\{\s*"(threads|names)"`)
	metricsPage  = regexp.MustCompile(`(?m)^(# (HELP|TYPE) |[a-z_][a-z0-9_]*(\{.*\})? [-+\d])`)
)

// probeAt returns the probe for what answers at an address. It returns nil, nil if the reply is from no known source.
func (r recogniser) probeAt(ctx context.Context, address *url.URL) (probe.Probe, error) {
	reply, err := r.client.Get(ctx, address, "application/json, text/plain;q=0.9, */*;q=0.8")
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	if reply.Header.Get(service.Header) != "" && path.Base(address.Path) != "metrics" {
		return service.New(r.client, address, r.Token), nil
	}
	if strings.HasPrefix(reply.Header.Get("Content-Type"), web.EventStream) {
		return hystrixstream.Stream{Client: r.client, URL: address}, nil
	}
	start, err := readStart(reply.Body)
	switch {
	case err != nil:
		return nil, err
	case streamStart.MatchString(start):
		return hystrixstream.Stream{Client: r.client, URL: address}, nil
	case isActuatorIndex(address, start):
		return actuator.New(r.client, address, r.Every, r.Timeout), nil
	case actuatorPage.MatchString(start):
		return actuator.New(r.client, address.JoinPath(".."), r.Every, r.Timeout), nil
	case strings.Contains(start, "<title>/debug/pprof/"):
		return pprof.NewProfile(r.client, address.JoinPath("goroutine"), r.Every), nil
	case metricsPage.MatchString(start):
		if _, err := meters.Scrape(ctx, r.client, address); err != nil {
			return nil, err
		}
		return meters.Endpoint{Client: r.client, URL: address, Every: r.Every}, nil
	default:
		return nil, nil
	}
}

// isActuatorIndex tells Actuator's page of links from that of any other HAL service.
func isActuatorIndex(address *url.URL, start string) bool {
	linksToActuator := strings.Contains(start, "/health") || strings.Contains(start, "/threaddump")
	return linksPage.MatchString(start) && (path.Base(address.Path) == "actuator" || linksToActuator)
}

// readStart returns the start of a body. It stops at the first line of a stream, which may send no more for a while.
func readStart(body io.Reader) (string, error) {
	const maxBytes = 4096
	lines := bufio.NewReader(io.LimitReader(body, maxBytes))
	var start strings.Builder
	for !streamStart.MatchString(start.String()) {
		line, err := lines.ReadString('\n')
		start.WriteString(line)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return "", err
		}
	}
	return start.String(), nil
}
