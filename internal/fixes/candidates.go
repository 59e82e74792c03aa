package fixes

import (
	"slices"
	"strconv"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/findings"
)

// Only the application's own settings are suggested. A load's rate and a backend's latency or capacity are the world
// that the application has to live in.

// A candidate is a change that may help.
type candidate struct {
	changes []watch.Change
	summary string
	// suggestedBy has the indexes of the findings that the candidate is for.
	suggestedBy []int
}

// changesAllOf reports whether c changes every setting that other does.
func (c *candidate) changesAllOf(other *candidate) bool {
	for _, theirs := range other.changes {
		if !slices.ContainsFunc(c.changes, func(ours watch.Change) bool { return ours.Path == theirs.Path }) {
			return false
		}
	}
	return true
}

// A suggester collects the candidates of one finding after another.
type suggester struct {
	snapshot *watch.Snapshot
	settings []watch.Setting
	values   map[watch.Path]watch.Setting
	finding  int
	// boundByCores is true if no more workers, slots or permits may be suggested for the finding.
	boundByCores bool
	candidates   []*candidate
}

func suggest(snapshot *watch.Snapshot, settings []watch.Setting, found []watch.Finding) []*candidate {
	s := &suggester{snapshot: snapshot, settings: settings, values: map[watch.Path]watch.Setting{}}
	for _, setting := range settings {
		s.values[setting.Path] = setting
	}
	for i := range found {
		s.finding = i
		s.boundByCores = findings.IsBoundByCores(snapshot, &found[i])
		s.suggestFor(&found[i])
	}
	return s.candidates
}

func (s *suggester) suggestFor(f *watch.Finding) {
	if _, _, key := f.Setting.Split(); key != "core" { // growPool also sees to max
		s.set(f.Setting, f.Try)
	}
	s.suggestForGuards(f)
	switch f.ID {
	case findings.CPUBound:
		s.shrinkToCores(s.snapshot.Pool(f.Subject.Name))
	case findings.Orphans:
		s.setDeadlines(s.snapshot.Pool(f.Subject.Name))
		s.endOrphanedReads(s.snapshot.Pool(f.Subject.Name))
		s.relieveChain(f)
		s.setInEveryStep("on_timeout", "interrupt")
	case findings.RootCause, findings.BreakerOpen, findings.QueueWaitExceedsTimeout:
		s.relieveChain(f)
		s.allowCommandsMore(f)
		s.setInEveryStep("retry", "1")
	case findings.Bottleneck, findings.Saturated, findings.QueueGrowing, findings.MaxUnreachable, findings.Deadlock,
		findings.LongWait:
		s.relieveChain(f)
	case findings.RetryStorm, findings.BackendOverloaded:
		s.setInEveryStep("retry", "1")
		s.scale(watch.BackendSection.Entry(f.Subject.Name).Key("read_timeout"), 2, 4)
	case findings.LoaderBlocked, findings.LoaderFailed:
		s.scale(watch.LoaderSection.Entry(f.Subject.Name).Key("consumers"), 2)
		s.scale(watch.LoaderSection.Entry(f.Subject.Name).Key("tries"), 4)
	case findings.Leak:
		s.setInEveryStep("leak", "false")
	case findings.RequestsFailing, findings.RequestsDegraded:
		for _, key := range []string{"read_timeout", "timeout", "wait", "permits", "connect_timeout", "deadline"} {
			for _, path := range s.pathsWithKey(key) {
				s.scale(path, 2, 4)
			}
		}
	default:
	}
}

// linksOf returns a finding's chain from the cause outwards or, if there is no chain, its subject.
func linksOf(f *watch.Finding) []watch.Subject {
	if len(f.Chain) == 0 {
		return []watch.Subject{f.Subject}
	}
	links := slices.Clone(f.Chain)
	slices.Reverse(links)
	return links
}

// relieveChain suggests more room in each pool of a chain and in all at once, and shorter waits for its cause.
func (s *suggester) relieveChain(f *watch.Finding) {
	var growAll []watch.Change
	for _, link := range linksOf(f) {
		switch link.Kind {
		case watch.BackendSubject:
			s.shortenReads(link.Name, f)
		case watch.PoolSubject, watch.WorkerSubject, watch.SlotSubject:
			if p := s.snapshot.Pool(link.Name); p != nil {
				s.relievePool(p)
				growAll = append(growAll, s.growPool(p, 2)...)
			}
		default:
		}
	}
	s.add(growAll...)
}

func (s *suggester) relievePool(p *watch.Pool) {
	s.add(s.growPool(p, 2)...)
	s.add(s.growPool(p, 4)...)
	maxWait := watch.PoolSection.Entry(p.Name).Key("max_wait")
	s.lower(maxWait, 100*time.Millisecond)
	if p.Kind == watch.BorrowKind && p.Rejected.Value > 0 {
		s.scale(maxWait, 4)
		s.scale(watch.PoolSection.Entry(p.Name).Key("max_waiters"), 4)
	}
}

