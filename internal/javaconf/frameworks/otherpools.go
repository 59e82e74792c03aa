package frameworks

import (
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
)

var (
	dbcp2 = &table{
		source:  "BasicDataSource of Commons DBCP 2",
		subject: javaconf.Subject{Kind: "dbcp2"},
		blocks:  []string{"spring.datasource.dbcp2"},
		keys: []key{
			{"max", "max-total", count, "8"},
			{"min_idle", "min-idle", count, "0"},
			{"max_wait", "max-wait-millis", millis, unbounded},
		},
		otherKeys:      []string{"max-idle", "max-wait"},
		commonMistakes: map[string]string{"max-active": "max-total"},
	}
	tomcatJDBC = &table{
		source:  "PoolProperties of Tomcat's JDBC pool",
		subject: javaconf.Subject{Kind: "tomcat-jdbc"},
		blocks:  []string{"spring.datasource.tomcat"},
		keys: []key{
			{"max", "max-active", count, "100"},
			{"min_idle", "min-idle", count, "10"},
			{"max_wait", "max-wait", millis, "30000"},
		},
		otherKeys: []string{"max-idle", "max-age"},
	}
	r2dbc = &table{
		source:  "R2dbcProperties of Boot 3.3.5",
		subject: javaconf.Subject{Kind: "r2dbc"},
		blocks:  []string{"spring.r2dbc.pool"},
		keys: []key{
			{"max", "max-size", count, "10"},
			{"min_idle", "min-idle", count, "0"},
			{"max_wait", "max-acquire-time", duration, unbounded},
			{"enabled", "enabled", flag, "true"},
		},
		structuralFields: []string{"enabled"},
		firstBoot:        map[string]string{"max-acquire-time": "2.4"},
	}
)

// An otherPool is a DataSource that Boot makes only on request, or for want of Hikari.
type otherPool struct {
	*table
	// javaPackage begins the name of the class that spring.datasource.type would give.
	javaPackage string
}

var otherPools = []otherPool{
	{tomcatJDBC, "org.apache.tomcat.jdbc."},
	{dbcp2, "org.apache.commons.dbcp2."},
}

func (p otherPool) isInUse(cfg *config) bool {
	if cfg.code.bean(dataSourceTypes...) != nil {
		return false
	}
	if class := cfg.env.Text("spring.datasource.type"); class != "" {
		return strings.HasPrefix(class, p.javaPackage)
	}
	lacksHikari := cfg.build.Has(build.Hikari) == build.No || cfg.build.Boot.Before(2, 0)
	return cfg.keys.uses(p.table) && lacksHikari && !usesDruid(cfg.env, cfg.build)
}

func readOtherPools(cfg *config, _ clients) parts {
	var built parts
	for _, pool := range otherPools {
		if pool.isInUse(cfg) {
			part := javaconf.Part{Subject: pool.subject, Name: pool.subject.Kind}
			v := cfg.bind(pool.table, defaultName)
			built.databases = append(built.databases, newDataSource(cfg.report, part, v))
		}
	}
	if v := cfg.bind(r2dbc, defaultName); cfg.keys.uses(r2dbc) && !v["enabled"].Off() {
		pool := newDataSource(cfg.report, javaconf.Part{Subject: r2dbc.subject, Name: r2dbc.subject.Kind}, v)
		pool.NonBlocking = true
		built.databases = append(built.databases, pool)
	}
	return built
}
