package findings

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/pooltop/pooltop/engine/watch"
)

const (
	// nearlyAll is a share of the cores, or of some threads' time, that leaves nothing for more threads to gain.
	nearlyAll = 0.9
	// A cpu step is slowed once it takes this many times its own work, and crawls at the second figure.
	slowedFactor = 1.2
	crawlFactor  = 10
)

// cpuBound finds the pools and the loads whose callers are late for want of cores.
func cpuBound(s *watch.Snapshot, _ []watch.Finding) []watch.Finding {
	var found []watch.Finding
	for _, user := range s.CPU.Users {
		if p := s.Pool(user.Pool); p != nil && isLateForCores(s, p, user) && areCoresTheLimit(s, p) {
			found = append(found, describeCPUBound(s, poolSubject(p.Name), user))
		}
		if load := loadNamed(s, user.Load); load != nil && areCallersCPUBound(s, load, user) {
			found = append(found, describeCPUBound(s, watch.Subject{Kind: watch.LoadSubject, Name: user.Load}, user))
		}
	}
	return found
}

// A poolCheck returns nil if a pool is in order.
type poolCheck = func(*watch.Snapshot, *watch.Pool) *watch.Finding

// shortageChecks find that work waits for a pool's workers.
var shortageChecks = []poolCheck{saturated, maxUnreachable, queueWaitExceedsTimeout, growingQueue, longWait}

// isLateForCores reports whether a pool's callers are late in a way that more cores could mend. One task that takes
// too long on a core of its own is not.
func isLateForCores(s *watch.Snapshot, p *watch.Pool, user watch.CPUUser) bool {
	waitsForWorkers := spreadTo(s, p) != nil ||
		slices.ContainsFunc(shortageChecks, func(check poolCheck) bool { return check(s, p) != nil })
	haveLeft := p.Timeouts.Value > 0 || p.Orphaned.Value > 0
	if s.Ending == nil {
		haveLeft = p.Orphans.Value > 0
	}
	var tasks int64
	for _, times := range p.Times {
		tasks += times.Tasks
	}
	return waitsForWorkers || haveLeft && slowdownOf(user) >= slowedFactor || crawls(s, user, tasks)
}

// slowdownOf returns how many times its own work a cpu step has taken.
func slowdownOf(user watch.CPUUser) float64 {
	if user.Used == 0 {
		return 1
	}
	return user.Took / user.Used
}

// crawls reports whether some tasks are so slowed that they are late even for a caller with no time limit.
func crawls(s *watch.Snapshot, user watch.CPUUser, tasks int64) bool {
	isCurrent := s.Ending != nil || float64(s.CPU.Runnable) >= crawlFactor*s.CPU.Cores.Value
	return isCurrent && slowdownOf(user) >= crawlFactor && user.Took >= float64(tasks)*longestBurst.Seconds()
}

// areCoresTheLimit reports whether more workers in a pool could get no more done or, in a source that has ended, could
// not have.
func areCoresTheLimit(s *watch.Snapshot, p *watch.Pool) bool {
	i := slices.IndexFunc(s.CPU.Users, func(user watch.CPUUser) bool { return user.Pool == p.Name })
	if i < 0 {
		return false
	}
	user := s.CPU.Users[i]
	busy := secondsBusy(s, p)
	// A pool that hardly computes can gain from more workers, however busy others keep the cores.
	needsCores := 2*user.Used >= s.CPU.Used || 2*user.Took >= busy
	if s.Ending == nil {
		return needsCores && areCoresExhausted(s)
	}
	spell := max(p.Saturation.Latest-p.Saturation.WorstSince, longestBurst)
	return user.AtLimit >= nearlyAll*busy || needsCores && 2*s.CPU.Exhausted >= spell
}

// secondsBusy returns the time that a pool's workers have spent on tasks so far.
func secondsBusy(s *watch.Snapshot, p *watch.Pool) (busy float64) {
	for _, times := range p.Times {
		busy += times.Ran
	}
	for i := range p.Workers {
		if w := &p.Workers[i]; w.State != watch.Idle {
			busy += (s.At - w.Started).Seconds()
		}
	}
	return busy
}

func areCoresExhausted(s *watch.Snapshot) bool {
	return s.CPU.Cores.Known && s.CPU.RecentShare >= nearlyAll
}

