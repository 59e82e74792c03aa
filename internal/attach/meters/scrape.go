package meters

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/attach/web"
)

// ErrNone is the error for a page that describes no pool.
var ErrNone = errors.New("it has no metric of " + libraryNames())

// Parse returns the samples of a Prometheus page that describe pools or count cores. It parses no other
// line, so that a fault in an unrelated metric does not hide them.
func Parse(page string) (samples model.Vector, _ error) {
	var wanted strings.Builder
	for line := range strings.Lines(page) {
		nameEnd := max(strings.IndexAny(line, "{ "), 0)
		if f, _ := lookUp(line[:nameEnd]); f != nil || slices.Contains(coreCounts, line[:nameEnd]) {
			wanted.WriteString(strings.TrimSpace(line))
		}
		wanted.WriteByte('\n') // so that an error has the page's own line number
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	parsed, err := parser.TextToMetricFamilies(strings.NewReader(wanted.String()))
	if err != nil {
		return nil, fmt.Errorf("its metrics cannot be read: %w", err)
	}
	for _, each := range parsed {
		more, _ := expfmt.ExtractSamples(&expfmt.DecodeOptions{}, each) // it never refuses untyped metrics
		samples = append(samples, more...)
	}
	if !slices.ContainsFunc(samples, func(s *model.Sample) bool { return !isCoreCount(s) }) {
		return nil, ErrNone
	}
	return samples, nil
}

// Scrape fetches and parses a page.
func Scrape(ctx context.Context, client *web.Client, page *url.URL) (model.Vector, error) {
	text, err := client.Text(ctx, page, "text/plain;version=0.0.4")
	if err != nil {
		return nil, err
	}
	return Parse(text)
}

// An Endpoint is the probe.Probe of a Prometheus page.
type Endpoint struct {
	Client *web.Client
	URL    *url.URL
	// Every is the time between scrapes.
	Every time.Duration
}

// Follow implements probe.Probe.
func (e Endpoint) Follow(ctx context.Context, sink probe.Sink) error {
	return probe.Poll(ctx, func() (time.Duration, error) {
		samples, err := Scrape(ctx, e.Client, e.URL)
		if err != nil {
			return 0, err
		}
		snapshot := Snapshot(samples)
		snapshot.At = sink.Now()
		sink.Report(snapshot)
		return e.Every, nil
	})
}
