package findings

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
)

func staleTenant(_ *watch.Snapshot, p *watch.Pool) watch.Finding {
	if p.WrongTenant.Value == 0 {
		return watch.Finding{}
	}
	return watch.Finding{
		ID:    TenantStale,
		Why:   fmt.Sprintf("%s on %s ran as the wrong tenant.", agree(p.WrongTenant.Value, "task", "tasks"), p.Name),
		Cause: "A worker keeps the one it started with.", Fix: "Give each task its caller's.", Setting: settingOf(p, "context"), Try: "caller",
	}
}

func lostTenant(_ *watch.Snapshot, p *watch.Pool) watch.Finding {
	if p.NoTenant.Value == 0 {
		return watch.Finding{}
	}
	return watch.Finding{
		ID:    TenantLost,
		Why:   fmt.Sprintf("%s on %s failed with no tenant active.", agree(p.NoTenant.Value, "task", "tasks"), p.Name),
		Cause: "None reached the worker.", Fix: "Call with a tenant, and carry it along.", Setting: settingOf(p, "context"), Try: "caller",
	}
}

func loaders(s *watch.Snapshot, _ []watch.Finding) (found []watch.Finding) {
	for _, l := range s.Loaders {
		switch {
		case l.Status == watch.LoaderFailed:
			found = append(found, watch.Finding{
				ID:      LoaderFailed,
				Subject: watch.Subject{Kind: watch.LoaderSubject, Name: l.Name},
				Why:     fmt.Sprintf("Loader %s failed: %s.", l.Name, l.Reason),
				Cause:   fmt.Sprintf("That stopped every stage, after %d items.", l.Consumed), Fix: "Mend it, and run it again.",
			})
		// A put that waits a little is only the queue holding a fast reader back.
		case l.Try > max(l.Tries/4, 1):
			found = append(found, watch.Finding{
				ID:      LoaderBlocked,
				Subject: watch.Subject{Kind: watch.LoaderSubject, Name: l.Name},
				Why:     fmt.Sprintf("The queue of %s is not draining: a put is on try %d of %d.", l.Name, l.Try, l.Tries),
				Cause:   "Every consumer is busy.", Fix: "Unless one is free by the last try, it fails.", Setting: watch.LoaderSection.Entry(l.Name).Key("consumers"),
			})
		}
	}
	return found
}

func hoggedPools(s *watch.Snapshot, _ []watch.Finding) (found []watch.Finding) {
	for _, p := range s.ProcessPools {
		var most watch.Usage
		running := 0
		for _, u := range p.Users {
			if running += u.Running; u.Running > most.Running {
				most = u
			}
		}
		waiting := slices.IndexFunc(p.Users, func(u watch.Usage) bool { return u.Running == 0 })
		if most.Running > 1 && 2*most.Running > running && waiting >= 0 {
			found = append(found, watch.Finding{
				ID:      PoolHogged,
				Subject: watch.Subject{Kind: watch.PoolSubject, Name: p.Name},
				Why:     fmt.Sprintf("%s runs %d of the %d processes of %s, while %s waits.", most.User, most.Running, running, p.Name, p.Users[waiting].User),
				Cause:   "First come, first served.", Fix: "Limit each user.", Setting: watch.PoolSection.Entry(p.Name).Key("per_user"), Try: strconv.Itoa(most.Running - 1),
			})
		}
	}
	return found
}

// failedProcess tells of the last process to end, whose starter has heard nothing.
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
		Cause:   "Nothing runs it again.", Fix: "Mend that, and start it anew.",
	}}
}
