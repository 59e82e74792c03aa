package actuator

import (
	"context"
	"net/url"

	"github.com/prometheus/common/model"

	"github.com/pooltop/pooltop/internal/attach/meters"
)

// A metricsReader reads the pools' metrics. It prefers one scrape of the prometheus endpoint, because
// the metrics endpoint takes a request for each meter of each pool.
type metricsReader struct {
	*Actuator
	// cannotScrape is true once the prometheus endpoint has proved to be unexposed.
	cannotScrape bool
}

func (m *metricsReader) read(ctx context.Context) (model.Vector, error) {
	if !m.cannotScrape {
		samples, err := meters.Scrape(ctx, m.client, m.base.JoinPath("prometheus"))
		if !isUnexposed(err) {
			return samples, err
		}
		m.cannotScrape = true
	}
	var index struct{ Names []string }
	if err := m.client.JSON(ctx, m.base.JoinPath("metrics"), &index); err != nil {
		return nil, err
	}
	var samples model.Vector
	for _, dotted := range index.Names {
		more, err := m.readMeter(ctx, dotted)
		if err != nil && !isUnexposed(err) { // a 404 is a pool that has just gone
			return nil, err
		}
		samples = append(samples, more...)
	}
	if samples == nil {
		return nil, meters.ErrNone
	}
	return samples, nil
}

// readMeter returns a sample for each pool that has the meter. It asks for each pool apart, because
// the answer to a request with no tag is the sum of all the pools.
func (m *metricsReader) readMeter(ctx context.Context, dotted string) (model.Vector, error) {
	meter, found := meters.FromMicrometer(dotted)
	if !found {
		return nil, nil
	}
	address := m.base.JoinPath("metrics", dotted)
	var sum meterReply
	if err := m.client.JSON(ctx, address, &sum); err != nil {
		return nil, err
	}
	names := sum.tagValues(meter.NameTag)
	if len(names) == 1 {
		return sum.samples(meter, names[0]), nil
	}
	var samples model.Vector
	for _, name := range names {
		address.RawQuery = url.Values{"tag": {meter.NameTag + ":" + name}}.Encode()
		var reply meterReply
		if err := m.client.JSON(ctx, address, &reply); err != nil {
			return nil, err
		}
		samples = append(samples, reply.samples(meter, name)...)
	}
	return samples, nil
}

// A meterReply is the metrics endpoint's answer about one meter.
type meterReply struct {
	// A Value is the string "NaN" once the object that it measured has been collected.
	Measurements  []struct{ Value any }
	AvailableTags []struct {
		Tag    string
		Values []string
	}
}

func (r *meterReply) tagValues(tag string) []string {
	for _, available := range r.AvailableTags {
		if available.Tag == tag {
			return available.Values
		}
	}
	return nil
}

// samples returns the first measurement, as a sample of the named pool or command, or nothing if that is no number.
func (r *meterReply) samples(meter meters.Meter, name string) model.Vector {
	if len(r.Measurements) == 0 {
		return nil
	}
	value, isNumber := r.Measurements[0].Value.(float64)
	if !isNumber {
		return nil
	}
	labels := model.Metric{
		model.MetricNameLabel:          model.LabelValue(meter.Metric),
		model.LabelName(meter.NameTag): model.LabelValue(name),
	}
	if pools := r.tagValues(meter.PoolTag); len(pools) == 1 {
		labels[model.LabelName(meter.PoolTag)] = model.LabelValue(pools[0])
	}
	return model.Vector{{Metric: labels, Value: model.SampleValue(value)}}
}
