package spec

import (
	"net/url"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
)

// A Backend is a server, and the client that calls it.
type Backend struct {
	Entry
	Latency       Spread
	Errors, Hangs Share
	Capacity      int
	ReadTimeout   time.Duration
	Cancellable   bool
	// URL is nil for the built-in server.
	URL *url.URL
}

func newBackend(entry Entry) *Backend {
	return &Backend{Entry: entry, Capacity: engine.Unbounded, ReadTimeout: clock.Forever}
}

func (b *Backend) title() string    { return "backend " + b.Name }
func (b *Backend) clone() entity    { return cloneOf(b) }
func (b *Backend) settle(*Problems) {}

func (b *Backend) fields() []field {
	builtIn := b.URL == nil
	return []field{
		bind("latency", spread, &b.Latency, "How long the server takes over a request.").onlyIf(builtIn),
		bind("errors", share, &b.Errors, "The share answered with a 500, after the latency.").onlyIf(builtIn),
		bind("hangs", share, &b.Hangs, "The share never answered.").onlyIf(builtIn),
		bind("capacity", limit, &b.Capacity, "Requests served at once. The rest wait, even after their client has left.").onlyIf(builtIn),
		bind("read_timeout", duration, &b.ReadTimeout, "The client's limit. Reaching it fails the step."),
		bind("cancellable", flag, &b.Cancellable, "True is a client that an interrupt stops. False is a blocking socket read."),
		bind("url", webAddress, &b.URL, "Your own server in place of the built-in one. Real clock only.").
			beforeStart().asURL(),
	}
}

var webAddress = scalar(kind{"url", matching(`^https?://`)}, "an address such as http://localhost:8080/data",
	parseURL,
	func(u *url.URL) string {
		if u == nil {
			return ""
		}
		return u.String()
	})

func parseURL(s string) (*url.URL, error) {
	u, err := url.Parse(s)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errUnreadable
	}
	return u, nil
}
