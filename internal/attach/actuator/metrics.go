package actuator

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"

	"github.com/prometheus/common/model"

	"github.com/pooltop/pooltop/internal/attach/meters"
	"github.com/pooltop/pooltop/internal/attach/web"
)

// A metricsReader reads the pools' metrics. It prefers one scrape of the prometheus endpoint, because
// the metrics endpoint takes a request for each meter of each pool.
type metricsReader struct {
	client *web.Client
	endpoints
}

func (m *metricsReader) read(ctx context.Context) (model.Vector, error) {
	if m.prometheus != nil {
		samples, err := meters.Scrape(ctx, m.client, m.prometheus)
		if !isUnexposed(err) {
			return samples, err
		}
		if !errors.Is(err, meters.ErrNone) { // a page that has no pool may yet get one
			m.prometheus = nil
		}
	}
	if m.metrics == nil {
		return nil, errUnlisted
	}
	var list struct{ Names []string }
	if err := m.client.JSON(ctx, m.metrics, &list); err != nil {
		return nil, err
	}
	var samples model.Vector
	for _, dotted := range list.Names {
		meter, found := meters.FromMicrometer(dotted)
		if !found {
			continue
		}
		more, err := meterReader{meter, m.client, m.metrics.JoinPath(dotted)}.read(ctx)
		if err != nil && !isUnexposed(err) { // a 404 is a pool that has just gone
			return nil, err
		}
		samples = append(samples, more...)
	}
	if samples == nil {
		return nil, meters.ErrNone
	}
	if slices.Contains(list.Names, meters.MicrometerCores) {
		// The pools are worth showing without the cores.
		cores, _ := meterReader{meters.CoresMeter, m.client, m.metrics.JoinPath(meters.MicrometerCores)}.read(ctx)
		samples = append(samples, cores...)
	}
	return samples, nil
}

// A meterReader reads one meter from the metrics endpoint. That endpoint answers with the sum of all
// the series that have the tags asked for, so each series takes a request of its own.
type meterReader struct {
	meters.Meter
	client  *web.Client
	address *url.URL
}

// tags has the value of each of some tags, by Micrometer's name for the tag.
type tags map[string]string

func (t tags) with(tag, value string) tags {
	extended := tags{tag: value}
	maps.Copy(extended, t)
	return extended
}

func (m meterReader) read(ctx context.Context) (model.Vector, error) {
	total, err := m.sum(ctx, nil)
	if err != nil {
		return nil, err
	}
	if len(m.Types) == 0 {
		return m.readEachName(ctx, total)
	}
	var samples model.Vector
	typeTag, types := total.tag(m.TypeLabels...)
	for _, each := range types {
		if !slices.Contains(m.Types, each) {
			continue
		}
		ofType, err := m.sum(ctx, tags{typeTag: each})
		if err != nil {
			return nil, err
		}
		more, err := m.readEachName(ctx, ofType)
		if err != nil {
			return nil, err
		}
		samples = append(samples, more...)
	}
	return samples, nil
}

// readEachName divides a sum into a sample for each pool or command.
func (m meterReader) readEachName(ctx context.Context, total meterReply) (model.Vector, error) {
	nameTag, names := total.tag(m.NameLabels...)
	if len(names) == 0 {
		return m.samples(total, total.asked), nil
	}
	// No series of a divided meter is negative, and most states have no breaker in them.
	allZero := len(m.Types) > 0 && total.value() == any(0.0)
	var samples model.Vector
	for _, name := range names {
		series := total.asked.with(nameTag, name)
		reply := total
		if len(names) > 1 && !allZero {
			var err error
			reply, err = m.sum(ctx, series)
			if err != nil {
				return nil, err
			}
		}
		samples = append(samples, m.samples(reply, series)...)
	}
	return samples, nil
}

// sum asks for the sum of the series that have some tags.
func (m meterReader) sum(ctx context.Context, asked tags) (meterReply, error) {
	query := url.Values{}
	for _, tag := range slices.Sorted(maps.Keys(asked)) {
		query.Add("tag", tag+":"+asked[tag])
	}
	address := *m.address
	if len(asked) > 0 {
		address.RawQuery = query.Encode()
	}
	reply := meterReply{asked: asked}
	err := m.client.JSON(ctx, &address, &reply)
	return reply, err
}

// samples returns a reply's value as a sample of a series, or nothing if the value is no number.
func (m meterReader) samples(reply meterReply, series tags) model.Vector {
	value, isNumber := reply.value().(float64)
	if !isNumber {
		return nil
	}
	if poolTag, pools := reply.tag(m.PoolLabel); len(pools) == 1 {
		series = series.with(poolTag, pools[0])
	}
	labels := model.Metric{model.MetricNameLabel: model.LabelValue(m.Metric)}
	for tag, text := range series {
		labels[model.LabelName(meters.PrometheusName(tag))] = model.LabelValue(text)
	}
	return model.Vector{{Metric: labels, Value: model.SampleValue(value)}}
}

// A meterReply is the metrics endpoint's answer about one meter.
type meterReply struct {
	Measurements []struct{ Value any }
	// AvailableTags has the tags of the series in the sum, other than those that were asked for.
	AvailableTags []struct {
		Tag    string
		Values []string
	}
	asked tags
}

// value returns the first measurement, or nil. It is the string "NaN" once the measured object has been collected.
func (r meterReply) value() any {
	if len(r.Measurements) == 0 {
		return nil
	}
	return r.Measurements[0].Value
}

// tag returns the available tag that has one of some spellings in Prometheus, and the tag's values.
func (r meterReply) tag(spellings ...string) (name string, values []string) {
	for _, available := range r.AvailableTags {
		if slices.Contains(spellings, meters.PrometheusName(available.Tag)) {
			return available.Tag, available.Values
		}
	}
	return "", nil
}
