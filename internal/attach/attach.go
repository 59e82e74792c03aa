// Package attach finds out what answers at a URL, and returns the probe for it. Each kind of
// source has a package below this one.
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
	// Every is the least time between samples, and Timeout that of a threads.Tracker.
	Every, Timeout time.Duration
	// Token is for writes to a Go service.
	Token string
}

// usualPaths are tried under a URL that is not a source itself, the most telling first.
var usualPaths = []string{
	"v1/snapshot", "actuator", "hystrix.stream", "actuator/hystrix.stream", "turbine.stream",
	"actuator/threaddump", "actuator/prometheus", "metrics", "debug/pprof/",
}

var errUnknown = fmt.Errorf("nothing there is a pooltop service, Actuator, a Hystrix stream, metrics of pools or pprof; nor is /%s",
	strings.Join(usualPaths, ", /"))

// Recognise asks only under the client's URL. Its error is the first that is more than a 404.
func Recognise(ctx context.Context, client *web.Client, options Options) (probe.Probe, error) {
	// The URL of a dump is known by its name, because a look at it would pause the process.
	switch path.Base(client.URL.Path) {
	case "goroutine":
		return pprof.NewProfile(client, client.URL, options.Every), nil
	case "threaddump":
		return actuator.New(client, client.URL.JoinPath(".."), options.Every, options.Timeout), nil
	}
	var first error
	for _, under := range append([]string{""}, usualPaths...) {
		address := client.URL
		if under != "" {
			address = address.JoinPath(under)
		}
		found, err := recogniser{client, options}.at(ctx, address)
		switch status, answered := errors.AsType[*web.StatusError](err); {
		case found != nil:
			return found, nil
		case answered && status.Code == http.StatusNotFound:
		case err == nil || answered || errors.Is(err, meters.ErrNone):
			first = cmp.Or(first, err)
		default:
			return nil, err
		}
	}
	return nil, cmp.Or(first, errUnknown)
}

type recogniser struct {
	client *web.Client
	Options
}

var (
	streamStart   = regexp.MustCompile(`^\s*(data:|ping:|: ?ping)`)
	actuatorIndex = regexp.MustCompile(`^\s*\{\s*"_links"`)
	actuatorPage  = regexp.MustCompile(`^\s*\{\s*"(threads|names)"`)
	metricsPage   = regexp.MustCompile(`(?m)^(# (HELP|TYPE) |[a-z_]+(\{.*\})? [-+\d])`)
)

// at returns nil, and perhaps no error, if what answers at an address is no source.
func (r recogniser) at(ctx context.Context, address *url.URL) (probe.Probe, error) {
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
	switch start, err := readStart(reply.Body); {
	case err != nil:
		return nil, err
	case streamStart.MatchString(start):
		return hystrixstream.Stream{Client: r.client, URL: address}, nil
	case actuatorIndex.MatchString(start) && (path.Base(address.Path) == "actuator" || strings.Contains(start, "/health") || strings.Contains(start, "/threaddump")):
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

// readStart stops at the first line of a stream, which may have no more for a while.
func readStart(body io.Reader) (string, error) {
	const enough = 4096
	var start strings.Builder
	for lines := bufio.NewReader(io.LimitReader(body, enough)); !streamStart.MatchString(start.String()); {
		line, err := lines.ReadString('\n')
		if start.WriteString(line); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
	}
	return start.String(), nil
}
