package meters

import (
	"github.com/prometheus/common/model"
)

// ownName returns the name under which a series has a label that its library gave it. Prometheus
// renames that label to exported_NAME when the target has a label of the same name.
func ownName(metric model.Metric, label string) model.LabelName {
	if exported := model.LabelName(model.ExportedLabelPrefix + label); metric[exported] != "" {
		return exported
	}
	return model.LabelName(label)
}

// ownLabel returns the value of a label that a series' library gave it. It is empty if label is.
func ownLabel(metric model.Metric, label string) string {
	return string(metric[ownName(metric, label)])
}

// ProcessLabels returns the labels of a series that say which process it is from: all but those
// with which its library names the pool or the command.
func ProcessLabels(metric model.Metric) model.LabelSet {
	labels := model.LabelSet(metric).Clone()
	delete(labels, model.MetricNameLabel)
	f, plays := lookUp(string(metric[model.MetricNameLabel]))
	if f == nil {
		return labels
	}
	delete(labels, ownName(metric, f.label))
	delete(labels, ownName(metric, f.detail))
	if f.typeOf(plays) != "" {
		delete(labels, ownName(metric, typeLabel))
	}
	return labels
}
