package frameworks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/source"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

var druid = &table{
	source:      "DruidAbstractDataSource and DruidDataSourceWrapper of Druid 1.2",
	subject:     javaconf.Subject{Kind: "druid"},
	blocks:      []string{"spring.datasource.druid"},
	library:     needs("Druid", build.Druid),
	wrongBlocks: []string{"spring.datasource"},
	keys: []key{
		{"max", "max-active", count, "8"},
		{"min_idle", "min-idle", count, "0"},
		{"max_wait", "max-wait", millis, unbounded},
		{"waiters", "max-wait-thread-count", count, unbounded},
		{"connect", "connect-timeout", millis, ""},
		{"read_timeout", "socket-timeout", millis, ""},
	},
	otherKeys: []string{"max-idle"},
}

// dataSourceTypes are the types of the beans that take the place of Boot's DataSource, and the classes that make them.
var dataSourceTypes = strings.Fields("DataSource HikariDataSource HikariConfig DruidDataSource DruidDataSourceBuilder")

// usesDruid reports whether the DataSource is Druid's. Its starter takes Hikari's place, unless a type is given.
func usesDruid(env *spring.Environment, b build.Build) bool {
	if found := env.Lookup("spring.datasource.type", spring.Relaxed); found != nil {
		return strings.Contains(env.Resolve(found[0]).Text, "Druid")
	}
	return b.Has(build.DruidStarter) == build.Yes
}

// usesOtherPool reports whether spring.datasource.type names a class that is neither Hikari's nor Druid's.
func usesOtherPool(env *spring.Environment) bool {
	class := env.Text("spring.datasource.type")
	return class != "" && !strings.Contains(class, "Hikari") && !strings.Contains(class, "Druid")
}

// withDataSourceFirst returns the tables in an order that gives a stray key of spring.datasource to the pool in use.
func withDataSourceFirst(tables []*table, env *spring.Environment, b build.Build) []*table {
	if usesDruid(env, b) {
		return slices.Concat([]*table{druid}, slices.DeleteFunc(tables, func(t *table) bool { return t == druid }))
	}
	return tables
}

// bootMakesDataSource reports whether a pool takes its settings from its usual block: the files have keys there, or
// Boot is sure to make the pool with its defaults.
func bootMakesDataSource(cfg *config, t *table, library build.Library) bool {
	isOwn := func(m match) bool {
		_, found := cutPrefixWords(m.Words(), t.blocks[0])
		return found || !cfg.code.reads(m.Property)
	}
	if cfg.code.bean(dataSourceTypes...) != nil {
		return slices.ContainsFunc(cfg.keys.matchesOf(t), func(m match) bool { return cfg.keys.isRead(m) }) &&
			cfg.code.reads(&spring.Property{Key: t.blocks[0] + "." + t.keys[0].name})
	}
	hasURL := cfg.env.Lookup("spring.datasource.url", spring.Relaxed) != nil
	has := cfg.build.Has(library)
	return has != build.No && slices.ContainsFunc(cfg.keys.matchesOf(t), isOwn) || hasURL && has == build.Yes
}

// readDataSourcesInCode reads the pools of some classes that code makes and gives a size or a wait. A pool that is
// bound to the table's usual block is left to the reader of that block.
func readDataSourcesInCode(
	cfg *config, t *table, newPool func(*report, javaconf.Part, values) *javaconf.Client, classes ...string,
) parts {
	var built parts
	for _, o := range distinct(cfg.code.products(classes...)) {
		wrapsConfig := o.Origin().Arg(0).Kind == source.Reference
		if sameAs(t.blocks[0])(o.Prefix) || wrapsConfig || o.Scope == source.LocalScope {
			continue
		}
		v := cfg.bindObject(t, t.subject, o)
		if v["max"].IsWritten() || v["max_wait"].IsWritten() {
			built.databases = append(built.databases, newPool(cfg.report, cfg.code.partOf(t.subject.Kind, o), v))
		}
	}
	return built
}

func readDruid(cfg *config, _ clients) parts {
	built := readDataSourcesInCode(cfg, druid, newDruid, "DruidDataSource", "DruidDataSourceBuilder")
	isReplaced := built.databases != nil && cfg.code.bean(dataSourceTypes...) != nil
	if !isReplaced && !usesDynamicDataSource(cfg) && bootMakesDataSource(cfg, druid, build.DruidStarter) {
		part := javaconf.Part{Subject: druid.subject, Name: "druid"}
		built.databases = append(built.databases, newDruid(cfg.report, part, cfg.bind(druid, defaultName)))
	}
	return built
}

// newDruid returns and reports a pool, and the sizes that DruidDataSource.init refuses.
func newDruid(report *report, part javaconf.Part, v values) *javaconf.Client {
	switch size, idle := v["max"], v["min_idle"]; {
	case size.Known && size.N < 1:
		report.add(javaconf.WillNotStart(part.Subject, size.At, "max-active must be 1 or more.", "Raise max-active."))
	case idle.Exceeds(size):
		why := fmt.Sprintf("Druid refuses a min-idle of %v, above its max-active of %v.", idle, size)
		report.add(javaconf.WillNotStart(part.Subject, idle.At, why, "Raise max-active, or lower min-idle."))
	}
	v["max_wait"] = zeroIsUnbounded(v["max_wait"])
	return newDataSource(report, part, v)
}

// newDataSource returns and reports a pool of connections whose size and wait have no limit if they are negative.
// The libraries differ on what 0 means, so the caller converts a 0 that means no limit.
func newDataSource(report *report, part javaconf.Part, v values) *javaconf.Client {
	c := &javaconf.Client{
		Part:        part,
		Connections: negativeIsUnbounded(v["max"]),
		Acquire:     negativeIsUnbounded(v["max_wait"]),
		MaxWaiters:  zeroIsUnbounded(v["waiters"]),
		Database:    true,
	}
	if v["connect"].Above(0) {
		c.Connect = v["connect"]
	}
	if v["read_timeout"].Above(0) { // otherwise the driver's URL may have a timeout
		c.Read = v["read_timeout"]
	}
	report.show(c.Subject, "connections", c.Connections)
	report.show(c.Subject, "min_idle", v["min_idle"])
	report.show(c.Subject, "acquire_ms", c.Acquire)
	report.showIfWritten(c.Subject, "max_waiters", c.MaxWaiters)
	report.showIfWritten(c.Subject, "connect_ms", c.Connect)
	report.showIfWritten(c.Subject, "read_ms", c.Read)
	return c
}
