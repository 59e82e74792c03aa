package project_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pooltop/pooltop/internal/javaconf/project"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

const (
	resources  = "src/main/resources/"
	properties = "\n-- " + resources + "application.properties --\n"
	web        = "org.springframework.boot:spring-boot-starter-web"
	mainClass  = "import org.springframework.boot.autoconfigure.*;\n@SpringBootApplication class Main {}\n"
)

func file(name, content string) string { return "\n-- " + name + " --\n" + content + "\n" }

func cloud(name string) string { return "org.springframework.cloud:spring-cloud-" + name }

// bootPOM returns a pom with Boot's parent, and dependencies written as GROUP:ID.
func bootPOM(version, id string, dependencies ...string) string {
	text := "<project><parent><groupId>org.springframework.boot</groupId>" +
		"<artifactId>spring-boot-starter-parent</artifactId><version>" + version + "</version></parent>" +
		"<groupId>example</groupId><artifactId>" + id + "</artifactId><dependencies>"
	for _, dependency := range dependencies {
		group, id, _ := strings.Cut(dependency, ":")
		text += "<dependency><groupId>" + group + "</groupId><artifactId>" + id + "</artifactId></dependency>"
	}
	return text + "</dependencies></project>"
}

// module returns the pom of a module on Boot 3 whose folder is its name.
func module(name string, dependencies ...string) string {
	return file(name+"/pom.xml", bootPOM("3.3.5", name, dependencies...))
}

// unpack writes a txtar archive into a new folder, and makes that the working directory.
func unpack(t testing.TB, archive string) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := txtar.Write(txtar.Parse([]byte(archive)), "."); err != nil {
		t.Fatal(err)
	}
}

func find(t *testing.T, name string, paths ...string) []*spring.Project {
	t.Helper()
	projects, err := project.Find(paths, name)
	if err != nil {
		t.Fatal(err)
	}
	return projects
}

// sizes returns FOLDER=VALUE for the key size in each application.
func sizes(t *testing.T, projects []*spring.Project) string {
	t.Helper()
	var all []string
	for _, p := range projects {
		env, err := spring.NewEnvironment(p, p.Build.Boot, nil)
		if err != nil {
			t.Fatal(err)
		}
		value := "unset"
		if found := env.Lookup("size", spring.Relaxed); found != nil {
			resolved := env.Resolve(found[0])
			value = resolved.Text
			if resolved.Missing != "" {
				value = fmt.Sprint("unknown", resolved.SetAt)
			}
		}
		all = append(all, p.Folder+"="+value)
	}
	return filepath.ToSlash(strings.Join(all, " "))
}

type sizeCase struct{ name, archive, paths, want string }

