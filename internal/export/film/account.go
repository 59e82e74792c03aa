package film

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
	"github.com/pooltop/pooltop/internal/tui"
	"github.com/pooltop/pooltop/internal/tui/canvas"
	"github.com/pooltop/pooltop/internal/tui/incident"
	"github.com/pooltop/pooltop/internal/tui/text"
)

// An Account is what a source showed, in words. Any of its text may come from a file or from another process.
type Account struct {
	Name, About, Story string
	// Origin says in a sentence what kind of source it is, and how long it lasts.
	Origin string
	// Verdicts has one verdict, or one for each run of a lineup.
	Verdicts []Verdict
	// Moments are what happened, in order. MomentsOmitted is true if there were too many to list.
	Moments        []Moment
	MomentsOmitted bool
	// Incidents says when there was trouble.
	Incidents *incident.Log
	// Findings come worst first. They are of the whole run if it has ended, and otherwise of the worst moment.
	Findings []watch.Finding
	// Caveats say what the source could not show.
	Caveats []string
	// Stack is that of a thread of the worst finding, if the source has stacks. StackOf names the thread.
	Stack   []watch.Frame
	StackOf string
	// Lanes is a small timeline of the threads at WorstAt.
	Lanes   canvas.Frame
	WorstAt time.Duration
	// Summary has the lines of the tables of a run that has ended.
	Summary  []string
	Settings []watch.Change
	// Command shows the source again. If Edited is not empty, Command needs that text in the file that it names.
	Command, Edited string
}

// url matches a URL in YAML.
var url = regexp.MustCompile(`\w+://\S*[^\s'",}]`)

// A Verdict says in a few sentences what happened.
type Verdict struct {
	// Of names the run, if the source has several.
	Of   string
	Text string
}

func newAccount(source Source, members []tui.Member, first, last *watch.Snapshot, past *chronicle) Account {
	a := Account{
		Name:           source.Name,
		About:          source.About,
		Story:          source.Story,
		Origin:         originOf(first, last),
		Moments:        past.inOrder(last.At),
		MomentsOmitted: past.omitted,
		Incidents:      &past.incidents,
		Settings:       settingsOf(source.Settings, last),
		Command:        source.Command,
		Edited:         url.ReplaceAllStringFunc(source.Edited, setting.Redact),
	}
	if last.At == first.At { // one sample has no course of events, and its findings are listed anyway
		a.Moments = slices.DeleteFunc(a.Moments, func(m Moment) bool { return m.Kind == Trouble })
	}
	if sumsUp(last) {
		if last.Ending.By != watch.EndedDone {
			a.Origin += " " + last.Ending.Verdict
		}
		a.Verdicts = verdictsOf(last, members)
		a.Findings = last.Findings
		a.Summary = last.Ending.Summary
	}
	for _, doubt := range last.Doubts {
		a.Caveats = append(a.Caveats, doubt.Seen+" "+doubt.Unknown)
	}
	for notice := range strings.Lines(last.Notice) {
		a.Caveats = append(a.Caveats, strings.TrimSpace(notice))
	}
	return a
}

// verdictsOf returns the lesson of a run that has ended, or the lessons of its members.
func verdictsOf(last *watch.Snapshot, members []tui.Member) (verdicts []Verdict) {
	if members == nil {
		return []Verdict{{Text: last.Ending.Lesson}}
	}
	for _, member := range members {
		own := member.Snapshot()
		verdicts = append(verdicts, Verdict{Of: own.Name, Text: own.Ending.Lesson})
	}
	return verdicts
}

// noteWorst completes the account. For a source that has not summed itself up, the worst moment speaks.
func (a *Account) noteWorst(s *watch.Snapshot, lanes canvas.Frame) {
	a.Lanes, a.WorstAt = lanes, s.At
	if a.Verdicts != nil {
		return
	}
	a.Findings = s.Findings
	var verdict string
	switch {
	case len(s.Findings) > 0:
		verdict = s.Findings[0].Why + " " + s.Findings[0].Cause
		a.StackOf, a.Stack = stackOf(s.Findings[0], s)
	case s.Has().Calls && !s.Stale:
		verdict = "Nothing was found to be wrong."
	default:
		verdict = "There is no finding. Samples show only part of what a process does, so that is no all-clear."
	}
	a.Verdicts = []Verdict{{Text: verdict}}
}

// stackOf returns the first of a finding's threads, and its stack, if the snapshot has them.
func stackOf(f watch.Finding, s *watch.Snapshot) (thread string, frames []watch.Frame) {
	if len(f.Members) == 0 {
		return "", nil
	}
	for _, t := range s.Threads() {
		if stack := s.StackOf(t); t.Name == f.Members[0] && stack != nil {
			return t.Name, stack.Frames
		}
	}
	return "", nil
}

func originOf(first, last *watch.Snapshot) string {
	length := watch.Brief(last.At - first.At)
	if first.At > time.Second {
		length += ", from " + text.Stamp(first.At) + " on"
	}
	switch last.Clock {
	case watch.VirtualClock, watch.RealClock:
		return fmt.Sprintf("Run on the %s clock for %s.", last.Clock, length)
	case watch.ReplayClock:
		return "A recording of " + length + "."
	case watch.DumpClock:
		if last.At == first.At {
			return "One sample of a process, read from a file."
		}
		return "Samples of a process over " + length + ", read from files."
	default:
		return "A running process, watched for " + length + "."
	}
}

// settingsOf returns the settings that were given or, for a source that lists none, the limits that a snapshot shows.
func settingsOf(settings []watch.Setting, s *watch.Snapshot) (given []watch.Change) {
	add := func(path watch.Path, value string) {
		given = append(given, watch.Change{Path: path, Value: setting.Redact(value)})
	}
	for _, each := range settings {
		if !each.Default {
			add(each.Path, cmp.Or(each.Value, `""`))
		}
	}
	if len(given) > 0 {
		return given
	}
	addLimit := func(path watch.Path, limit watch.Maybe[int]) {
		if limit.Known {
			add(path, text.Limit(limit))
		}
	}
	for i := range s.Pools {
		p := &s.Pools[i]
		entry := watch.PoolSection.Entry(p.Name)
		addLimit(entry.Key("core"), p.Core)
		addLimit(entry.Key("max"), p.Max)
		addLimit(entry.Key("queue"), p.QueueLimit)
	}
	for _, c := range s.Commands {
		if c.Timeout.Known {
			add(watch.CommandSection.Entry(c.Name).Key("timeout"), watch.Brief(c.Timeout.Value))
		}
	}
	for _, b := range s.Backends {
		if b.ReadTimeout > 0 {
			add(watch.BackendSection.Entry(b.Name).Key("read_timeout"), watch.Brief(b.ReadTimeout))
		}
	}
	return given
}
