package frameworks

import (
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
)

var (
	dbcp2 = &table{
		source:  "BasicDataSource of Commons DBCP 2.10",
		subject: javaconf.Subject{Kind: "dbcp2"},
		blocks:  []string{"spring.datasource.dbcp2"},
		keys: []key{
			{"max", "max-total", count, "8"},
			{"min_idle", "min-idle", count, "0"},
			{"max_wait", "max-wait-millis", millis, unbounded},
			{"max_wait_duration", "max-wait", duration, unbounded},
		},
		otherKeys:      []string{"max-idle"},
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
	// applyRules changes the values that were written into those that the library uses.
	applyRules func(*config, values)
}

var otherPools = []otherPool{
	{tomcatJDBC, "org.apache.tomcat.jdbc.", applyTomcatJDBCRules},
	{dbcp2, "org.apache.commons.dbcp2.", applyDBCPRules},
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

// applyTomcatJDBCRules corrects the sizes as Tomcat's ConnectionPool.checkPoolConfiguration does, and takes a
// max-wait of 0 for no limit, as ConnectionPool.borrowConnection does.
func applyTomcatJDBCRules(cfg *config, v values) {
	if size := v["max"]; size.Known && size.N < 1 {
		v["max"] = cfg.report.adjust(tomcatJDBC.subject, size, tomcatJDBC.defaultOf("max").N, advice{
			severity: javaconf.Warning,
			clause:   "which is under 1",
			fix:      "Set max-active to the most connections that the pool may open.",
		})
	}
	if idle := v["min_idle"]; idle.Exceeds(v["max"]) {
		v["min_idle"] = cfg.report.adjust(tomcatJDBC.subject, idle, v["max"].N, advice{
			severity: javaconf.Warning,
			clause:   "which is above max-active",
			fix:      "Raise max-active, or lower min-idle.",
		})
	}
	v["max_wait"] = zeroIsUnbounded(v["max_wait"])
}

// applyDBCPRules chooses between DBCP's two keys for the wait. DBCP 2.10 added max-wait, and Boot 3.2 is the first to
// bring that release, but an older build may name the release itself. The wait is unknown if the keys disagree.
func applyDBCPRules(cfg *config, v values) {
	inMillis := v["max_wait"]
	wait := v["max_wait_duration"]
	switch {
	case !wait.IsWritten():
		return
	case inMillis.IsWritten():
		wait.Known = wait.Known && inMillis.Known && wait.N == inMillis.N
	case cfg.build.Boot.Before(3, 2):
		wait.Known = false
	}
	v["max_wait"] = wait
}

func readOtherPools(cfg *config, _ clients) parts {
	var built parts
	for _, pool := range otherPools {
		if pool.isInUse(cfg) {
			part := javaconf.Part{Subject: pool.subject, Name: pool.subject.Kind}
			v := cfg.bind(pool.table, defaultName)
			pool.applyRules(cfg, v)
			built.databases = append(built.databases, newDataSource(cfg.report, part, v))
		}
	}
	if v := cfg.bind(r2dbc, defaultName); cfg.keys.uses(r2dbc) && !v["enabled"].Off() {
		if cfg.build.Boot.Before(2, 7) { // r2dbc-pool 0.8 takes 0 for no limit
			v["max_wait"] = zeroIsUnbounded(v["max_wait"])
		}
		pool := newDataSource(cfg.report, javaconf.Part{Subject: r2dbc.subject, Name: r2dbc.subject.Kind}, v)
		pool.NonBlocking = true
		built.databases = append(built.databases, pool)
	}
	return built
}