func checkSizes(t *testing.T, cases []sizeCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			unpack(t, c.archive)
			if got := sizes(t, find(t, "", strings.Fields(c.paths)...)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestOnlyWhatIsOnTheClasspathCounts(t *testing.T) {
	app := file("pom.xml", bootPOM("3.3.5", "shop", web)) + file(resources+"application.yml", "size: 1")
	twoModules := file("pom.xml", "<project><modules><module>app</module></modules></project>") +
		module("app", "example:lib") + module("lib", web) +
		file("app/src/main/java/Main.java", mainClass) + file("lib/"+resources+"application.yml", "size: 2")
	renamed := func(statement string) string {
		return file("settings.gradle", "include 'app', 'lib'\n"+statement) +
			file("app/build.gradle", "dependencies { implementation project(':x-lib') }") +
			file("app/src/main/java/Main.java", mainClass) + file("lib/"+resources+"application.yml", "size: 2")
	}
	checkSizes(t, []sizeCase{
		{"tests", app + file("src/integrationTest/resources/application.properties", "size=2"), ".", ".=1"},
		{"another source set", app + file("src/perf/resources/application.properties", "size=2"), ".", ".=1"},
		{"a sample", app + file("docs/application.properties", "size=2"), ".", ".=1"},
		{"a folder of resources", app + file(resources+"old/application.properties", "size=2"), ".", ".=1"},
		{"a template", app + file("ops/application.yml", "{{ if .x }}\n: ["), ".", ".=1"},
		{"config/ beside the jar", app + file("config/application.yml", "size: 2"), ".", ".=2"},
		{"a named sample", app + file("docs/application.yml", "size: 2"), ". docs/application.yml", ".=2"},
		{"the folder of a sample", app + file("docs/application.yml", "size: 2"), "docs", "docs=2"},
		{"the folder of resources", app, resources, ".=1"},
		{"the folder of tests", app + file("src/test/resources/application.yml", "size: 2"), "src/test", "src/test=2"},
		{"a library", twoModules, ".", "app=2"},
		{"a renamed library", renamed(`rootProject.children.each {it.name="x-${it.name}"}`), ".", "app=2"},
		{"a library renamed alone", renamed(`project(":lib").name = "x-lib"`), ".", "app=2"},
		{
			"a placeholder that the build leaves for Spring",
			file("build.gradle", "processResources { expand(project.properties) }") +
				file("gradle.properties", "n=2\nm=3") + file(resources+"application.yml", `size: "${n}\${m}"`+"\nm: 4"),
			".", ".=24",
		},
		{"a library outside the named folder", twoModules, "app", "app=2"},
		{"a library by itself", strings.Replace(twoModules, ">app<", ">lib<", 1), "lib", "lib=2"},
		{"a hidden resource", twoModules + file("app/"+resources+"application.yml", "other: 1"), ".", "app=unset"},
		{
			"a module that nothing runs",
			twoModules + module("old") + file("old/"+resources+"application.yml", "size: 3"),
			".", "app=2",
		},
		{"a broken file of another profile", app + file(resources+"application-old.yml", ": ["), ".", ".=1"},
		{"a library that runs", twoModules + file("lib/src/main/java/Main.java", mainClass), ".", "app=2 lib=2"},
		{
			"a property source", twoModules + file("app/"+resources+"pools.properties", "size=3\nbig=4") +
				file("app/src/main/java/Pools.java", `@PropertySource("classpath:pools.properties") class Pools {}`) +
				file("app/"+resources+"application.properties", "size=${big}"), ".", "app=4",
		},
		{
			"no build",
			file("a/"+resources+"application.yml", "size: 1") + file("a/target/application.yml", "size: 3") +
				file("b/config/application.yml", "size: 2") + file(".git/application.yml", "size: 4"), ".", "a=1 b=2",
		},
		{"one of two env files", app + file(".env", "SIZE=2") + file("prod.env", "SIZE=3"), ".", ".=2"},
	})
}

func TestSourcesAreTheMainCodeOfTheApplicationAndItsLibraries(t *testing.T) {
	unpack(t, module("app", "example:lib")+module("lib")+module("other")+
		file("app/src/main/java/adapter/out/Main.java", mainClass)+file("app/src/test/java/MainTest.java", "")+
		file("lib/src/main/kotlin/Lib.kt", "")+file("other/src/main/java/Other.java", ""))
	projects := find(t, "", ".")
	const want = "[app/src/main/java/adapter/out/Main.java lib/src/main/kotlin/Lib.kt]"
	if got := filepath.ToSlash(fmt.Sprint(projects[0].Sources)); got != want || len(projects) != 1 {
		t.Errorf("got %s in %d applications, want %s in one", got, len(projects), want)
	}
}

func TestImportsAreFollowed(t *testing.T) {
	imports := func(locations string) string {
		return file("pom.xml", bootPOM("3.3.5", "shop", web)) +
			file(resources+"application.yml", "size: 1\nname: b\nspring.config.import: "+locations) +
			file(resources+"a.yml", "size: 2") + file(resources+"b.properties", "size=3")
	}
	prod := file(".env", "SPRING_PROFILES_ACTIVE=prod")
	checkSizes(t, []sizeCase{
		{"a resource", imports("classpath:a.yml"), ".", ".=2"},
		{"a list", imports("[b.properties, 'optional:classpath:/a.yml']"), ".", ".=2"},
		{"commas", imports("a.yml, b.properties"), ".", ".=3"},
		{"a placeholder", imports("${name}.properties"), ".", ".=3"},
		{
			"a profile's variant",
			imports("a.yml, b.properties") + prod + file(resources+"a-prod.yml", "size: 4"),
			".", ".=4",
		},
		{"below a profile", imports("a.yml") + prod + file(resources+"application-prod.yml", "size: 4"), ".", ".=4"},
		{"a folder", imports("classpath:/more/") + file(resources+"more/application.yml", "size: 4"), ".", ".=4"},
		{"a hint", imports("file:./local[.properties]") + file("local", "size=4"), ".", ".=4"},
		{
			"a cycle",
			imports("c.yml") + file(resources+"c.yml", "size: 4\nspring.config.import: application.yml"),
			".", ".=4",
		},
		{"a variable", imports("''") + file(".env", "SPRING_CONFIG_IMPORT=classpath:a.yml"), ".", ".=2"},
		{"a named file", imports("classpath:a.yml"), resources + "application.yml", "=2"},
		{"before Boot 2.4", strings.Replace(imports("a.yml"), "3.3.5", "2.3.12", 1), ".", ".=1"},
		{
			"a library's resource",
			module("app", "example:lib") + module("lib") + file("lib/"+resources+"db.yml", "size: 2") +
				file("app/"+resources+"application.yml", "spring.config.import: db.yml"), ".", "app=2",
		},
	})
}

func TestAConfigServerServesItsClients(t *testing.T) {
	system := func(boot, locations, clientFile, clientText string, more ...string) string {
		return module("server", cloud("config-server")) +
			file("server/"+resources+"application.yml",
				"spring.cloud.config.server.native.searchLocations: "+locations) +
			file("served/application.yml", "size: 2") +
			file("shop/pom.xml", bootPOM(boot, "shop", append(more, cloud("starter-config"))...)) +
			file("shop/"+resources+clientFile, "size: 1\nspring.application.name: till\n"+clientText)
	}
	const imports = "spring.config.import: 'optional:configserver:'\n"
	modern := system("3.3.5", "file:../served", "application.yml", imports)
	old := system("2.3.12", "file:///${user.home}/served/", "bootstrap.yml", "")
	own := file("served/till.properties", "size=3")
	checkSizes(t, []sizeCase{
		{"the shared file", modern, ".", "server=unset shop=2"},
		{"the client's file", modern + own, ".", "server=unset shop=3"},
		{
			"a profile", modern + own + file(".env", "SPRING_PROFILES_ACTIVE=eu") +
				file("served/application-eu.yml", "size: 4"), ".", "server=unset shop=4",
		},
		{"a variable beats an import", modern + file("shop/.env", "SIZE=5"), ".", "server=unset shop=5"},
		{"bootstrap beats a variable", old + file("shop/.env", "SIZE=5"), ".", "server=unset shop=2"},
		{
			"override-none", old + file("served/till.yml", "spring.cloud.config.override-none: true"),
			".", "server=unset shop=1",
		},
		{"turned off", old + file(".env", "SPRING_CLOUD_CONFIG_ENABLED=false"), ".", "server=unset shop=1"},
		{"no bootstrap", system("3.3.5", "file:/served", "bootstrap.yml", ""), ".", "server=unset shop=unset"},
		{
			"bootstrap's starter", system("3.3.5", "file:/served", "bootstrap.yml", "", cloud("starter-bootstrap")),
			".", "server=unset shop=2",
		},
		{
			"a folder for each", system("3.3.5", "'file:/served/{application}'", "application.yml", imports) +
				file("served/till/application.yml", "size: 6"), ".", "server=unset shop=6",
		},
	})
}

func TestADeploymentSetsVariables(t *testing.T) {
	app := func(name string) string {
		return module(name, web) + file(name+"/"+resources+"application.properties", "size=${SLOTS:1}")
	}
	one, two := app("shop"), app("shop")+app("till")
	compose := file("compose.yml", "services:\n  web: {build: ./shop, environment: [SLOTS=2]}")
	image := file("shop/Dockerfile", "ARG N=7\nFROM jdk\nENV A=\"x y\" \\\n  # the pool\n  SLOTS=${N}")
	chart := file("chart/Chart.yaml", "name: store") + file("chart/values.yaml", "env: {SLOTS: 3}")
	checkSizes(t, []sizeCase{
		{"by its folder", two + compose, ".", "shop=2 till=1"},
		{
			"by its image", two + file("compose.yml", "services:\n  a: {image: x/my-till:1, environment: {SLOTS: 2}}"),
			".", "shop=1 till=2",
		},
		{"a Dockerfile", one + image, ".", "shop=7"},
		{"Compose over a Dockerfile", one + image + compose, ".", "shop=2"},
		{"a Dockerfile's earlier stage", one + image + "FROM jre", ".", "shop=1"},
		{"a Dockerfile's command", one + image + `CMD ["java", "-Dsize=8", "-jar", "a.jar"]`, ".", "shop=8"},
		{"an argument of the build", one + file("Dockerfile", "ARG N\nENV SLOTS $N"), ".", "shop=unknown[]"},
		{
			"a service that extends another", one +
				file("compose.yml", "services:\n  web: {build: ./shop, extends: {file: ops/all.yml, service: a}}") +
				file("ops/all.yml", "services:\n  a: {extends: b}\n  b: {env_file: vars, extends: a}") +
				file("ops/vars", "SLOTS=6"),
			".", "shop=6",
		},
		{"the only application", one + chart, ".", "shop=3"},
		{"a chart of neither", two + chart, ".", "shop=unknown[chart/values.yaml:1] till=unknown[chart/values.yaml:1]"},
		{"a section of a chart", two + file("chart/values.yaml", "till: {env: {SLOTS: 3}}"), ".", "shop=1 till=3"},
		{
			"a database", one + file("compose.yml", "services:\n  db: {image: postgres, environment: {SLOTS: 2}}"),
			".", "shop=1",
		},
		{
			"two that differ", one + chart + file("chart/values-prod.yaml", "env: {SLOTS: 4}"),
			".", "shop=unknown[chart/values-prod.yaml:1 chart/values.yaml:1]",
		},
		{"two that agree", one + chart + file("chart/values-prod.yaml", "replicas: 4"), ".", "shop=3"},
		{"the named one", one + chart + compose, ". chart/values.yaml", "shop=3"},
		{
			"a mounted location", one + file("conf/shop.yml", "other: 2") + file("compose.yml", "services:\n  shop:\n"+
				"    {volumes: ['./conf:/c:ro'], environment: ['SPRING_CONFIG_LOCATION=file:/c/shop.yml']}"),
			".", "shop=unset",
		},
		{
			"an additional location",
			one + file("conf/application.yml", "size: 2") + file("compose.yml", "services:\n  shop:\n"+
				"    {volumes: ['$PWD/conf:/conf'], command: ['--spring.config.additional-location=file:/conf/']}"),
			".", "shop=2",
		},
		{
			"a ConfigMap that no workload takes",
			one + file("k8s/map.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: shop}, data: {SLOTS: '2'}}"),
			".", "shop=unknown[k8s/map.yaml:1]",
		},
		{"an example", one + file("examples/compose.yml", "services: {shop: {environment: [SLOTS=2]}}"), ".", "shop=1"},
		{"one for tests", one + strings.Replace(compose, "compose", "compose.test", 1), ".", "shop=1"},
	})
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	unpack(t, file("pom.xml", "<project>\n<password>hunter2&</project>")+properties+file("compose.yml", "a:\n\tb: c"))
	got := fmt.Sprint(find(t, "", ".")[0].Assumptions)
	if !strings.Contains(got, "pom.xml:2") || !strings.Contains(got, "compose.yml:2") || strings.Contains(got, "hunt") {
		t.Errorf("the assumptions are %s", got)
	}
}

func TestAManifestThatCannotBeReadIsNamedUnlessItIsATemplate(t *testing.T) {
	unpack(t, module("shop", web)+file("shop/"+resources+"application.yml", "size: 1")+
		file("k8s/shop.yaml", "apiVersion: v1\nmetadata:\n\tname: shop")+
		file("k8s/template.yaml", "apiVersion: v1\n{{ if .a }}\nkind: Pod\n{{ end }}"))
	got := fmt.Sprint(find(t, "", ".")[0].Assumptions)
	if !strings.Contains(got, "shop.yaml:3") || strings.Contains(got, "template.yaml") {
		t.Errorf("got %s", got)
	}
}

func TestEveryApplicationCanBeNamed(t *testing.T) {
	unpack(t, file("pom.xml", bootPOM("3.3.5", "store"))+file(resources+"application.yml", "size: 1")+
		file("apps/a/pom.xml", bootPOM("3.3.5", "shop"))+file("apps/a/"+resources+"application.yml", "size: 2")+
		file("apps/b/"+resources+"application.yml", "size: 3\nspring.application.name: till"))
	wants := map[string]string{"": ".=1", ".": ".=1", "apps/a": "apps/a=2", "shop": "apps/a=2", "till": "apps/b=3"}
	for name, want := range wants {
		p, err := project.FindOne([]string{"."}, name)
		if err != nil {
			t.Fatal(err)
		}
		if got := sizes(t, []*spring.Project{p}); got != want {
			t.Errorf("%q is %s, want %s", name, got, want)
		}
	}
	if got := filepath.ToSlash(fmt.Sprint(find(t, "till", ".")[0].Arguments)); got != "[. --app apps/b]" {
		t.Errorf("the arguments are %s", got)
	}
	for _, name := range []string{"", "nothing"} {
		_, err := project.FindOne([]string{"apps"}, name)
		if !strings.Contains(fmt.Sprint(err), filepath.Join("apps", "b")) {
			t.Errorf("the error for %q does not list the applications: %v", name, err)
		}
	}
}

func TestAnotherSourceSetIsNoCodeOfTheApplication(t *testing.T) {
	unpack(t, file("pom.xml", bootPOM("3.3.5", "shop", web))+properties+file("src/integration/java/Stub.java", ""))
	if sources := find(t, "", ".")[0].Sources; sources != nil {
		t.Errorf("got %v", sources)
	}
}

func TestCodeInAnotherLanguageIsAmongTheSources(t *testing.T) {
	unpack(t, module("shop", web)+file("shop/src/main/java/Main.java", mainClass)+
		file("shop/src/main/groovy/Pay.groovy", "")+file("shop/ci/Build.groovy", ""))
	if got := find(t, "", ".")[0].Sources; len(got) != 2 {
		t.Errorf("got %q", got)
	}
}
