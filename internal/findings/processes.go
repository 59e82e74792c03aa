package findings

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
)

// hoggedPools finds the process pools in which one user runs most of the processes while another user runs none or, in
// a source that has ended, ever did. A user who is held to a limit that leaves others room is no hog.
func hoggedPools(s *watch.Snapshot, _ []watch.Finding) []watch.Finding {
	var found []watch.Finding
	for _, p := range s.ProcessPools {
		hog := currentHog(p)
		format := "%s runs %d of the %d processes of %s, while %s waits."
		if hog == nil && s.Ending != nil {
			hog = p.WorstHog
			format = "%s ran %d of the %d processes of %s, while %s waited."
		}
		if hog == nil || hog.Running <= p.PerUser && p.PerUser < hog.Of {
			continue
		}
		found = append(found, watch.Finding{
			ID:      PoolHogged,
			Subject: poolSubject(p.Name),
			Why:     fmt.Sprintf(format, hog.User, hog.Running, hog.Of, p.Name, hog.Waiter),
			Cause:   "First come, first served.",
			Fix:     "Limit each user.",
			Setting: watch.PoolSection.Entry(p.Name).Key("per_user"),
			Try:     strconv.Itoa(hog.Running - 1),
		})
	}
	return found
}

// currentHog returns nil if no user is hogging the pool.
func currentHog(p watch.ProcessPool) *watch.Hog {
	var busiest watch.Usage
	running := 0
	for _, u := range p.Users {
		running += u.Running
		if u.Running > busiest.Running {
			busiest = u
		}
	}
	waiter := slices.IndexFunc(p.Users, func(u watch.Usage) bool { return u.Running == 0 })
	if busiest.Running < 2 || 2*busiest.Running <= running || waiter < 0 {
		return nil
	}
	return &watch.Hog{User: busiest.User, Running: busiest.Running, Of: running, Waiter: p.Users[waiter].User}
}

// failedProcess reports the last process to end if that process failed, since nothing tells the user who started it.
func failedProcess(s *watch.Snapshot, _ []watch.Finding) []watch.Finding {
	i := slices.IndexFunc(s.Processes, func(p watch.Process) bool { return p.Status.Final() })
	if i < 0 || s.Processes[i].Status != watch.ProcessFailed {
		return nil
	}
	p := s.Processes[i]
	return []watch.Finding{{
		ID:      ProcessFailed,
		Subject: watch.Subject{Kind: watch.ProcessSubject, Name: p.Name},
		Why:     fmt.Sprintf("Process #%d, %s of %s, failed: %s.", p.Call, p.Name, p.User, p.Reason),
		Cause:   "Nothing runs it again.",
		Fix:     "Mend that, and start it anew.",
	}}
}
