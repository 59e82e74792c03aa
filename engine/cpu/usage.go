package cpu

import (
	"time"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
)

// usage adds up how the cores have been used, and by whom.
type usage struct {
	meters
	users  []*user
	byName map[userName]*user
}

// meters move only under a limit. The sums are in seconds.
type meters struct {
	offered, used float64
	// A thread that never stopped computing would have had eachUsed of a core in eachTook, with no core to spare for
	// eachAtLimit of that time. A user's figures follow from the differences, so passing time visits no user.
	eachUsed, eachTook, eachAtLimit float64
	seconds                         seconds
}

type userName struct{ pool, load string }

// A user is a watch.CPUUser whose figures are those of the time when the meters stood at read.
type user struct {
	watch.CPUUser
	runnable int
	read     meters
}

// pass lets time go by, in which that many threads compute.
func (m *meters) pass(elapsed time.Duration, cores float64, threads int) {
	if cores == Unbounded {
		return
	}
	m.seconds.pass(elapsed, min(1, float64(threads)/cores))
	seconds := elapsed.Seconds()
	// The conversions keep arm64 from fusing, so that a report is the same on every machine.
	m.offered += float64(seconds * cores)
	m.used += float64(seconds * min(cores, float64(threads)))
	m.eachUsed += float64(seconds * speed(cores, threads))
	m.eachTook += seconds
	if float64(threads) >= cores {
		m.eachAtLimit += seconds
	}
}

// begin counts a task's thread as runnable, until end is called with the result.
func (u *usage) begin(task *core.TaskContext) *user {
	name := userName{pool: task.Thread().Owner()}
	if name.pool == "" {
		name.load = task.Origin().Load
	}
	who := u.byName[name]
	if who == nil {
		who = u.addUser(name)
	}
	who.catchUp(u.meters)
	who.runnable++
	who.PeakRunnable = max(who.PeakRunnable, who.runnable)
	return who
}

func (u *usage) addUser(name userName) *user {
	if u.byName == nil {
		u.byName = map[userName]*user{}
	}
	who := &user{CPUUser: watch.CPUUser{Pool: name.pool, Load: name.load}}
	u.byName[name] = who
	u.users = append(u.users, who)
	return who
}

func (u *usage) end(who *user) {
	who.catchUp(u.meters)
	who.runnable--
}

// catchUp brings the user's figures up to the meters.
func (u *user) catchUp(now meters) {
	threads := float64(u.runnable)
	u.Used += float64(threads * (now.eachUsed - u.read.eachUsed))
	u.Took += float64(threads * (now.eachTook - u.read.eachTook))
	u.AtLimit += float64(threads * (now.eachAtLimit - u.read.eachAtLimit))
	u.read = now
}

// describe returns the figures as they stand once elapsed has passed. It changes nothing, or watching a run would
// change how its sums are rounded.
func (u *usage) describe(elapsed time.Duration, cores float64, threads int) watch.CPU {
	now := u.meters
	now.pass(elapsed, cores, threads)
	view := watch.CPU{Runnable: threads, Offered: now.offered, Used: now.used}
	view.RecentShare = now.seconds.lastShare
	view.Exhausted = time.Duration(now.seconds.exhausted) * time.Second
	if cores < Unbounded {
		view.Cores = watch.Known(cores)
	}
	for _, who := range u.users {
		current := *who
		current.catchUp(now)
		view.Users = append(view.Users, current.CPUUser)
	}
	return view
}