// areCallersCPUBound reports whether a load's requests are late because they compute on their own threads.
func areCallersCPUBound(s *watch.Snapshot, load *watch.Load, user watch.CPUUser) bool {
	mostlyWaitForCores := 2*(user.Took-user.Used) >= secondsSpent(s, load)
	goWrong := 10*(load.Failed+load.Degraded) >= load.Requests
	if s.Ending == nil {
		goWrong = areCoresExhausted(s) && load.Recent.Failed+load.Recent.Degraded > 0
	}
	return mostlyWaitForCores && (goWrong || crawls(s, user, load.Requests))
}

// secondsSpent returns the time that a load's requests have taken so far.
func secondsSpent(s *watch.Snapshot, load *watch.Load) float64 {
	spent := load.Waited.Seconds()
	for _, arrived := range load.Pending {
		spent += (s.At - arrived).Seconds()
	}
	return spent
}

func describeCPUBound(s *watch.Snapshot, subject watch.Subject, user watch.CPUUser) watch.Finding {
	f := watch.Finding{
		ID:      CPUBound,
		Subject: subject,
		Why:     fmt.Sprintf("Callers of %s are late for want of cores: ", subject.Name),
		Cause:   "More workers would make it worse: they share the same cores.",
		Fix:     "Add cores, or compute less.",
	}
	if slowdown := slowdownOf(user); slowdown >= slowedFactor {
		f.Why += fmt.Sprintf("its work takes %.1f times as long as on a core of its own.", slowdown)
	} else {
		f.Why += "it has none to spare for the work that waits."
		f.Fix = "Compute less, or add cores with a worker for each."
	}
	f.Setting, f.Try = doubledCores(s)
	if s.CPU.Cores.Known && float64(user.PeakRunnable) > 2*math.Ceil(s.CPU.Cores.Value) {
		f.Fix = "Add cores, or let less run at once, and turn the rest away."
	}
	return f
}

// doubledCores returns the setting and the value to try, or nothing if more cores alone cannot help: the limit has been
// lifted since, or each thread has had a core to itself.
func doubledCores(s *watch.Snapshot) (setting watch.Path, try string) {
	isSlowed := func(user watch.CPUUser) bool { return slowdownOf(user) >= slowedFactor }
	if !s.CPU.Cores.Known || !slices.ContainsFunc(s.CPU.Users, isSlowed) {
		return "", ""
	}
	return "cores", strconv.FormatFloat(2*s.CPU.Cores.Value, 'f', -1, 64)
}

// withholdWorkers takes back the advice to add workers or slots, wherever a finding's trouble is the want of cores.
func withholdWorkers(s *watch.Snapshot, found []watch.Finding) {
	for i := range found {
		f := &found[i]
		addsWorkers := f.ID == Saturated || f.ID == Bottleneck || f.ID == MaxUnreachable
		switch {
		case !IsBoundByCores(s, f):
		case addsWorkers:
			f.Fix = "Add cores first: more workers would only share them."
			f.Setting, f.Try = doubledCores(s)
		case f.ID == QueueGrowing:
			f.Fix = "Bound it, and add cores."
		}
	}
}

// IsBoundByCores reports whether the cores limit a finding's pool or command, or a pool in the finding's chain.
func IsBoundByCores(s *watch.Snapshot, f *watch.Finding) bool {
	if len(s.CPU.Users) == 0 {
		return false
	}
	wereExhausted := areCoresExhausted(s) || s.Ending != nil && s.CPU.Exhausted > 0
	if c := commandNamed(s, f.Subject.Name); f.Subject.Kind == watch.CommandSubject && c != nil && c.Pool == "" {
		return wereExhausted && slices.ContainsFunc(s.CPU.Users, func(user watch.CPUUser) bool {
			return mostlyComputes(s, user) // a command with no pool works on its callers' threads
		})
	}
	return slices.ContainsFunc(poolsOf(s, append([]watch.Subject{f.Subject}, f.Chain...)), func(p *watch.Pool) bool {
		if p.Kind != watch.BorrowKind {
			return areCoresTheLimit(s, p)
		}
		return wereExhausted && p.Saturation.HeldBy.Detail == watch.Computing
	})
}

// mostlyComputes reports whether a user's threads have spent most of their busy time in cpu steps.
func mostlyComputes(s *watch.Snapshot, user watch.CPUUser) bool {
	if p := s.Pool(user.Pool); p != nil {
		return 2*user.Took >= secondsBusy(s, p)
	}
	load := loadNamed(s, user.Load)
	return load != nil && 2*user.Took >= secondsSpent(s, load)
}

func loadNamed(s *watch.Snapshot, name string) *watch.Load {
	if i := slices.IndexFunc(s.Loads, func(l watch.Load) bool { return l.Name == name }); i >= 0 {
		return &s.Loads[i]
	}
	return nil
}
