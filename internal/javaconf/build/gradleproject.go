package build

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A gradleProject goes through the scripts that configure one project, and fills in the project's module.
type gradleProject struct {
	*gradleBuild
	path   string
	module *Module
	values variables
	// exclusions apply to every dependency.
	exclusions []artifact
	// applied holds the scripts that have been read for the project itself.
	applied map[string]bool
	// placeholder is that of the project's resources.
	placeholder *regexp.Regexp
}

// A scope is where a statement stands.
type scope struct {
	// applies is true if the statement configures the project, and not only a parent or a sibling.
	applies bool
	// inherited is true in a parent's script.
	inherited bool
	// conditional is true if only running the script would tell whether the statement takes effect.
	conditional bool
	// block is the first word of the innermost of the blocks that matter, such as dependencies.
	block string
}

func newGradleProject(g *gradleBuild, projectPath string) *gradleProject {
	return &gradleProject{
		gradleBuild: g,
		path:        projectPath,
		module:      g.modules[projectPath],
		values:      variables{},
		applied:     map[string]bool{},
	}
}

func (p *gradleProject) describe() {
	m := p.module
	m.Problem = p.catalogue.problem
	m.Resources = []Resource{{Folder: path.Join(m.Folder, usualResources)}}
	p.values.addFile(p.files, path.Join(p.root, "gradle.properties"))
	p.values.addFile(p.files, path.Join(m.Folder, "gradle.properties"))
	for _, name := range p.logic {
		p.read(p.scripts[name].statements, scope{})
	}
	p.readScript(p.fileIn(p.root, gradleSettingsFiles), scope{})
	for end, c := range p.path {
		if c == ':' {
			parent := path.Join(p.root, strings.ReplaceAll(p.path[:end], ":", "/"))
			p.readScript(p.fileIn(parent, gradleBuildFiles), scope{inherited: true})
		}
	}
	inherited := m.versioned
	m.versioned = nil
	p.readScript(m.Build.File, scope{applies: true})

	m.versioned = slices.Concat(m.versioned, inherited,
		[]artifact{{group: bootGroup, version: p.values["springBootVersion"]}})
	m.dependencies = slices.DeleteFunc(m.dependencies, func(d dependency) bool { return d.isExcluded(p.exclusions) })
	for i := range m.dependencies {
		m.dependencies[i].exclusions = append(m.dependencies[i].exclusions, p.exclusions...)
	}
	for i := range m.Resources {
		m.Resources[i].placeholder = p.placeholder
		m.Resources[i].values = p.values
	}
}

// readScript reads the script of that name, if the name is not empty.
func (p *gradleProject) readScript(name string, in scope) {
	if name == "" || p.applied[name] {
		return
	}
	p.applied[name] = true
	s := p.scripts[name] // a script that is not in the repository is not whole
	p.module.partlyKnown = p.module.partlyKnown || !s.whole
	p.module.Problem = cmp.Or(p.module.Problem, s.problem)
	p.read(s.statements, in)
}

var firstWord = regexp.MustCompile(`^["']?(\w*)`)

func (p *gradleProject) read(statements []statement, in scope) {
	for _, s := range statements {
		word := firstWord.FindStringSubmatch(s.text)[1]
		p.noteVariables(s.text)
		p.module.versioned = append(p.module.versioned, p.artifactsIn(s.text)...)
		switch {
		case word == "apply" || in.block == "plugins":
			p.applyPlugin(s.text, in)
		case !in.applies:
		case in.block == "dependencies" && !slices.Contains(branches, word):
			p.addDependencies(word, s, in)
			continue
		case (word == "configurations" || in.block == "configurations") && excludeCall.MatchString(s.text):
			if !mentionsTests(s.text) {
				p.exclusions = append(p.exclusions, exclusionIn(s.text))
			}
		default:
			p.noteResources(s.text, in)
		}
		p.read(s.block, p.enter(word, s.text, in))
	}
}

// branches begin the blocks that may or may not run.
var branches = []string{"if", "else", "when", "switch", "for"}

func mentionsTests(text string) bool {
	before, _, _ := strings.Cut(text, "exclude")
	return strings.Contains(strings.ToLower(before), "test")
}

// enter returns the scope inside the block of a statement.
func (p *gradleProject) enter(word, text string, in scope) scope {
	switch word {
	case "allprojects":
		in.applies = true
	case "subprojects":
		in.applies = in.inherited
	case "project":
		if names := literals(text); len(names) > 0 {
			in.applies = absolutePath(names[0]) == p.path
		}
	case "configure":
		in.applies = in.applies || in.inherited
		in.conditional = true
	case "buildscript", "pluginManagement", "dependencyManagement", "constraints":
		in.applies = false
	case "plugins", "dependencies", "resources":
		in.block = word
	case "configurations":
		in.block = word
		in.applies = in.applies && !mentionsTests(text)
	default:
		in.conditional = in.conditional || slices.Contains(branches, word)
		in.applies = in.applies && !mentionsTests(word)
		if strings.HasSuffix(text, ".resources") {
			in.block = "resources"
		}
	}
	return in
}

