package actuator

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"path"
	"strings"

	"github.com/pooltop/pooltop/internal/attach/web"
)

// errUnlisted is the error for an endpoint that Actuator's index does not link to.
var errUnlisted = errors.New("that endpoint is not exposed")

// endpoints has the address of each endpoint that pooltop reads, or nil for one that is not exposed.
type endpoints struct {
	threadDump, prometheus, metrics *url.URL
}

// An index is Actuator's page of links, by the ID of each exposed endpoint.
type index struct {
	Links map[string]struct{ Href string } `json:"_links"`
}

// discover reads the index at base. Only the index can tell what is exposed, because an application's own
// error handler may answer for a missing endpoint with any status. An application may turn the
// index off, and then every endpoint is taken to be at its default path.
func discover(ctx context.Context, client *web.Client, base *url.URL) (endpoints, error) {
	text, err := client.Text(ctx, base, "application/json")
	if _, answered := errors.AsType[*web.StatusError](err); err != nil && !answered {
		return endpoints{}, err
	}
	var page index
	isIndex := json.Unmarshal([]byte(text), &page) == nil && page.isActuators()
	if !isIndex {
		return defaultEndpoints(base), nil
	}
	return endpoints{
		threadDump: page.addressOf("threaddump", base),
		prometheus: page.addressOf("prometheus", base),
		metrics:    page.addressOf("metrics", base),
	}, nil
}

func defaultEndpoints(base *url.URL) endpoints {
	return endpoints{
		threadDump: base.JoinPath("threaddump"),
		prometheus: base.JoinPath("prometheus"),
		metrics:    base.JoinPath("metrics"),
	}
}

// isActuators tells the index from the links of an application's own API, which may be at the same address.
func (i index) isActuators() bool {
	for _, id := range []string{"health", "threaddump", "prometheus", "metrics"} {
		if _, listed := i.Links[id]; listed {
			return true
		}
	}
	return false
}

// addressOf returns an endpoint's address under base, or nil if the endpoint is not listed. Behind a proxy
// the links have the application's own host and prefix, so only their part below the index is used.
func (i index) addressOf(id string, base *url.URL) *url.URL {
	link, listed := i.Links[id]
	if !listed {
		return nil
	}
	self := strings.TrimSuffix(i.Links["self"].Href, "/")
	below, isBelow := strings.CutPrefix(link.Href, self+"/")
	if self == "" || !isBelow {
		below = path.Base(link.Href)
	}
	return base.JoinPath(below)
}
