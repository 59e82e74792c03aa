package meters

import (
	"maps"
	"slices"
	"strings"

	"github.com/prometheus/common/model"
)

// libraryLabelName returns the name under which a series has a label that its library set.
// Prometheus renames that label to exported_NAME when the target has a label of the same name.
func libraryLabelName(metric model.Metric, label string) model.LabelName {
	if exported := model.LabelName(model.ExportedLabelPrefix + label); metric[exported] != "" {
		return exported
	}
	return model.LabelName(label)
}

// libraryLabel returns the value of a label that a series' library set, under the first of the label's
// spellings that the series has. It returns nothing if the series has none.
func libraryLabel(metric model.Metric, spellings ...string) string {
	for _, label := range spellings {
		if value := metric[libraryLabelName(metric, label)]; value != "" {
			return string(value)
		}
	}
	return ""
}

// scopeLabelPrefix begins the labels with which OpenTelemetry names the library that made a series.
const scopeLabelPrefix = "otel_scope_"

// ProcessLabels returns the labels of a series that say which process it is from: all but those
// with which its library names itself, the pool or the command.
func ProcessLabels(metric model.Metric) model.LabelSet {
	labels := model.LabelSet(metric).Clone()
	delete(labels, model.MetricNameLabel)
	maps.DeleteFunc(labels, func(name model.LabelName, _ model.LabelValue) bool {
		return strings.HasPrefix(string(name), scopeLabelPrefix)
	})
	f, shortName := lookUp(string(metric[model.MetricNameLabel]))
	if f == nil {
		return labels
	}
	own := slices.Concat(f.nameLabels, []string{f.kindLabel, f.poolLabel})
	if f.divided[shortName] != nil {
		own = append(own, f.typeLabels...)
	}
	for _, label := range own {
		delete(labels, libraryLabelName(metric, label))
	}
	return labels
}
