package spec

import (
	"net/url"
	"time"

	"github.com/pooltop/pooltop/engine"
	"github.com/pooltop/pooltop/engine/clock"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// A Backend is a server, and the client that calls it.
type Backend struct {
	Entry
	Latency       Spread
	Errors, Hangs Share
	Capacity      int
	ReadTimeout   time.Duration
	Cancellable   bool
	// Connect is how long each request takes to connect, before the server sees it.
	Connect        Spread
	ConnectTimeout time.Duration
	// URL is nil for the built-in server.
	URL *url.URL
}

func newBackend(entry Entry) *Backend {
	return &Backend{Entry: entry, Capacity: engine.Unbounded, ReadTimeout: clock.Forever, ConnectTimeout: clock.Forever}
}

func (b *Backend) title() string      { return "backend " + b.Name }
func (b *Backend) clone() entity      { return cloneOf(b) }
func (b *Backend) finalise(*Problems) {}

func (b *Backend) fields() []Field {
	builtIn := b.URL == nil
	return []Field{
		Bind("latency", TimeSpread, &b.Latency, "How long the server takes over a request.").OnlyIf(builtIn),
		Bind("errors", Percentage, &b.Errors, "The share answered with a 500, after the latency.").OnlyIf(builtIn),
		Bind("hangs", Percentage, &b.Hangs, "The share never answered.").OnlyIf(builtIn),
		Bind("capacity", limit, &b.Capacity,
			"Requests served at once. The rest wait, even after their client has left.").OnlyIf(builtIn),
		Bind("read_timeout", Time, &b.ReadTimeout, "The client's limit. Reaching it fails the step."),
		Bind("cancellable", Flag, &b.Cancellable,
			"True is a client that an interrupt stops. False is a blocking socket read."),
		Bind("connect", TimeSpread, &b.Connect, "How long each request takes to connect.").OnlyIf(builtIn),
		Bind("connect_timeout", Time, &b.ConnectTimeout, "The client's limit on connecting."),
		Bind("url", webAddress, &b.URL, "Your own server in place of the built-in one. Real clock only.").
			BeforeStart().asURL(),
	}
}

var webAddress = Scalar(setting.NewType(
	setting.Syntax{
		Name:     "url",
		Expected: "an address such as http://localhost:8080/data",
		Schema:   setting.Matching(`^https?://`),
	},
	parseURL, formatURL))

func formatURL(u *url.URL) string {
	if u == nil {
		return ""
	}
	return u.String()
}

func parseURL(s string) (*url.URL, error) {
	u, err := url.Parse(s)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, setting.ErrUnreadable
	}
	return u, nil
}
