package frameworks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A Generation is a set of framework versions that go together. It decides some keys and defaults. The build tells
// it, or users choose it with --stack.
type Generation string

// The generations.
const (
	// Netflix is Boot up to 2.3, whose Spring Cloud has Hystrix, Ribbon and Zuul.
	Netflix Generation = "netflix"
	// Boot2 is Boot 2.4 to 2.7, whose Spring Cloud has none of those, though Feign's keys are as before.
	Boot2 Generation = "boot2"
	// Boot3 is Boot 3 and later.
	Boot3 Generation = "boot3"
	XML   Generation = "xml"
)

// releases stand for each generation where the build gives no versions.
var releases = map[Generation]struct{ description, boot, resilience4j string }{
	Netflix: {"Boot 2.3, Spring Cloud 2.2.10, Hystrix 1.5.18", "2.3", "1.7"},
	Boot2:   {"Boot 2.7, OpenFeign 3.1, Resilience4j 1.7", "2.7", "1.7"},
	Boot3:   {"Boot 3.3, OpenFeign 4, Resilience4j 2.2", "3.3", "2.2"},
	XML:     {"Spring without Boot, HttpClient 4.5", "2.3", "1.7"},
}

// GenerationNames are the names that ParseGeneration takes.
var GenerationNames = []string{string(Netflix), string(Boot2), string(Boot3), string(XML)}

// ParseGeneration returns the generation of that name, in any case.
func ParseGeneration(name string) (Generation, error) {
	generation := Generation(strings.ToLower(name))
	if _, known := releases[generation]; known {
		return generation, nil
	}
	return "", fmt.Errorf("there is no such stack; %s", spelling.Hint(name, GenerationNames))
}

// chooseStack returns the generation that the user gave, or else that of the build, or else that which the keys
// suggest. It reports which. A build that contradicts the user is set aside.
func chooseStack(report *report, given Generation, project *spring.Project) stack {
	b := project.Build
	built := generationOf(b)
	switch {
	case built != "" && (given == "" || given == built):
		report.assume("The stack is %s: the build has %s.", built, versionsOf(b))
		return stack{generation: built, build: b}
	case given != "":
		report.assume("The stack is %s: %s.", given, releases[given].description)
		if built != "" {
			b = build.Build{Resilience4j: b.Resilience4j} // which no generation fixes
		}
		return stack{generation: given, build: b}
	}
	inferred, evidence := inferGeneration(project)
	reason := "as no key says otherwise"
	if evidence != "" {
		reason = "going by its " + evidence
	}
	description := releases[inferred].description
	report.assume("The stack is %s (%s), %s. If that is wrong, give --stack.", inferred, description, reason)
	return stack{generation: inferred, build: b, guessed: evidence == ""}
}

// generationOf returns the generation of a build, or "" if the build has no version of Boot or of Spring Cloud.
func generationOf(b build.Build) Generation {
	switch {
	case b.Boot.AtLeast(3, 0), !b.Boot.Known() && b.Cloud.AtLeast(2022, 0):
		return Boot3
	case b.HasNetflixCloud():
		return Netflix
	case b.Boot.Known(), b.Cloud.Known():
		return Boot2
	default:
		return ""
	}
}

func versionsOf(b build.Build) string {
	var versions []string
	add := func(name string, version build.Version) {
		if version.Known() {
			versions = append(versions, name+" "+version.Text)
		}
	}
	add("Boot", b.Boot)
	add("Spring Cloud", b.Cloud)
	add("Resilience4j", b.Resilience4j)
	return strings.Join(versions, ", ")
}

// distinctivePrefixes begin the keys that only one generation has. The surest prefix is first.
var distinctivePrefixes = []struct {
	prefix     string
	generation Generation
}{
	{"spring.cloud.openfeign", Boot3},
	{"spring.threads", Boot3},
	{"hystrix", Netflix},
	{"ribbon", Netflix},
	{"zuul", Netflix},
	{"feign", Netflix},
}

// inferGeneration looks at every document, active or not. The evidence is a phrase for the report, or "".
func inferGeneration(project *spring.Project) (generation Generation, evidence string) {
	var all []*spring.Property
	for _, f := range project.Files {
		all = append(all, f.Properties()...)
	}
	if env, err := spring.NewEnvironment(project, build.Version{}, nil); err == nil { // Read reports the error
		all = append(all, env.Properties...) // which has those of the imports
	}
	for _, d := range distinctivePrefixes {
		if hasPrefix(all, d.prefix) {
			return d.generation, d.prefix + " keys"
		}
	}
	isNamedRibbonKey := func(p *spring.Property) bool { return slices.Index(p.Words(), "ribbon") == 1 }
	hasBootKeys := hasPrefix(all, "spring") || hasPrefix(all, "server")
	switch {
	case slices.ContainsFunc(all, isNamedRibbonKey):
		return Netflix, "ribbon keys"
	case slices.ContainsFunc(all, (*spring.Property).IsLegacyCondition):
		return Netflix, "spring.profiles"
	case slices.ContainsFunc(project.Files, (*spring.File).HasBeans) && !hasBootKeys:
		return XML, "beans"
	default:
		return Boot3, ""
	}
}
