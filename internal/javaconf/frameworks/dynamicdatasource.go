package frameworks

import (
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
)

// This file follows DefaultDataSourceCreator and HikariCpConfig of Baomidou's dynamic-datasource 4.5. That starter
// makes the DataSource before Boot or Druid's starter can, with one pool for each name.

const dynamicBlock = "spring.datasource.dynamic"

// dynamicHikariFields has the starter's own names for Hikari's keys, which it takes beside Hikari's names.
var dynamicHikariFields = &table{
	keys: []key{{"max", "max-pool-size", count, ""}, {"min_idle", "min-idle", count, ""}},
}

func usesDynamicDataSource(cfg *config) bool {
	has := cfg.build.Has(build.DynamicDataSource)
	return (has == build.Yes || has == build.Unknown && hasPrefix(cfg.env.Properties, dynamicBlock)) &&
		!strings.EqualFold(cfg.env.Text(dynamicBlock+".enabled"), "false")
}

func readDynamicDataSources(cfg *config, _ clients) parts {
	var built parts
	if !usesDynamicDataSource(cfg) {
		return built
	}
	var names []string
	for _, p := range cfg.env.Properties {
		rest, found := cutPrefixWords(p.Words(), dynamicBlock+".datasource")
		if found && len(rest) > 1 && !slices.ContainsFunc(names, sameAs(rest[0])) {
			names = append(names, rest[0])
		}
	}
	for _, name := range names {
		if pool := readDynamicPool(cfg, name); pool != nil {
			built.databases = append(built.databases, pool)
		}
	}
	return built
}

// readDynamicPool returns the pool of one name, or nil if the pool is not known to be Druid's or Hikari's. Without a
// type, Druid comes first.
func readDynamicPool(cfg *config, name string) *javaconf.Client {
	own := dynamicBlock + ".datasource." + name
	class := cfg.env.Text(own + ".type")
	hasKeysFor := func(pool string) bool {
		return hasPrefix(cfg.env.Properties, own+"."+pool) || hasPrefix(cfg.env.Properties, dynamicBlock+"."+pool)
	}
	hasDruid := cfg.build.Has(build.Druid)
	switch {
	case strings.Contains(class, "Druid"),
		class == "" && (hasDruid == build.Yes || hasDruid == build.Unknown && hasKeysFor("druid")):
		part := druid.partOf(name)
		v := cfg.bindBlocks(druid, part.Subject, []string{own + ".druid", dynamicBlock + ".druid"})
		return newDruid(cfg.report, part, v)
	case strings.Contains(class, "Hikari"), class == "" && (hasDruid == build.No || hasKeysFor("hikari")):
		part := hikari.partOf(name)
		v := cfg.bindBlocks(hikari, part.Subject, []string{own + ".hikari", dynamicBlock + ".hikari"})
		for _, block := range []string{dynamicBlock + ".hikari", own + ".hikari"} {
			for _, t := range []*table{hikari, dynamicHikariFields} {
				v.takeWritten(cfg.bindBlocks(t, part.Subject, []string{block}))
			}
		}
		return newHikari(cfg.report, part, v)
	default:
		return nil
	}
}
