package findings

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

// troubledLoaders finds the loaders that have failed, or whose put has used a quarter of its tries. A put that waits
// a little is only the queue holding a fast reader back.
func troubledLoaders(s *watch.Snapshot, _ []watch.Finding) []watch.Finding {
	var found []watch.Finding
	for _, l := range s.Loaders {
		subject := watch.Subject{Kind: watch.LoaderSubject, Name: l.Name}
		switch {
		case l.Status == watch.LoaderFailed:
			found = append(found, watch.Finding{
				ID:      LoaderFailed,
				Subject: subject,
				Why:     fmt.Sprintf("Loader %s failed: %s.", l.Name, l.Reason),
				Cause:   "That stopped every stage, after " + wording.Counted(l.Consumed, "item", "items") + ".",
				Fix:     "Mend it, and run it again.",
			})
		case l.Try > max(l.Tries/4, 1):
			why := fmt.Sprintf("The queue of %s is not draining: a put is on try %d of %d.", l.Name, l.Try, l.Tries)
			found = append(found, watch.Finding{
				ID:      LoaderBlocked,
				Subject: subject,
				Why:     why,
				Cause:   "Every consumer is busy.",
				Fix:     "Unless one is free by the last try, it fails.",
			})
		}
	}
	return found
}
