package frameworks_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

const redissonStarter = "org.redisson:redisson-spring-boot-starter"

func TestRedisson(t *testing.T) {
	const (
		timeout = "spring.data.redis.timeout=5s\n"
		config  = timeout + "spring.redis.redisson.config="
	)
	for _, test := range []struct{ boot, properties, code, want string }{
		{"3.3.5", timeout, "", "redis read_ms 5000, redis connect_ms 10000, redis connections 64"},
		{"2.3.12", "spring.redis.timeout=5s", "", "redis read_ms 3000, redis connect_ms 5000"},
		{"3.3.5", config + "singleServerConfig: {connectionPoolSize: 9}", "",
			"redis connections 9, redis read_ms 3000"},
		{
			"3.3.5", config + `clusterServersConfig: {masterConnectionPoolSize: 7, timeout: "${T:80}"}`, "",
			"redis connections 7, redis read_ms 80",
		},
		{"3.3.5", config + "{", "", "no redis"},
		{"3.3.5", timeout + "spring.redis.redisson.file=file:/etc/redisson.yml", "", "no redis"},
		{"3.3.5", timeout, "@Bean RedissonClient r() { return Redisson.create(own()); }", "no redis"},
		{"3.3.5", timeout, "RedissonAutoConfigurationCustomizer c;", "redis read_ms 5000, redis connections <nil>"},
		{
			"3.3.5", timeout,
			"@Bean RedissonAutoConfigurationCustomizer c() { return c -> c.useSingleServer().setTimeout(3000); }",
			"redis read_ms <nil>",
		},
	} {
		app := readWithBuild(t, gradleBuild(test.boot, redissonStarter), test.properties, test.code)
		checkRows(t, test.properties+test.code, app, test.want)
	}
}

func TestRedissonsOwnFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "redisson.yaml")
	if err := os.WriteFile(path, []byte("singleServerConfig:\n  timeout: 700"), 0o600); err != nil {
		t.Fatal(err)
	}
	file := must(spring.Parse("application.yml", []byte("spring.redis.redisson.file: classpath:redisson.yaml")))
	app := must(frameworks.Read(&spring.Project{
		Files:     []*spring.File{file},
		Build:     gradleBuild("3.3.5", redissonStarter),
		Classpath: []spring.Root{{Folder: folder}},
	}, frameworks.Options{}))
	for _, row := range app.Rows {
		if row.Field == "read_ms" && row.From != path+":2" {
			t.Errorf("the timeout is from %s", row.From)
		}
	}
	checkRows(t, path, app, "redis read_ms 700")
}
