package build

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
)

// A reactor is all the poms of a repository.
type reactor struct {
	files  fs.FS
	byFile map[string]*pom
	byID   map[word][]*pom
	// profiles are those that .mvn/maven.config activates.
	profiles []string
	models   map[*pom]*model
}

// A model is a pom with what it inherits, as Maven's effective pom has it.
type model struct {
	// sections has the lowest precedence first: the oldest ancestor's, and each pom's before those of its profiles.
	sections, inactiveSections []section
	values                     variables
	// outsideParent is the first ancestor that is not in the repository, if there is one.
	outsideParent artifact
	problem       *Problem
}

var profileOption = regexp.MustCompile(`(?:^|\s)(?:-P|--activate-profiles)[\s=]*(\S+)`)

func readMaven(files fs.FS, paths []string) []*Module {
	r := &reactor{files: files, byFile: map[string]*pom{}, byID: map[word][]*pom{}, models: map[*pom]*model{}}
	options, _ := readText(files, ".mvn/maven.config") // the file is optional
	for _, option := range profileOption.FindAllStringSubmatch(options, -1) {
		r.profiles = append(r.profiles, strings.Split(option[1], ",")...)
	}
	var poms []*pom
	for _, name := range paths {
		if path.Base(name) == mavenFile {
			p := readPOM(files, name)
			p.module = &Module{Folder: path.Dir(name), Name: string(p.ID), Build: Build{File: name}}
			r.byFile[name] = p
			r.byID[p.ID] = append(r.byID[p.ID], p)
			poms = append(poms, p)
		}
	}
	var modules []*Module
	for _, p := range poms {
		r.describe(p)
		modules = append(modules, p.module)
	}
	return modules
}

// find returns the repository's pom of an artifact, or nil.
func (r *reactor) find(a artifact, from *pom) *pom {
	var closest *pom
	for _, p := range r.byID[word(a.id)] {
		group := string(cmp.Or(p.Group, p.Parent.Group))
		fits := a.id != "" && p != from && (group == a.group || strings.Contains(group+a.group, "${"))
		if fits && (closest == nil || Closeness(p.file, from.file) > Closeness(closest.file, from.file)) {
			closest = p
		}
	}
	return closest
}

// parentOf returns a pom's parent, or nil if the repository does not have it.
func (r *reactor) parentOf(p *pom) *pom {
	if p.Parent.ID == "" {
		return nil
	}
	relative := path.Join(path.Dir(p.file), string(cmp.Or(p.Parent.RelativePath, "..")))
	parent := cmp.Or(r.byFile[relative], r.byFile[path.Join(relative, mavenFile)])
	if parent != nil && (parent.ID == p.Parent.ID || parent.problem != nil) {
		return parent
	}
	return r.find(variables{}.artifactOf(p.Parent.coordinates), p)
}

func (r *reactor) modelOf(p *pom) *model {
	if m := r.models[p]; m != nil {
		return m
	}
	m := &model{values: variables{}}
	r.models[p] = m
	oldest := p
	for depth, ancestor := 0, p; ancestor != nil && depth < limits.ConfigDepth.Max; depth++ {
		active, inactive := ancestor.sections(r.profiles)
		m.sections = append(active, m.sections...)
		m.inactiveSections = append(m.inactiveSections, inactive...)
		m.problem = cmp.Or(m.problem, ancestor.problem)
		oldest, ancestor = ancestor, r.parentOf(ancestor)
	}
	for _, s := range m.sections {
		for _, property := range s.Properties.All {
			m.values[property.XMLName.Local] = string(property.Value)
		}
	}
	m.values["project.groupId"] = string(cmp.Or(p.Group, p.Parent.Group))
	m.values["project.artifactId"] = string(p.ID)
	m.values["project.version"] = string(cmp.Or(p.Version, p.Parent.Version))
	m.values["project.parent.groupId"] = string(p.Parent.Group)
	m.values["project.parent.version"] = string(p.Parent.Version)
	m.values["project.basedir"] = "."
	m.values["basedir"] = "."
	m.outsideParent = m.values.artifactOf(oldest.Parent.coordinates)
	return m
}

func (v variables) artifactOf(c coordinates) artifact {
	return artifact{v.expand(string(c.Group)), v.expand(string(c.ID)), v.expand(string(c.Version))}
}

