package build_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pooltop/pooltop/internal/javaconf/build"
)

func read(archive []txtar.File) []*build.Module {
	files := fstest.MapFS{}
	var paths []string
	for _, f := range archive {
		files[f.Name] = &fstest.MapFile{Data: f.Data}
		if build.IsFile(f.Name) {
			paths = append(paths, f.Name)
		}
	}
	return build.Read(files, paths)
}

// facts returns what is known of a module, as words. A library that is known to be absent has a ! before it.
func facts(m *build.Module) []string {
	b := m.Build
	words := []string{"boot=" + b.Boot.Text, "cloud=" + b.Cloud.Text, "r4j=" + b.Resilience4j.Text}
	for name, library := range map[string]build.Library{
		"tomcat": build.Tomcat, "undertow": build.Undertow, "hikari": build.Hikari, "hystrix": build.Hystrix,
		"ribbon": build.Ribbon, "feign": build.Feign, "okhttp": build.OkHTTP,
	} {
		words = append(words, map[build.Presence]string{build.No: "!", build.Unknown: "?"}[b.Has(library)]+name)
	}
	for _, needed := range m.Needs {
		words = append(words, "needs="+needed.Folder)
	}
	for _, resource := range m.Resources {
		words = append(words, "resources="+resource.Folder, "stage="+resource.Filter("@stage@,${stage}"))
	}
	if m.Problem != nil {
		words = append(words, fmt.Sprint("problem=", m.Problem.Line))
	}
	return words
}

func coordinates(text string) string {
	parts := append(strings.Split(text, ":"), "")
	return tag("groupId", parts[0]) + tag("artifactId", parts[1]) + tag("version", parts[2])
}

func tag(name string, content ...string) string {
	return "<" + name + ">" + strings.Join(content, "") + "</" + name + ">"
}

func pom(folder string, content ...string) string {
	return "\n-- " + strings.TrimPrefix(folder+"/pom.xml", "/") + " --\n" + tag("project", content...)
}

func dependency(text string, more ...string) string {
	return tag("dependency", coordinates(text), strings.Join(more, ""))
}

func dependencies(all ...string) string { return tag("dependencies", all...) }

func bom(text string) string {
	return tag("dependencyManagement", dependencies(dependency(text, tag("scope", "import"))))
}

func bootParent(version string) string { return tag("parent", coordinates(starter+"parent:"+version)) }

func profile(id, activation, stage string) string {
	return tag("profile", tag("id", id), tag("activation", activation), tag("properties", tag("stage", stage)))
}

const (
	starter = "org.springframework.boot:spring-boot-starter-"
	cloud   = "org.springframework.cloud:spring-cloud-"
)

var (
	web       = dependency(starter + "web")
	eureka    = dependency(cloud + "starter-netflix-eureka-client")
	byDefault = tag("activeByDefault", "true")
)