// growPool returns the changes that multiply the workers that a pool can reach.
func (s *suggester) growPool(p *watch.Pool, factor int) []watch.Change {
	if s.boundByCores || p.Ceiling.Value > limits.Threads.Max/factor {
		return nil
	}
	size := factor * max(p.Ceiling.Value, 1)
	to := func(path watch.Path) watch.Change { return watch.Change{Path: path, Value: strconv.Itoa(size)} }
	core := watch.PoolSection.Entry(p.Name).Key("core")
	most := watch.PoolSection.Entry(p.Name).Key("max")
	_, hasCore := s.values[core]
	switch {
	case watch.IsTimerPool(p.Name):
		return []watch.Change{to("timers")}
	case p.Kind == watch.BulkheadKind: // whose long queue keeps it at core, and whose max does not follow core
		return []watch.Change{to(core), to(most)}
	case !hasCore || p.Kind == watch.TomcatKind || p.Core.Value < p.Ceiling.Value:
		return []watch.Change{to(most)}
	case size <= p.Max.Value || s.values[most].Default:
		return []watch.Change{to(core)}
	default:
		return []watch.Change{to(core), to(most)}
	}
}

// shortenReads suggests read timeouts that end a read before its caller leaves, or once the read is far too slow.
func (s *suggester) shortenReads(backend string, f *watch.Finding) {
	path := watch.BackendSection.Entry(backend).Key("read_timeout")
	for _, c := range s.commandsOn(f) {
		s.lower(path, c.Timeout.Value-c.Timeout.Value/10)
	}
	for _, b := range s.snapshot.Backends {
		if b.Name == backend && b.Slowdown != nil {
			s.lower(path, max(4*min(b.Usual, time.Hour), 100*time.Millisecond))
		}
	}
}

// endOrphanedReads suggests a read timeout for the orphans of a pool, as long as their callers have waited.
func (s *suggester) endOrphanedReads(p *watch.Pool) {
	if read := p.LastOrphan; read.State == watch.Reading {
		s.lower(watch.BackendSection.Entry(read.Detail).Key("read_timeout"), p.Patience-p.Patience/10)
	}
	for _, b := range s.snapshot.Backends {
		if p.LastOrphan.Detail == watch.ConnectingTo(b.Name) {
			s.lower(watch.BackendSection.Entry(b.Name).Key("connect_timeout"), p.Patience-p.Patience/10)
		}
	}
}

// setDeadlines suggests, for each deadline step, that the work end when the callers of a pool's orphans have left.
func (s *suggester) setDeadlines(p *watch.Pool) {
	for _, path := range s.pathsWithKey("deadline") {
		s.lower(path, p.Patience)
	}
}

func (s *suggester) allowCommandsMore(f *watch.Finding) {
	for _, c := range s.commandsOn(f) {
		s.scale(watch.CommandSection.Entry(c.Name).Key("timeout"), 2, 4)
		s.addPermits(&c, 2)
	}
}

func (s *suggester) addPermits(c *watch.Command, factors ...int) {
	if !s.boundByCores {
		s.scale(watch.CommandSection.Entry(c.Name).Key("permits"), factors...)
	}
}

// commandsOn returns the commands that are in a finding's chain, or that run on one of its pools.
func (s *suggester) commandsOn(f *watch.Finding) []watch.Command {
	links := linksOf(f)
	return slices.DeleteFunc(slices.Clone(s.snapshot.Commands), func(c watch.Command) bool {
		return !slices.Contains(links, watch.Subject{Kind: watch.CommandSubject, Name: c.Name}) &&
			!slices.Contains(links, watch.Subject{Kind: watch.PoolSubject, Name: c.Pool})
	})
}

func (s *suggester) setInEveryStep(key, value string) {
	for _, path := range s.pathsWithKey(key) {
		if section, _, _ := path.Split(); section == watch.StepSection {
			s.set(path, value)
		}
	}
}

func (s *suggester) pathsWithKey(wanted string) []watch.Path {
	var paths []watch.Path
	for _, setting := range s.settings {
		if _, _, key := setting.Path.Split(); key == wanted {
			paths = append(paths, setting.Path)
		}
	}
	return paths
}

// scale suggests multiples of a count or a time. It passes over a value such as forever.
func (s *suggester) scale(path watch.Path, factors ...int) {
	value := s.values[path].Value
	for _, factor := range factors {
		if count, err := strconv.Atoi(value); err == nil && count <= limits.Threads.Max {
			s.set(path, strconv.Itoa(factor*count))
		} else if d, err := time.ParseDuration(value); err == nil && d <= time.Hour {
			s.set(path, (time.Duration(factor) * d).String())
		}
	}
}

// lower suggests a time limit, unless the setting is as low already.
func (s *suggester) lower(path watch.Path, limit time.Duration) {
	limit = limit.Truncate(time.Millisecond)
	current, err := time.ParseDuration(s.values[path].Value)
	isForever := err != nil
	if limit > 0 && (isForever || limit < current) {
		s.set(path, limit.String())
	}
}

func (s *suggester) set(path watch.Path, value string) { s.add(watch.Change{Path: path, Value: value}) }

// add makes a candidate of some changes, if each is of a setting that exists, and gives that setting another value.
func (s *suggester) add(changes ...watch.Change) {
	isIdle := func(c watch.Change) bool {
		setting, exists := s.values[c.Path]
		return !exists || c.Value == "" || c.Value == setting.Value
	}
	if len(changes) == 0 || slices.ContainsFunc(changes, isIdle) {
		return
	}
	same := slices.IndexFunc(s.candidates, func(c *candidate) bool { return slices.Equal(c.changes, changes) })
	switch {
	case same >= 0:
		s.candidates[same].suggestedBy = append(s.candidates[same].suggestedBy, s.finding)
	case len(s.candidates) < limits.Candidates.Max:
		summary := Summary(s.settings, changes)
		s.candidates = append(s.candidates, &candidate{changes, summary, []int{s.finding}})
	}
}
