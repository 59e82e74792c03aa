package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/attach/probe"
	"github.com/pooltop/pooltop/internal/base/setting"
)

const keepAliveKey = "keep_alive"

// settableKeys are the settings for which a ThreadPoolExecutor has a safe setter.
var settableKeys = []string{"core", setting.MaxKey, keepAliveKey}

var (
	errInterrupt = errors.New("an interrupt frees no socket read, and would make the worker look like an orphan")
	errCancel    = errors.New("the agent sees a JVM's workers, but not their calls, so it cannot cancel one")
	errOnlyPurge = errors.New("the agent's only action is purge")
)

// executorLimits holds an executor's settings while they are formatted or parsed.
type executorLimits struct {
	core, max int
	keepAlive time.Duration
}

func (l *executorLimits) fields() []setting.Field {
	all := setting.Pool{Core: &l.core, Max: &l.max, KeepAlive: &l.keepAlive}.Fields()
	return slices.DeleteFunc(all, func(field setting.Field) bool { return !slices.Contains(settableKeys, field.Key) })
}

// Settings implements watch.Controls, with the core, max and keep_alive of each executor of the latest sample.
func (p *Probe) Settings() []watch.Setting {
	var settings []watch.Setting
	for _, pool := range *p.pools.Load() {
		if !pool.isExecutor() {
			continue
		}
		current := executorLimits{core: pool.Core.Value, max: pool.Max.Value, keepAlive: pool.KeepAlive.Value}
		for _, field := range current.fields() {
			settings = append(settings, watch.Setting{
				Path:  watch.PoolSection.Entry(pool.Name).Key(field.Key),
				Type:  field.Name,
				Value: field.Get(),
				Help:  field.Help,
			})
		}
	}
	return settings
}

// A madeChange is an element of the agent's answer to setMessage.
type madeChange struct {
	watch.Change
	Old string `json:"old"`
}

// Set implements watch.Controls. A refusal that is about one of the changes is a watch.Diagnostic.
func (p *Probe) Set(changes ...watch.Change) error {
	pools := *p.pools.Load()
	sent := make([]watch.Change, len(changes))
	for i, change := range changes {
		var err error
		sent[i], err = forAgent(change, pools)
		if err != nil {
			return refusalOf(change, change.Path, err.Error())
		}
	}
	var made []madeChange
	err := p.change(setMessage, sent, &made)
	if refusal, refused := errors.AsType[watch.Diagnostic](err); refused && refusal.Path != "" {
		culprit := max(slices.IndexFunc(sent, func(c watch.Change) bool { return c.Path == refusal.Path }), 0)
		return refusalOf(changes[culprit], forUser(refusal.Path, pools), refusal.Message)
	}
	if err != nil {
		return err
	}
	var descriptions []string
	for _, change := range made {
		descriptions = append(descriptions,
			fmt.Sprintf("%s=%s (was %s)", forUser(change.Path, pools), change.Value, change.Old))
	}
	if len(made) > 0 {
		p.announce("set " + strings.Join(descriptions, ", "))
	}
	return nil
}

func refusalOf(change watch.Change, path watch.Path, reason string) watch.Diagnostic {
	return watch.Diagnostic{Position: watch.Position{Source: change.String()}, Path: path, Message: reason}
}

// forAgent returns a change with its pool's identity in the path, and its value in the one form that the agent reads.
func forAgent(change watch.Change, pools []sampledPool) (watch.Change, error) {
	section, name, key := change.Path.Split()
	var parsed executorLimits
	fields := parsed.fields()
	i := slices.IndexFunc(fields, func(field setting.Field) bool { return field.Key == key })
	if section != watch.PoolSection || i < 0 {
		return watch.Change{}, fmt.Errorf("a JVM has only the settings pools.NAME.KEY, where KEY is one of %s",
			strings.Join(settableKeys, ", "))
	}
	pool, err := findPool(pools, name)
	if err != nil {
		return watch.Change{}, err
	}
	if change.Reset {
		return watch.Change{}, errors.New("a JVM's pool has no default to go back to")
	}
	if err := fields[i].Set(change.Value); err != nil {
		return watch.Change{}, err
	}
	value := fields[i].Get()
	if key == keepAliveKey {
		value = fmt.Sprintf("%dns", parsed.keepAlive.Nanoseconds())
	}
	return watch.Change{Path: section.Entry(pool.qualifiedName()).Key(key), Value: value}, nil
}

// forUser returns one of the agent's paths, with the pool's name as it is shown.
func forUser(path watch.Path, pools []sampledPool) watch.Path {
	section, name, key := path.Split()
	if pool, err := findPool(pools, name); err == nil {
		name = pool.Name
	}
	return section.Entry(name).Key(key)
}

// Cancel implements watch.Controls, by refusing.
func (*Probe) Cancel(int64) error { return errCancel }

// Do implements watch.Controls. It purges a pool's queue, and refuses every other action.
func (p *Probe) Do(action watch.Action) error {
	switch action.Verb {
	case watch.Purge:
		return p.purge(action.Target)
	case watch.Interrupt:
		return errInterrupt
	default:
		return errOnlyPurge
	}
}

func (p *Probe) purge(name string) error {
	pool, err := findPool(*p.pools.Load(), name)
	if err != nil {
		return err
	}
	var depth struct{ Before, After int }
	if err := p.change(doMessage, watch.Action{Verb: watch.Purge, Target: pool.qualifiedName()}, &depth); err != nil {
		return err
	}
	p.announce(fmt.Sprintf("purge %s: %d queued (was %d)", pool.Name, depth.After, depth.Before))
	return nil
}

// change sends a message that changes the JVM.
func (p *Probe) change(message message, body, answer any) error {
	err := p.client.ask(context.Background(), message, body, answer)
	if errors.Is(err, probe.ErrSilent) {
		return fmt.Errorf("%w; the JVM may still make the change when it goes on", err)
	}
	return err
}

// announce publishes a change, and takes a sample, so that the next key acts on the result.
func (p *Probe) announce(description string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sink != nil {
		p.sink.Publish(&watch.Event{At: p.sink.Now(), Kind: watch.Changed, Text: description})
	}
	pools, err := p.sample(context.Background())
	if err == nil && p.sink != nil { // Follow's next sample reports a failure
		p.joiner.addSample(pools, p.sink.Now())
		p.sink.Report(p.joiner.snapshot())
	}
}
