package build

import (
	"regexp"
	"strings"
)

var (
	// assignment captures a name and the string that it is given: x = "v", ext.x = 'v', set("x", "v"),
	// extra["x"] = "v", val x by extra("v"), and x: 'v' or "x" to "v" in a map.
	assignment = regexp.MustCompile(`(?:set\(\s*["']([\w.-]+)["']\s*,|([\w-]+)["']?\]?(?:\s*:\s*String)?\s*` +
		`(?:=|:|\bto\b|\bby\s+extra\s*\())\s*(["'].*?["'])\s*(?:[,)\]]|$)`)
	namedArgument = regexp.MustCompile(`\b(group|name|module|version)\s*[:=]\s*("[^"]*"|'[^']*'|[\w.]+)`)
	template      = regexp.MustCompile(`\$\{[^}]*\}|\$\w+(?:\.[a-zA-Z]\w*)*`)
	coordinate    = regexp.MustCompile(`^[\w.-]+:[\w.-]+(:|$)`)
	accessor      = regexp.MustCompile(`\blibs\.([\w.]+)`)
	// reference captures the last name in an expression such as rootProject.ext.x or Versions.x.
	reference = regexp.MustCompile(`(\w+)\W*$`)
)

// noteVariables records the strings that a statement assigns. A map's entry goes by its key alone.
func (p *gradleProject) noteVariables(text string) {
	if !strings.ContainsAny(text, `"'`) {
		return
	}
	for _, parts := range assignment.FindAllStringSubmatch(text, -1) {
		p.values[parts[1]+parts[2]] = p.evaluate(parts[3])
	}
}

// evaluate returns the value of a string literal, or of a reference to a variable or to the catalogue. It returns ""
// for any other expression.
func (p *gradleProject) evaluate(expression string) string {
	if strings.HasPrefix(expression, `"`) || strings.HasPrefix(expression, "'") {
		return p.interpolate(literals(expression)[0])
	}
	return p.lookUp(expression)
}

func (p *gradleProject) lookUp(expression string) string {
	if _, alias, found := strings.Cut(expression, "libs.versions."); found {
		alias, _, _ = strings.Cut(alias, ".get(")
		return p.catalogue.versions[alias]
	}
	if names := literals(expression); names != nil { // as in property("x")
		return p.values[names[0]]
	}
	if name := reference.FindStringSubmatch(expression); name != nil {
		return p.values[name[1]]
	}
	return ""
}

// interpolate fills the templates of a string.
func (p *gradleProject) interpolate(text string) string {
	filled := template.ReplaceAllStringFunc(text[:min(len(text), longestValue)], p.lookUp)
	return filled[:min(len(filled), longestValue)]
}

// namedArguments returns the expressions that a call gives as its group, name, module and version.
func namedArguments(text string) map[string]string {
	arguments := map[string]string{}
	for _, parts := range namedArgument.FindAllStringSubmatch(text, -1) {
		arguments[parts[1]] = parts[2]
	}
	return arguments
}

// artifactsIn returns the artifacts that a statement names, in any of Gradle's notations.
func (p *gradleProject) artifactsIn(text string) []artifact {
	if strings.Contains(text, "group") {
		if named := namedArguments(text); named["group"] != "" && named["name"] != "" {
			return []artifact{{p.evaluate(named["group"]), p.evaluate(named["name"]), p.evaluate(named["version"])}}
		}
	}
	candidates := literals(text)
	if candidates == nil {
		candidates = []string{p.lookUp(text)}
	}
	artifacts := p.catalogueArtifacts(text)
	for _, candidate := range candidates {
		if candidate = p.interpolate(candidate); !coordinate.MatchString(candidate) {
			continue
		}
		a := parseCoordinates(candidate)
		if _, added, isSum := strings.Cut(text, "+"); isSum && a.version == "" {
			a.version = p.lookUp(added)
		}
		artifacts = append(artifacts, a)
	}
	return artifacts
}

// catalogueArtifacts returns the artifacts that a statement takes from the catalogue.
func (p *gradleProject) catalogueArtifacts(text string) []artifact {
	var artifacts []artifact
	for _, parts := range accessor.FindAllStringSubmatch(text, -1) {
		alias := strings.TrimSuffix(strings.TrimSuffix(parts[1], ".get"), ".asProvider")
		artifacts = append(artifacts, p.catalogue.artifacts[alias]...)
	}
	return artifacts
}