// cases say what is known of the first module that is not the root, or else of the root.
var cases = []struct{ name, archive, want string }{
	{"Boot's parent", pom("", bootParent("3.3.5"), dependencies(web)), "boot=3.3.5 tomcat !hikari !okhttp"},
	{"Boot 1", pom("", bootParent("1.5.22"), dependencies(dependency(starter+"jdbc"))), "!hikari"},
	{"no dependencies", pom("", bootParent("3.3.5")), "?tomcat"},
	{
		"a property of a parent", pom("", coordinates("x:root:1"), tag("properties", "<v>${w}</v><w>\n 2.7.18 </w>"),
			bom("org.springframework.boot:spring-boot-dependencies:${v}")) +
			pom("app", tag("parent", coordinates("x:root:1")), dependencies(eureka)), "boot=2.7.18 !ribbon ?okhttp",
	},
	{
		"a BOM in the repository", pom("app", bom("x:versions:1"), dependencies(eureka)) +
			pom("versions", coordinates("x:versions:1"), bom(cloud+"dependencies:Hoxton.SR12")),
		"cloud=Hoxton.SR12 ribbon hystrix",
	},
	{
		"another's parent",
		pom("", tag("parent", coordinates("x:parent:3.1")), dependencies(web)),
		"boot= tomcat ?hikari",
	},
	{"another's jar", pom("", bootParent("3.3.5"), dependencies(dependency("x:commons"))), "?tomcat"},
	{
		"an exclusion", pom("", bootParent("3.3.5"), dependencies(dependency(starter+"undertow"),
			dependency(starter+"websocket"),
			dependency(starter+"web", tag("exclusions", tag("exclusion", coordinates(starter+"tomcat")))))),
		"undertow !tomcat",
	},
	{
		"scopes", pom("app", bootParent("3.3.5"), dependencies(dependency("x:lib"),
			dependency(starter+"jdbc", tag("scope", "test")))) +
			pom("lib", coordinates("x:lib:1"), dependencies(dependency(starter+"web", tag("optional", "true")),
				dependency(cloud+"starter-openfeign"))), "needs=lib feign !hikari !tomcat",
	},
	{
		"Resilience4j", pom("", bootParent("2.3.1"),
			dependencies(dependency("io.github.resilience4j:resilience4j-spring-boot2:1.5.0"))), "r4j=1.5.0",
	},
	{
		"a default profile", pom("", bootParent("3.3.5"), tag("properties", tag("stage", "none")),
			tag("profiles", profile("a", byDefault, "desk"), profile("b", "", "live"))), "stage=desk,${stage}",
	},
	{
		"a profile in maven.config", pom("", bootParent("3.3.5"),
			tag("profiles", profile("a", byDefault, "desk"), profile("b", "", "live"))) +
			"\n-- .mvn/maven.config --\n-Pb",
		"stage=live,${stage}",
	},
	{
		"a folder of resources", pom("", tag("profiles", profile("a", byDefault, "desk")), tag("build", tag("resources",
			tag("resource", tag("directory", "${basedir}/env/${stage}"), tag("filtering", "true"))))),
		"resources=env/desk stage=desk,desk",
	},
	{"a broken pom", "-- pom.xml --\n<project>\n<a></b>", "problem=2 ?tomcat"},
	{
		"a parent of itself",
		pom("", coordinates("x:a:1"), tag("parent", coordinates("x:a:1"), tag("relativePath", "."))),
		"boot=",
	},

	{"Groovy", `-- build.gradle --
buildscript {
  ext { bootVersion = '2.1.3.RELEASE' } // not '3.0.0'
  dependencies { classpath("org.springframework.boot:spring-boot-gradle-plugin:${bootVersion}") }
}
apply plugin: 'org.springframework.boot'
ext['cloudVersion'] = 'Greenwich.SR1'
configurations { compile.exclude module: 'spring-boot-starter-tomcat' }
dependencies {
  compile group: 'org.springframework.boot', name: 'spring-boot-starter-web'
  compile 'org.springframework.boot:spring-boot-starter-undertow',
    'org.springframework.cloud:spring-cloud-starter-openfeign'
  /* compile 'org.springframework.boot:spring-boot-starter-jdbc' */
  testCompile 'org.springframework.boot:spring-boot-starter-jdbc'
}
dependencyManagement { imports { mavenBom "org.springframework.cloud:spring-cloud-dependencies:$cloudVersion" } }`,
		"boot=2.1.3.RELEASE cloud=Greenwich.SR1 !tomcat undertow feign hystrix !hikari !ribbon"},
	{"Kotlin with subprojects", `-- settings.gradle.kts --
pluginManagement { val bootVersion: String by settings; plugins { id("org.springframework.boot") version bootVersion } }
include(
  "app",
  ":libs:data-access"
)
-- gradle.properties --
bootVersion = 3.2.1
cloud.version=2023.0.0
-- build.gradle.kts --
subprojects {
  dependencies {
    api(platform("org.springframework.cloud:spring-cloud-dependencies:${property("cloud.version")}"))
  }
  dependencies { implementation("org.springframework.cloud:spring-cloud-starter-openfeign") }
}
dependencies { implementation("org.springframework.boot:spring-boot-starter-undertow") }
-- app/build.gradle.kts --
dependencies {
  implementation(projects.libs.dataAccess)
  implementation("org.springframework.boot:spring-boot-starter-web") { exclude(module = "spring-boot-starter-tomcat") }
}
-- libs/data-access/build.gradle.kts --
dependencies { api("org.springframework.boot:spring-boot-starter-data-jpa") }`,
		"boot=3.2.1 cloud=2023.0.0 needs=libs/data-access hikari feign !tomcat !undertow !hystrix"},
	{"a catalogue", `-- build.gradle.kts --
plugins { alias(libs.plugins.spring.boot) }
dependencies { implementation(libs.bundles.web); implementation(libs.r4j.boot) }
-- gradle/libs.versions.toml --
[versions]
boot = "2.6.3"
[libraries]
web = { group = "org.springframework.boot", name = "spring-boot-starter-web" }
r4j-boot = "io.github.resilience4j:resilience4j-spring-boot2:1.7.1"
unused = { module = "org.springframework.boot:spring-boot-starter-jdbc" }
[bundles]
web = ["web"]
[plugins]
spring-boot = { id = "org.springframework.boot", version.ref = "boot" }`, "boot=2.6.3 r4j=1.7.1 tomcat !hikari"},
	{"a convention plugin", `-- build.gradle --
plugins { id 'shop.service' }
apply from: "$rootDir/gradle/more.gradle"
-- gradle/more.gradle --
ext.libraries = [jdbc: 'org.springframework.boot:spring-boot-starter-jdbc']
dependencies { implementation libraries.jdbc }
-- buildSrc/build.gradle --
dependencies { implementation 'org.springframework.boot:spring-boot-gradle-plugin:3.1.0' }
-- buildSrc/src/main/groovy/shop.service.gradle --
dependencies { implementation 'org.springframework.boot:spring-boot-starter-web' }`, "boot=3.1.0 tomcat hikari !feign"},
	{"a condition", `-- build.gradle --
plugins { id 'org.springframework.boot' version '3.3.5' }
dependencies {
  implementation 'org.springframework.boot:spring-boot-starter-web'
  if (withDatabase) { implementation 'org.springframework.boot:spring-boot-starter-jdbc' }
}`, "boot=3.3.5 tomcat ?hikari"},
	{"another's plugin", `-- build.gradle --
plugins { id 'x.service' version '1.0' }
dependencies { implementation 'org.springframework.boot:spring-boot-starter-web' }`, "boot= ?hikari"},
	{"Gradle's filter", `-- build.gradle --
ext.stage = 'desk'
processResources { filesMatching('*.yml') { expand(project.properties) } }`, "stage=@stage@,desk"},
}

