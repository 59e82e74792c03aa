package meters

import (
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

// libraryLabel returns the value of a label that a series' library set, or nothing for an empty label.
func libraryLabel(metric model.Metric, label string) string {
	return string(metric[libraryLabelName(metric, label)])
}

// ProcessLabels returns the labels of a series that say which process it is from: all but those
// with which its library names the pool or the command.
func ProcessLabels(metric model.Metric) model.LabelSet {
	labels := model.LabelSet(metric).Clone()
	delete(labels, model.MetricNameLabel)
	f, metricRole := lookUp(string(metric[model.MetricNameLabel]))
	if f == nil {
		return labels
	}
	delete(labels, libraryLabelName(metric, f.nameLabel))
	delete(labels, libraryLabelName(metric, f.kindLabel))
	delete(labels, libraryLabelName(metric, f.poolLabel))
	if f.types[metricRole] != "" {
		delete(labels, libraryLabelName(metric, typeLabel))
	}
	return labels
}