// describe fills in a pom's module.
func (r *reactor) describe(p *pom) {
	m, module := r.modelOf(p), p.module
	module.Problem = m.problem
	module.Resources = m.resources(r.files, module.Folder)
	module.dependencies = r.dependenciesOf(p)

	module.versioned = append([]artifact{m.outsideParent}, r.managedBy(p, map[*pom]bool{})...)
	declared := make([]artifact, len(module.dependencies))
	for i, d := range module.dependencies {
		declared[i] = d.artifact
	}
	// Boot's version is that of its parent or its BOM, but a dependency's own version decides for Resilience4j.
	isNotResilience4j := func(a artifact) bool { return a.group != resilience4jGroup }
	module.versioned = slices.Concat(
		slices.DeleteFunc(slices.Clone(declared), isNotResilience4j), module.versioned, declared, m.hints())

	parent := m.outsideParent
	hasOthersParent := parent.id != "" && parent.group != bootGroup && parent.group != cloudGroup
	anotherProfileAdds := slices.ContainsFunc(m.inactiveSections, func(s section) bool {
		return slices.ContainsFunc(s.Dependencies, func(d pomDependency) bool { return d.Scope != "test" })
	})
	module.partlyKnown = m.problem != nil || hasOthersParent || anotherProfileAdds
}

// hints returns the versions that Boot's plugin and the usual properties suggest, for a build with no BOM in sight.
func (m *model) hints() []artifact {
	var hints []artifact
	for _, s := range slices.Backward(m.sections) {
		for _, plugin := range s.Plugins {
			hints = append(hints, m.values.artifactOf(plugin))
		}
	}
	return append(hints,
		artifact{group: bootGroup, version: m.values.expand("${spring-boot.version}")},
		artifact{id: "spring-cloud-dependencies", version: m.values.expand("${spring-cloud.version}")})
}

// managedBy returns the artifacts whose versions a pom manages, with those of the repository's BOMs that it imports.
func (r *reactor) managedBy(p *pom, visited map[*pom]bool) []artifact {
	visited[p] = true
	m := r.modelOf(p)
	var managed []artifact
	for _, s := range slices.Backward(m.sections) {
		for _, d := range s.Managed {
			a := m.values.artifactOf(d.coordinates)
			managed = append(managed, a)
			if bom := r.find(a, p); d.Scope == "import" && bom != nil && !visited[bom] {
				managed = append(managed, r.managedBy(bom, visited)...)
				managed = append(managed, r.modelOf(bom).outsideParent)
			}
		}
	}
	return managed
}

// dependenciesOf returns what a pom's module has at run time, its own dependencies before those that it inherits.
func (r *reactor) dependenciesOf(p *pom) []dependency {
	m := r.modelOf(p)
	managed := map[word]pomDependency{}
	for _, s := range m.sections {
		for _, d := range s.Managed {
			managed[d.ID] = d
		}
	}
	var dependencies []dependency
	declared := map[word]bool{}
	for _, s := range slices.Backward(m.sections) {
		for _, d := range s.Dependencies {
			scope := m.values.expand(string(cmp.Or(d.Scope, managed[d.ID].Scope)))
			if scope == "test" || declared[d.ID] {
				continue
			}
			declared[d.ID] = true
			next := dependency{
				artifact: m.values.artifactOf(d.coordinates),
				private:  scope == "provided" || d.Optional == "true",
			}
			for _, excluded := range slices.Concat(d.Exclusions, managed[d.ID].Exclusions) {
				a := m.values.artifactOf(excluded)
				next.exclusions = append(next.exclusions,
					artifact{group: strings.Trim(a.group, "*"), id: strings.Trim(a.id, "*")})
			}
			if sibling := r.find(next.artifact, p); sibling != nil {
				next.module = sibling.module
			}
			dependencies = append(dependencies, next)
		}
	}
	return dependencies
}

// resources returns the module's folders of resources. Boot's parent filters the usual folder, and takes only @name@.
func (m *model) resources(files fs.FS, folder string) []Resource {
	values := m.values
	placeholder := eitherPlaceholder
	declared := []pomResource{{Directory: usualResources}}
	if m.outsideParent.id != "" {
		placeholder = atPlaceholder
		declared[0].Filtering = "true"
	}
	for _, s := range m.sections {
		declared = slices.Concat(s.Resources, declared)
		for _, filter := range s.Filters {
			values.addFile(files, path.Join(folder, values.expand(string(filter))))
		}
	}
	var resources []Resource
	for _, d := range declared {
		resource := Resource{Folder: path.Join(folder, values.expand(string(d.Directory))), values: values}
		i := slices.IndexFunc(resources, func(other Resource) bool { return other.Folder == resource.Folder })
		if d.TargetPath != "" && !strings.Contains(string(d.TargetPath), "outputDirectory") {
			continue
		}
		if i < 0 {
			i = len(resources)
			resources = append(resources, resource)
		}
		if values.expand(string(d.Filtering)) == "true" {
			resources[i].placeholder = placeholder
		}
	}
	return resources
}
