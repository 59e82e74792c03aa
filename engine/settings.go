package engine

import (
	"slices"

	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// Settings lists what [Engine.Set] can change in the pools and commands, under paths
// such as pools.orders.core and commands.stock.timeout. The keys and values are a scenario's.
func (e *Engine) Settings() []watch.Setting { return e.runtime().Settings() }

// Set makes all the changes, or none if one breaks a rule. A pool whose max equals its
// core keeps it so, unless max is among the changes.
func (e *Engine) Set(changes ...watch.Change) error { return e.runtime().Set(changes) }

// EditConfig has no settings for the pools that other packages own and configure.
func (x *executor) EditConfig() core.ConfigEdit {
	p := (*Pool)(x)
	p.mu.Lock()
	config := *p.config
	p.mu.Unlock()
	if config.Kind == Process || watch.IsTimerPool(p.name()) {
		return core.ConfigEdit{}
	}
	edit := core.ConfigEdit{Entry: watch.PoolSection.Entry(p.name()), Fields: config.fields()}

	maxFollowsCore := config.Core == config.Max && config.Kind != Tomcat && config.Kind != Bulkhead
	if maxFollowsCore {
		edit.DefaultKey = setting.MaxKey
	}
	isMax := func(f setting.Field) bool { return f.Key == setting.MaxKey }
	maxField := &edit.Fields[slices.IndexFunc(edit.Fields, isMax)]
	setMax := maxField.Set
	maxField.Set = func(text string) error {
		maxFollowsCore = false
		return setMax(text)
	}

	edited := func() Config {
		if maxFollowsCore {
			config.Max = max(config.Core, 1)
		}
		return config
	}
	edit.Validate = func() error { return edited().Validate() }
	edit.Apply = func() error { return p.Configure(edited()) }
	return edit
}

// fields binds the table of pool settings to c.
func (c *Config) fields() []setting.Field {
	return setting.Pool{
		Kind:             c.Kind,
		Core:             &c.Core,
		Max:              &c.Max,
		Queue:            &c.Queue,
		Threshold:        &c.Threshold,
		WhenFull:         (*string)(&c.WhenFull),
		KeepAlive:        &c.KeepAlive,
		CoreTimeout:      &c.CoreTimeout,
		ThreadName:       &c.ThreadName,
		Spawn:            &c.Spawn,
		AwaitTermination: &c.AwaitTermination,
	}.Fields()
}
