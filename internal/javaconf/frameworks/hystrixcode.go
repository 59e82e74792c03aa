package frameworks

import (
	"cmp"
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/source"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// An annotatedCommand is a method with @HystrixCommand. It follows MetaHolder and GenericSetterBuilder of Javanica
// 1.5.18.
type annotatedCommand struct {
	*source.Annotation
	key, poolKey string
}

// readHystrixAnnotations finds the commands, and turns their properties into keys. Hystrix ranks such a property above
// the default block, and below the block of the command's own key.
func (c *code) readHystrixAnnotations() {
	classDefaults := map[string]*source.Call{}
	for _, a := range c.annotations("DefaultProperties") {
		classDefaults[a.At.File+a.Class] = &a.Call
	}
	for _, a := range c.annotations("HystrixCommand") {
		defaults := cmp.Or(classDefaults[a.At.File+a.Class], &source.Call{})
		command := annotatedCommand{
			Annotation: a,
			key:        cmp.Or(a.Named("commandKey").Text, a.Member),
			poolKey: cmp.Or(a.Named("threadPoolKey").Text, defaults.Named("threadPoolKey").Text,
				a.Named("groupKey").Text, defaults.Named("groupKey").Text, a.Class),
		}
		if a.Uncertain || command.key == "" {
			continue
		}
		c.commands = append(c.commands, command)
		for _, call := range []*source.Call{&a.Call, defaults} {
			c.addProperties(withName(hystrixCommand.blocks[0], command.key), call.Named("commandProperties"))
			c.addProperties(withName(hystrixPool.blocks[0], command.poolKey), call.Named("threadPoolProperties"))
		}
	}
}

// addProperties adds a list of @HystrixProperty to a block. The first value of a key holds. A value that cannot be
// worked out becomes a placeholder that nothing fills.
func (c *code) addProperties(block string, list source.Value) {
	for _, item := range list.Elements() {
		if item.Object == nil {
			continue
		}
		call := item.Object.Origin()
		name := call.Named("name")
		value := call.Named("value")
		p := &spring.Property{Key: name.Text, Text: value.Text, At: call.At}
		if name.Kind == source.Name { // a constant of HystrixPropertiesManager, which spells the key in capitals
			keys := slices.Concat(hystrixCommand.keyNames(), hystrixPool.keyNames())
			if i := slices.IndexFunc(keys, sameAs(lastWord(name.Text))); i >= 0 {
				p.Key = keys[i]
			}
		}
		if value.Kind != source.Text {
			p.Text = "${" + cmp.Or(value.Text, "The annotation's constant") + "}"
		}
		if key := block + "." + p.Key; c.properties[key] == nil {
			c.properties[key] = p
		}
	}
}

func (c *code) hasCommand(key string) bool {
	return key != defaultName &&
		slices.ContainsFunc(c.commands, func(command annotatedCommand) bool { return command.key == key })
}

// readAnnotatedCommands returns a chain from each annotated command to each client that it is seen to call.
func readAnnotatedCommands(cfg *config, clients clients, pools hystrixPools) []javaconf.Chain {
	var chains []javaconf.Chain
	commands := map[string]command{}
	for _, a := range cfg.code.commands {
		c, isRead := commands[a.key]
		if !isRead {
			c = readCommand(cfg, a.key)
			commands[a.key] = c
		}
		chain := c.chain(pools.forCommand(cfg, c, a.poolKey), clients.forService(a.key))
		chains = append(chains, chainsTo(chain, clients.calledBy(cfg, a.Annotation))...)
	}
	return chains
}

// readUnannotatedBlocks reads the blocks that no annotation uses, which a subclass of HystrixCommand may.
func readUnannotatedBlocks(cfg *config, pools hystrixPools) []javaconf.Chain {
	var chains []javaconf.Chain
	for _, name := range cfg.keys.blockNames(hystrixCommand) {
		if !cfg.code.hasCommand(name) {
			readCommand(cfg, name)
		}
	}
	for _, name := range cfg.keys.blockNames(hystrixPool) {
		if pools[name] == nil {
			p := readHystrixPool(cfg, name, true)
			if name != defaultName {
				chains = append(chains, javaconf.Chain{Pool: p})
			}
		}
	}
	return chains
}

// mayWrapClients reports whether anything but Feign's support for Hystrix may put a command around a client.
func mayWrapClients(cfg *config) bool {
	return cfg.code.Files == 0 || cfg.keys.uses(feignBreaker) ||
		cfg.code.Mentions("HystrixCommand", "HystrixObservableCommand", "HystrixFeign") ||
		cfg.code.Mentions(cloudFactories...)
}

// forgetTimeoutThatCodeMaySet makes a command's timeout unknown if a Setter in code may beat the default block, or
// if some of Feign's clients make no commands.
func forgetTimeoutThatCodeMaySet(cfg *config, name string, v values) {
	timeout := v["timeout"]
	isOwn := name != defaultName && timeout.Owner == hystrixCommand.subjectOf(name) || cfg.code.hasCommand(name)
	hasSetter := cfg.code.HasUntracedCall(
		"withExecutionTimeoutInMilliseconds", "withExecutionIsolationThreadTimeoutInMilliseconds")
	if !isOwn && (hasSetter || hasPlainFeignBuilder(cfg)) {
		timeout.Known = false
		v["timeout"] = timeout
	}
}
