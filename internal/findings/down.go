package findings

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
)

// downInstances finds the processes of a fleet that cannot be scraped. The instance in the worst trouble is the
// likeliest to stop answering.
func downInstances(s *watch.Snapshot, _ []watch.Finding) []watch.Finding {
	var found []watch.Finding
	for _, instance := range s.Down {
		pools := "nothing is known of its pools"
		if instance.LastSeen.Known {
			pools = fmt.Sprintf("its pools are shown as they were %s ago", roughly(s.At-instance.LastSeen.Value))
		}
		found = append(found, watch.Finding{
			ID:      InstanceDown,
			Subject: watch.Subject{Kind: watch.InstanceSubject, Name: instance.Name},
			Why:     fmt.Sprintf("%s does not answer Prometheus, so %s.", instance.Name, pools),
			Cause:   "It has ended, cannot be reached, or has no worker free to serve its metrics.",
			Fix:     "Take a thread dump of it before it is restarted.",
		})
	}
	return found
}
