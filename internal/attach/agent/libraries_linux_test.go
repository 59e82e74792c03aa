package agent

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pooltop/pooltop/engine/watch"
)

// libraryClassPath has the host's classes, and the jars of Debian's packages.
func libraryClassPath() []string {
	classPath := []string{classes}
	for _, name := range []string{
		"tomcat10-embed-core", "jetty9-util", "HikariCP", "slf4j-api", "slf4j-nop",
		"netty-common", "netty-buffer", "netty-transport", "jctools-core",
	} {
		classPath = append(classPath, filepath.Join("/usr/share/java", name+".jar"))
	}
	return classPath
}

var compileLibraries = sync.OnceValue(func() error { return compile("libraries", libraryClassPath()...) })

func (j jdk) startWithLibraries(t testing.TB) *host {
	t.Helper()
	for _, jar := range libraryClassPath() {
		if _, err := os.Stat(jar); err != nil {
			missing(t, jar)
		}
	}
	commandLine := j.commandLine(t, "-cp", strings.Join(libraryClassPath(), ":"))
	if err := compileLibraries(); err != nil {
		t.Fatal(err)
	}
	return startHost(t, commandLine)
}

func TestTomcatsPoolIsReadAndResized(t *testing.T) {
	on(t, []jdk{defaultJDK, newestJDK}, func(t jdkTest) {
		h := t.jdk.startWithLibraries(t)
		h.call("Libraries$Tomcat.start")
		p := h.load()
		wantFigures(t, firstSnapshot(t, p), map[string]string{
			"http-nio-8080": "tomcat core 2 max 3 ceiling 3 active 3/3 queue 2/∞ cancelled 0 abort",
		})
		set(t, p, "http-nio-8080.core=5 http-nio-8080.max=5 http-nio-8080.keep_alive=5s")
		eventually(t, "an empty queue", func() bool { return sampled(t, p, "http-nio-8080").Queued.Value == 0 })
		if err := p.Do(watch.Action{Verb: watch.Purge, Target: "http-nio-8080"}); err != nil {
			t.Error(err)
		}
	})
}

func TestJettyNettyAndHikariAreReadButNotChanged(t *testing.T) {
	on(t, everyJDK, func(t jdkTest) {
		h := t.jdk.startWithLibraries(t)
		h.call("Libraries.jetty")
		h.call("Libraries.netty")
		h.call("Libraries.hikari")
		p := h.load()
		eventually(t, "a caller that waits for a connection, and Jetty at rest", func() bool {
			db := sampled(t, p, "db")
			return db != nil && db.Queued.Value == 1 && sampled(t, p, "jetty-calm").Active.Value == 1
		})
		snapshot := firstSnapshot(t, p)
		wantFigures(t, snapshot, map[string]string{
			"jetty-full": "jetty core 3 max 4 ceiling 4 active 4/4 queue 1/∞ cancelled ? abort",
			"plain":      "netty core 2 max 2 ceiling 2 active 2/2 queue 3/∞ cancelled ?",
			"nio-1":      "netty core 2 max 2 ceiling 2 active 2/2 queue 3/∞ cancelled ?",
			"db":         "borrow core 2 max 2 ceiling 2 active 2/2 queue 1/? cancelled ?",
		})
		for name, reason := range map[string]string{"jetty-full": "Jetty", "plain": "Netty", "db": "HikariCP"} {
			wantError(t, p.Set(changes(name+".max=9")...), reason)
			wantError(t, p.Do(watch.Action{Verb: watch.Purge, Target: name}), reason)
		}
	})
}
