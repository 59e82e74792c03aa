package frameworks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/spelling"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A Generation is a generation of frameworks, which decides some keys and defaults.
type Generation string

// The versions of each are those whose source the tables follow.
const (
	Netflix Generation = "netflix"
	Boot3   Generation = "boot3"
	XML     Generation = "xml"
)

var versions = map[Generation]string{
	Netflix: "Boot 2.3, Spring Cloud 2.2.10, Hystrix 1.5.18",
	Boot3:   "Boot 3.3, OpenFeign 4, Resilience4j 2.2",
	XML:     "Spring without Boot, HttpClient 4.5",
}

// GenerationNames are the names that ParseGeneration takes.
var GenerationNames = []string{string(Netflix), string(Boot3), string(XML)}

// ParseGeneration reads one's name.
func ParseGeneration(name string) (Generation, error) {
	if stack := Generation(strings.ToLower(name)); versions[stack] != "" {
		return stack, nil
	}
	return "", fmt.Errorf("there is no such stack; %s", spelling.Hint(name, GenerationNames))
}

// telltales are keys that only one stack has, the surest first.
var telltales = []struct {
	prefix string
	stack  Generation
}{
	{"spring.cloud.openfeign", Boot3}, {"spring.threads", Boot3},
	{"hystrix", Netflix}, {"ribbon", Netflix}, {"zuul", Netflix}, {"feign", Netflix},
}

func (r *reading) chooseStack(files []*spring.File) {
	if r.Generation != "" {
		r.assume("The stack is %s: %s.", r.Generation, versions[r.Generation])
		return
	}
	stack, reason := inferStack(files)
	r.Generation = stack
	r.assume("The stack is %s (%s), %s. If it is not, give --stack.", stack, versions[stack], reason)
}

func inferStack(files []*spring.File) (stack Generation, reason string) {
	var all []*spring.Property
	for _, f := range files {
		all = append(all, f.Properties()...)
	}
	for _, t := range telltales {
		if hasPrefix(all, t.prefix) {
			return t.stack, "going by its " + t.prefix + " keys"
		}
	}
	switch {
	case slices.ContainsFunc(all, func(p *spring.Property) bool { return slices.Index(p.Words(), "ribbon") == 1 }):
		return Netflix, "going by its ribbon keys"
	case slices.ContainsFunc(all, (*spring.Property).IsLegacyCondition):
		return Netflix, "going by its spring.profiles"
	case slices.ContainsFunc(files, (*spring.File).HasBeans) && !hasPrefix(all, "spring") && !hasPrefix(all, "server"):
		return XML, "going by its beans"
	default:
		return Boot3, "as no key says otherwise"
	}
}
