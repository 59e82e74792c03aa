package fleet

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/model"

	"github.com/pooltop/pooltop/internal/attach/meters"
)

// An instance is one process of the fleet. All its labels identify it, since job and instance
// alone repeat from cluster to cluster.
type instance struct {
	labels  model.LabelSet
	samples model.Vector
	// seen is the time of the samples, if there are any.
	seen time.Time
	down bool
}

// instances has instances by the fingerprint of their labels.
type instances map[model.Fingerprint]instance

// instancesOf sorts the samples of one instant by the process that they are from.
func instancesOf(samples model.Vector, at time.Time) instances {
	found := instances{}
	for _, sample := range samples {
		labels := meters.ProcessLabels(sample.Metric)
		id := labels.Fingerprint()
		found[id] = instance{labels: labels, samples: append(found[id].samples, sample), seen: at}
	}
	return found
}

// keepDown adds, from earlier, the instances of a target that is down. It reports whether there
// were any. An instance has all of its target's labels, and perhaps some of the process's own.
func (all instances) keepDown(target model.LabelSet, earlier instances) (kept bool) {
	for id, each := range earlier {
		if hasAll(each.labels, target) {
			if _, present := all[id]; !present {
				each.down = true
				all[id] = each
				kept = true
			}
		}
	}
	return kept
}

func hasAll(labels, wanted model.LabelSet) bool {
	for name, value := range wanted {
		if labels[name] != value {
			return false
		}
	}
	return true
}

// names names each instance by its instance label. Where several instances share that label, the
// values of the labels that tell them apart come first.
func (all instances) names() map[model.Fingerprint]string {
	byAddress := map[model.LabelValue][]model.LabelSet{}
	for _, each := range all {
		address := each.labels[model.InstanceLabel]
		byAddress[address] = append(byAddress[address], each.labels)
	}
	names := map[model.Fingerprint]string{}
	for _, sets := range byAddress {
		distinguishing := append(distinguishingLabels(sets), model.InstanceLabel)
		for _, labels := range sets {
			var parts []string
			for _, name := range distinguishing {
				if labels[name] != "" {
					parts = append(parts, string(labels[name]))
				}
			}
			names[labels.Fingerprint()] = strings.Join(parts, "/")
		}
	}
	return names
}

// distinguishingLabels returns enough labels to tell different sets apart. It tries job first.
func distinguishingLabels(sets []model.LabelSet) (distinguishing []model.LabelName) {
	if len(sets) == 1 {
		return nil
	}
	all := model.LabelSet{}
	for _, labels := range sets {
		maps.Copy(all, labels)
	}
	distinct := 1
	for _, name := range slices.Insert(slices.Sorted(maps.Keys(all)), 0, model.JobLabel) {
		if count := countDistinct(sets, append(distinguishing, name)); count > distinct {
			distinguishing = append(distinguishing, name)
			distinct = count
		}
	}
	return distinguishing
}

func countDistinct(sets []model.LabelSet, by []model.LabelName) int {
	by = slices.Clone(by) // because SignatureForLabels sorts it
	signatures := map[uint64]bool{}
	for _, labels := range sets {
		signatures[model.SignatureForLabels(model.Metric(labels), by...)] = true
	}
	return len(signatures)
}
