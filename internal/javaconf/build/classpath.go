package build

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// An artifact is a jar or a pom. Any part is empty if the build does not give it.
type artifact struct{ group, id, version string }

// A dependency is an artifact, or a module of the repository, that a module has at run time.
type dependency struct {
	artifact
	module *Module
	// exclusions are left out of what the dependency brings. An empty part of an exclusion matches anything.
	exclusions []artifact
	// private is true if the modules that depend on the declaring module do not get this dependency.
	private bool
}

const (
	bootGroup         = "org.springframework.boot"
	cloudGroup        = "org.springframework.cloud"
	resilience4jGroup = "io.github.resilience4j"
)

//go:embed starters.txt
var startersText string

// starters maps an artifact's ID to the words of its row in starters.txt.
var starters = sync.OnceValue(func() map[string][]string {
	rows := map[string][]string{}
	for line := range strings.Lines(startersText) {
		if id, brought, isRow := strings.Cut(line, ":"); isRow && line[0] != '#' {
			rows[id] = strings.Fields(brought)
		}
	}
	return rows
})

var (
	// plainGroups publish libraries that bring no server, pool or guard, apart from their starters.
	plainGroups = regexp.MustCompile(`^(` +
		`org\.springframework(\.(boot|cloud|data|security|kafka|retry|session|amqp))?$|` +
		`io\.github\.(resilience4j|openfeign)|io\.(micrometer|projectreactor|jsonwebtoken|swagger|springfox|netty)|` +
		`org\.(apache\.(commons|httpcomponents|logging|poi|kafka)|jetbrains|slf4j|hibernate|flywaydb|mapstruct)|` +
		`org\.(springdoc|webjars|mybatis|postgresql|hsqldb|aspectj|bouncycastle|glassfish\.jaxb|ehcache|yaml)|` +
		`com\.(fasterxml|google\.(guava|code|protobuf)|squareup|github\.ben-manes|oracle|microsoft\.sqlserver)|` +
		`jakarta\.|javax\.|commons-|ch\.qos|net\.logstash|cn\.hutool|joda-time)`)
	netflixName = regexp.MustCompile(`netflix|hystrix|ribbon|zuul|turbine`)
)

// bringsNoFramework reports whether an artifact that starters.txt lacks can be trusted to bring no framework.
func (a artifact) bringsNoFramework() bool {
	isOthersStarter := strings.Contains(a.id, "starter") &&
		a.group != bootGroup && a.group != cloudGroup && a.group != "org.springdoc"
	return plainGroups.MatchString(a.group) && !isOthersStarter && !netflixName.MatchString(a.id)
}

func (d dependency) isExcluded(by []artifact) bool {
	return slices.ContainsFunc(by, func(exclusion artifact) bool {
		if exclusion.id != "" {
			return exclusion.id == d.id
		}
		return exclusion.group == "" || exclusion.group == d.group
	})
}

// resolve works out the module's Build and Needs. As in Maven, the shortest path to an artifact decides what is
// excluded below that artifact.
func (m *Module) resolve() {
	b := &m.Build
	b.noteVersions(m.versioned)
	b.libraries = map[Library]bool{}
	b.frameworksKnown = !m.partlyKnown && len(m.dependencies) > 0
	b.allKnown = b.frameworksKnown
	visited := map[*Module]bool{m: true}
	for queue := slices.Clone(m.dependencies); len(queue) > 0; queue = queue[1:] {
		var brought []dependency
		switch d := queue[0]; {
		case d.module != nil && !visited[d.module]:
			visited[d.module] = true
			m.Needs = append(m.Needs, d.module)
			brought = b.addModule(d.module)
		case d.module == nil && !b.libraries[Library(d.id)]:
			brought = b.addArtifact(d.artifact)
		}
		for _, d := range brought {
			if !d.private && !d.isExcluded(queue[0].exclusions) {
				d.exclusions = slices.Concat(d.exclusions, queue[0].exclusions)
				queue = append(queue, d)
			}
		}
	}
	b.allKnown = b.allKnown && b.frameworksKnown
	if b.libraries[CloudCircuitBreaker] && b.Cloud.AtLeast(2020, 0) {
		b.Resilience4j = cmp.Or(b.Resilience4j, resilience4jOfTrain(b.Cloud))
	}
}

// resilience4jOfTrain returns the earliest Resilience4j that a release train of Spring Cloud, from 2020.0, ends with.
func resilience4jOfTrain(train Version) Version {
	switch {
	case train.AtLeast(2023, 0):
		return ParseVersion("2.2 or later")
	case train.AtLeast(2022, 0):
		return ParseVersion("2.0")
	default:
		return ParseVersion("1.7")
	}
}

// addModule records a module of the repository, and returns the module's dependencies.
func (b *Build) addModule(m *Module) []dependency {
	b.noteVersions(m.versioned)
	b.frameworksKnown = b.frameworksKnown && !m.partlyKnown
	return m.dependencies
}

// addArtifact records an artifact, and returns what the artifact brings.
func (b *Build) addArtifact(a artifact) (brought []dependency) {
	b.libraries[Library(a.id)] = true
	if a.group == cloudGroup {
		b.libraries[CloudContext] = true
	}
	row, listed := starters()[a.id]
	if !listed {
		b.allKnown = false
		b.frameworksKnown = b.frameworksKnown && a.bringsNoFramework()
	}
	for _, word := range row {
		condition, id, isConditional := strings.Cut(word, ":")
		if !isConditional {
			id = word
		}
		switch {
		case word == "...":
			b.allKnown = false
		case isConditional && !strings.HasPrefix(condition, "not") && !b.Boot.Known() && !b.Cloud.Known():
			b.frameworksKnown = false
		case !isConditional || b.meets(condition):
			brought = append(brought, dependency{artifact: artifact{id: id}})
		}
	}
	return brought
}

// meets reports whether the versions meet a condition of starters.txt.
func (b *Build) meets(condition string) bool {
	isBoot3 := b.Boot.AtLeast(3, 0) || b.Cloud.AtLeast(2022, 0)
	switch condition {
	case "netflix":
		return b.HasNetflixCloud()
	case "notBoot1":
		return !b.Boot.Before(2, 0)
	case "notBoot4":
		return !b.Boot.AtLeast(4, 0)
	case "boot2":
		return !isBoot3
	default:
		return isBoot3
	}
}

// noteVersions takes each version that is not yet known from the first of the artifacts that has it.
func (b *Build) noteVersions(artifacts []artifact) {
	for _, a := range artifacts {
		version := ParseVersion(a.version)
		switch {
		case a.group == bootGroup:
			b.Boot = cmp.Or(b.Boot, version)
		case a.id == "spring-cloud-dependencies" || a.id == "spring-cloud-starter-parent":
			b.Cloud = cmp.Or(b.Cloud, version)
		case a.group == resilience4jGroup:
			b.Resilience4j = cmp.Or(b.Resilience4j, version)
		}
	}
}
