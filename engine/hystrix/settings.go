package hystrix

import (
	"github.com/pooltop/pooltop/engine/internal/core"
	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/base/setting"
)

// EditConfig binds the table of command settings to a copy of the command's config.
// Which pool a command runs on, if any, is for the program alone to say.
func (c *part) EditConfig() core.ConfigEdit {
	c.mu.Lock()
	defer c.mu.Unlock()
	config := c.settings.Config
	table := setting.Command{
		HasPool:         config.Pool != "",
		Permits:         &config.Permits,
		Timeout:         &config.Timeout,
		Interrupt:       &config.Interrupt,
		FallbackPermits: &config.FallbackPermits,
		Volume:          &config.Breaker.Volume,
		ErrorPercent:    &config.Breaker.ErrorPercent,
		Sleep:           &config.Breaker.Sleep,
		Window:          &config.Breaker.Window,
		Snapshot:        &config.Breaker.Snapshot,
		Mode:            (*string)(&config.Breaker.Mode),
	}
	return core.ConfigEdit{
		Entry:    watch.CommandSection.Entry(c.name),
		Fields:   table.Fields(),
		Validate: func() error { return config.Validate() }, //nolint:gocritic // a method value would copy config
		Apply:    func() error { return (*Command)(c).Configure(config) },
	}
}
