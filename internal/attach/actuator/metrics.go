package actuator

import (
	"context"
	"net/url"

	"github.com/prometheus/common/model"

	"github.com/pooltop/pooltop/internal/attach/meters"
)

// metrics reads the pools' figures: in one scrape if it can, since the metrics endpoint
// takes a request for each figure of each pool.
type metrics struct {
	*Actuator
	noScrape bool
}

func (m *metrics) read(ctx context.Context) (model.Vector, error) {
	if !m.noScrape {
		samples, err := meters.Scrape(ctx, m.client, m.base.JoinPath("prometheus"))
		if m.noScrape = isHidden(err); !m.noScrape {
			return samples, err
		}
	}
	var index struct{ Names []string }
	if err := m.client.JSON(ctx, m.base.JoinPath("metrics"), &index); err != nil {
		return nil, err
	}
	var samples model.Vector
	for _, dotted := range index.Names {
		more, err := m.readMeter(ctx, dotted)
		if err != nil && !isHidden(err) { // a pool may have just gone
			return nil, err
		}
		samples = append(samples, more...)
	}
	if samples == nil {
		return nil, meters.ErrNone
	}
	return samples, nil
}

type meter struct {
	// A Value is the string NaN once what it measured has been collected.
	Measurements  []struct{ Value any }
	AvailableTags []struct {
		Tag    string
		Values []string
	}
}

func (m *meter) valuesOf(tag string) []string {
	for _, t := range m.AvailableTags {
		if t.Tag == tag {
			return t.Values
		}
	}
	return nil
}

// readMeter asks for each pool apart, because with no tag the answer is their sum.
func (m *metrics) readMeter(ctx context.Context, dotted string) (samples model.Vector, _ error) {
	name, tag := meters.FromMicrometer(dotted)
	if name == "" {
		return nil, nil
	}
	var all meter
	address := m.base.JoinPath("metrics", dotted)
	if err := m.client.JSON(ctx, address, &all); err != nil {
		return nil, err
	}
	pools := all.valuesOf(tag)
	for _, pool := range pools {
		one := all
		if len(pools) > 1 {
			one, address.RawQuery = meter{}, url.Values{"tag": {tag + ":" + pool}}.Encode()
			if err := m.client.JSON(ctx, address, &one); err != nil {
				return nil, err
			}
		}
		labels := model.Metric{model.MetricNameLabel: model.LabelValue(name), model.LabelName(tag): model.LabelValue(pool)}
		if groups := one.valuesOf("group"); len(groups) == 1 {
			labels["group"] = model.LabelValue(groups[0])
		}
		for _, measured := range one.Measurements[:min(len(one.Measurements), 1)] {
			if value, isNumber := measured.Value.(float64); isNumber {
				samples = append(samples, &model.Sample{Metric: labels, Value: model.SampleValue(value)})
			}
		}
	}
	return samples, nil
}