var (
	// plainPlugins add nothing to the classpath.
	plainPlugins = regexp.MustCompile(`^([\w-]*$|org\.springframework\.boot|io\.spring\.|org\.jetbrains\.|plugin\.|` +
		`org\.(graalvm|sonarqube|asciidoctor|flywaydb|jlleitschuh|openapi|hibernate|owasp)|io\.freefair\.|` +
		`com\.(google\.|diffplug|github\.|gorylenko))`)
	versionClause = regexp.MustCompile(`\bversion\b\W*?(["'].*|\w[\w.]*)`)
	notApplied    = regexp.MustCompile(`\bapply\W+false`)
	applyFrom     = regexp.MustCompile(`^apply\W+from\b`)
)

// applyPlugin reads a statement of a plugins block, or an apply.
func (p *gradleProject) applyPlugin(text string, in scope) {
	words := literals(text)
	if applyFrom.MatchString(text) && words != nil {
		folder := p.module.Folder
		if in.inherited && !in.applies || strings.Contains(text, "rootProject.file") {
			folder = p.root
		}
		p.readScript(p.fileAt(folder, words[0]), in)
		return
	}
	plugins := p.catalogueArtifacts(text)
	if plugins == nil && words != nil {
		plugins = []artifact{{group: words[0]}}
		if version := versionClause.FindStringSubmatch(text); version != nil {
			plugins[0].version = p.evaluate(version[1])
		}
	}
	p.module.versioned = append(p.module.versioned, plugins...)
	for _, plugin := range plugins {
		switch convention := p.conventions[plugin.group]; {
		case !in.applies || notApplied.MatchString(text):
		case convention != "":
			in.block = ""
			p.readScript(convention, in)
		case !plainPlugins.MatchString(plugin.group), p.logic != nil && strings.Contains(plugin.group, "convention"):
			p.module.partlyKnown = true
		}
	}
}

var (
	runtimeConfigurations = []string{
		"implementation", "api", "runtimeOnly", "compile", "runtime", "providedRuntime", "providedCompile",
	}
	platformCall = regexp.MustCompile(`\b(enforcedP|p)latform\b`)
	projectCall  = regexp.MustCompile(`\bproject\s*\([^"')]*["']([^"']+)|\bprojects\.([\w.]+)`)
	excludeCall  = regexp.MustCompile(`\bexclude\b`)
)

// addDependencies reads a statement of a dependencies block, which begins with the name of a configuration.
func (p *gradleProject) addDependencies(configuration string, s statement, in scope) {
	if configuration == "add" {
		configuration = cmp.Or(literals(s.text)...)
	}
	isLoop := s.block != nil && strings.Contains(strings.ToLower(s.text), "each")
	p.module.partlyKnown = p.module.partlyKnown || isLoop
	if !slices.Contains(runtimeConfigurations, configuration) || platformCall.MatchString(s.text) {
		return
	}
	var found []dependency
	for _, a := range p.artifactsIn(s.text) {
		found = append(found, dependency{artifact: a})
	}
	for _, call := range projectCall.FindAllStringSubmatch(s.text, -1) {
		if sibling := p.byAccessor[normalAccessor(call[1]+call[2])]; sibling != nil {
			found = append(found, dependency{artifact: artifact{id: sibling.Name}, module: sibling})
		}
	}
	if in.conditional || found == nil && !strings.Contains(s.text, "kotlin(") {
		p.module.partlyKnown = true
		return
	}
	var exclusions []artifact
	for _, inner := range s.block {
		if excludeCall.MatchString(inner.text) {
			exclusions = append(exclusions, exclusionIn(inner.text))
		}
	}
	for _, d := range found {
		d.exclusions = slices.Clone(exclusions)
		p.module.dependencies = append(p.module.dependencies, d)
	}
}

// exclusionIn reads a call of exclude, with named arguments or with a group and a module.
func exclusionIn(text string) artifact {
	_, text, _ = strings.Cut(text, "exclude")
	if named := namedArguments(text); len(named) > 0 {
		return artifact{group: strings.Trim(named["group"], `"'`), id: strings.Trim(named["module"], `"'`)}
	}
	words := append(literals(text), "", "")
	return artifact{group: cmp.Or(words[0], "unknown"), id: words[1]}
}

// noteResources reads a statement that adds a folder of resources, or that filters resources.
func (p *gradleProject) noteResources(text string, in scope) {
	switch {
	case strings.Contains(text, "ReplaceTokens"):
		p.placeholder = atPlaceholder
	case strings.HasPrefix(text, "expand"):
		p.placeholder = dollarPlaceholder
	case strings.Contains(text, "main.resources.srcDir"), in.block == "resources" && strings.Contains(text, "rcDir"):
		for _, folder := range literals(text) {
			resource := Resource{Folder: path.Join(p.module.Folder, p.interpolate(folder))}
			p.module.Resources = append(p.module.Resources, resource)
		}
	}
}