func TestWhatABuildTells(t *testing.T) {
	for _, c := range cases {
		for _, archive := range []string{c.archive, strings.ReplaceAll(c.archive, " --\n", " --\n\uFEFF")} {
			modules := read(txtar.Parse([]byte(archive)).Files)
			m := modules[0]
			if m.Folder == "." && len(modules) > 1 {
				m = modules[1]
			}
			for want := range strings.FieldsSeq(c.want) {
				if got := facts(m); !slices.Contains(got, want) {
					t.Errorf("%s: no %s in %v", c.name, want, got)
				}
			}
		}
	}
}

func TestVersionsCompare(t *testing.T) {
	for text, want := range map[string][2]bool{ // before 2020.0, and at least 2.4
		"2.3.12.RELEASE": {true, false},
		"2.10.0":         {true, true},
		"Hoxton.SR12":    {true, true},
		"2020.0.6":       {false, true},
		"${unknown}":     {false, false},
	} {
		v := build.ParseVersion(text)
		if got := [2]bool{v.Before(2020, 0), v.AtLeast(2, 4)}; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

// FuzzNoModuleNeedsItself replaces one file of one case.
func FuzzNoModuleNeedsItself(f *testing.F) {
	for i, c := range cases {
		for j, file := range txtar.Parse([]byte(c.archive)).Files {
			f.Add(uint(i), uint(j), file.Data)
		}
	}
	f.Fuzz(func(t *testing.T, i, j uint, data []byte) {
		files := txtar.Parse([]byte(cases[i%uint(len(cases))].archive)).Files
		files[j%uint(len(files))].Data = data
		for _, m := range read(files) {
			if slices.Contains(m.Needs, m) {
				t.Errorf("%s needs itself: %v", m.Folder, facts(m))
			}
		}
	})
}
