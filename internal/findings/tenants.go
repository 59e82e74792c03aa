package findings

import (
	"fmt"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/wording"
)

func staleTenant(_ *watch.Snapshot, p *watch.Pool) *watch.Finding {
	if p.WrongTenant.Value == 0 {
		return nil
	}
	tasks := wording.Counted(p.WrongTenant.Value, "task", "tasks")
	return &watch.Finding{
		ID:      TenantStale,
		Why:     fmt.Sprintf("%s on %s ran as the wrong tenant.", tasks, p.Name),
		Cause:   "A worker keeps the one it started with.",
		Fix:     "Give each task its caller's.",
		Setting: poolSetting(p, "context"),
		Try:     "caller",
	}
}

func lostTenant(_ *watch.Snapshot, p *watch.Pool) *watch.Finding {
	if p.NoTenant.Value == 0 {
		return nil
	}
	tasks := wording.Counted(p.NoTenant.Value, "task", "tasks")
	return &watch.Finding{
		ID:      TenantLost,
		Why:     fmt.Sprintf("%s on %s failed with no tenant active.", tasks, p.Name),
		Cause:   "None reached the worker.",
		Fix:     "Call with a tenant, and carry it along.",
		Setting: poolSetting(p, "context"),
		Try:     "caller",
	}
}
