package frameworks_test

import (
	"fmt"
	"testing"
)

func TestEachPoolReadsItsLimitsAsItsLibraryDoes(t *testing.T) {
	const (
		dbcp2  = "type=org.apache.commons.dbcp2.BasicDataSource "
		tomcat = "type=org.apache.tomcat.jdbc.pool.DataSource "
	)
	source := func(keys string) string { return under("spring.datasource", keys) }
	for _, test := range []struct{ boot, properties, rows, findings string }{
		{"3.2.0", source(dbcp2 + "dbcp2.max-wait=2s"), "dbcp2 acquire_ms 2000", ""},
		{"3.1.12", source(dbcp2 + "dbcp2.max-wait=2s"), "dbcp2 acquire_ms <nil>", ""},
		{"3.2.0", source(dbcp2 + "dbcp2.max-wait=2s dbcp2.max-wait-millis=2000"), "dbcp2 acquire_ms 2000", ""},
		{"3.1.12", source(dbcp2 + "dbcp2.max-wait=2s dbcp2.max-wait-millis=2000"), "dbcp2 acquire_ms 2000", ""},
		{"3.2.0", source(dbcp2 + "dbcp2.max-wait=2s dbcp2.max-wait-millis=9"), "dbcp2 acquire_ms <nil>", ""},
		{"3.2.0", source(dbcp2 + "dbcp2.max-wait-millis=0"), "dbcp2 acquire_ms 0", ""},
		{"3.2.0", source(dbcp2 + "dbcp2.max-wait-millis=-1"), "dbcp2 acquire_ms unbounded", ""},
		{"3.2.0", source(dbcp2 + "dbcp2.max-total=0"), "dbcp2 connections 0", ""},
		{"3.2.0", source(dbcp2 + "dbcp2.max-total=-1"), "dbcp2 connections unbounded", ""},
		{"3.2.0", source(tomcat + "tomcat.max-wait=0"), "tomcat-jdbc acquire_ms unbounded", ""},
		{"3.2.0", source(tomcat + "tomcat.max-active=-1"), "tomcat-jdbc connections 100", "value-adjusted"},
		{"3.2.0", source(tomcat + "tomcat.max-active=4"), "tomcat-jdbc min_idle 4", ""},
		{"3.2.0", source(tomcat + "tomcat.min-idle=101"), "tomcat-jdbc min_idle 100", "value-adjusted"},
		{"2.7.0", "spring.r2dbc.pool.max-acquire-time=0", "r2dbc acquire_ms 0", ""},
		{"2.7.0", "spring.r2dbc.pool.max-acquire-time=-1", "r2dbc acquire_ms unbounded", ""},
		{"2.6.15", "spring.r2dbc.pool.max-acquire-time=0", "r2dbc acquire_ms unbounded", ""},
	} {
		app := readWithBuild(t, gradleBuild(test.boot, ""), test.properties, "")
		checkRows(t, fmt.Sprint(test), app, test.rows)
		if got := findingsOf(app); got != test.findings {
			t.Errorf("%+v: the findings are %q", test, got)
		}
	}
}
