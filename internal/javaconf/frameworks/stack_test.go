package frameworks_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// gradleBuild returns the build of an application on a version of Boot, with a web server and some other dependencies.
func gradleBuild(boot, dependencies string) build.Build {
	script := fmt.Sprintf("plugins { id 'org.springframework.boot' version '%s' }\ndependencies {\n", boot)
	for dependency := range strings.FieldsSeq(dependencies + " org.springframework.boot:spring-boot-starter-web") {
		script += "implementation '" + dependency + "'\n"
	}
	files := fstest.MapFS{"build.gradle": {Data: []byte(script + "}")}}
	return build.Read(files, []string{"build.gradle"})[0].Build
}

func TestTheBuildDecidesWhichKeysAreAlive(t *testing.T) {
	const (
		alive        = ""
		feign        = "org.springframework.cloud:spring-cloud-starter-openfeign"
		hystrix      = "org.springframework.cloud:spring-cloud-starter-netflix-hystrix:2.2.10.RELEASE"
		resilience4j = "io.github.resilience4j:resilience4j-spring-boot2:"
		coreSize     = "hystrix.threadpool.default.coreSize"
		retry        = "resilience4j.retry.instances.a."
		hikari       = "spring.datasource.hikari.maximum-pool-size"
	)
	for _, test := range []struct{ boot, dependencies, key, fix string }{
		{"2.3.12", hystrix, coreSize, alive},
		{"2.3.12", "", coreSize, "Remove the key, or add the library."},
		{"2.3.12", "example:commons", coreSize, alive},
		{"2.6.0", "example:commons", coreSize, "Remove the key."},
		{"2.6.0", hystrix, coreSize, alive},
		{"2.6.0", hystrix + " " + feign, "feign.hystrix.enabled", "Use feign.circuitbreaker.enabled, " +
			"or remove the key."},
		{"2.6.0", feign, "a.ribbon.ReadTimeout", "Use feign.client.config.a.readTimeout"},
		{"2.6.0", feign, "spring.cloud.openfeign.client.config.a.readTimeout", "Use feign.client.config.a.readTimeout"},
		{"2.2.0", "", "server.tomcat.threads.max", "Use server.tomcat.max-threads"},
		{"2.4.0", "", "server.tomcat.max-threads", alive},
		{"2.5.0", "", "server.tomcat.max-threads", "Use server.tomcat.threads.max"},
		{"2.7.0", resilience4j + "1.5.0", retry + "maxRetryAttempts", alive},
		{"2.7.0", resilience4j + "1.5.0", retry + "maxAttempts", "Use " + retry + "maxRetryAttempts"},
		{"2.7.0", resilience4j + "2.0.2", retry + "maxRetryAttempts", "Use " + retry + "maxAttempts"},
		{"3.3.0", "", hikari, "Remove the key, or add the library."},
		{"3.3.0", "org.springframework.boot:spring-boot-starter-data-jpa", hikari, alive},
		{"4.1.0", "", "spring.task.execution.some-later-key", alive},
		{"4.1.0", "", "spring.task.execution.pool.cor-size", "Use spring.task.execution.pool.core-size"},
	} {
		file := must(spring.Parse("application.properties", []byte(test.key+"=1")))
		project := &spring.Project{Files: []*spring.File{file}, Build: gradleBuild(test.boot, test.dependencies)}
		fix := alive
		for _, f := range must(frameworks.Read(project, frameworks.Options{})).Findings {
			if f.ID == findings.IgnoredKey {
				fix = f.Fix
			}
		}
		if fix != test.fix {
			t.Errorf("%+v: the fix is %q", test, fix)
		}
	}
}

func TestHikariIsNoFixForAnotherPoolsKey(t *testing.T) {
	const text = "spring.datasource.type=org.apache.commons.dbcp2.BasicDataSource\nspring.datasource.maxActive=3"
	project := &spring.Project{Files: []*spring.File{must(spring.Parse("application.properties", []byte(text)))}}
	if app := must(frameworks.Read(project, frameworks.Options{})); len(app.Findings) > 0 {
		t.Errorf("got %v", app.Findings)
	}
}

func TestAPoolOfUnknownSizeMayShrink(t *testing.T) {
	app := read(t, under("spring.datasource.hikari", "maximum-pool-size=${SIZE} minimum-idle=8 idle-timeout=60000"))
	for _, f := range app.Findings {
		if f.ID == findings.IneffectiveKey {
			t.Error(f.Why)
		}
	}
}
