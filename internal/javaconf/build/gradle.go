package build

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	gradleBuildFiles    = []string{"build.gradle", "build.gradle.kts"}
	gradleSettingsFiles = []string{"settings.gradle", "settings.gradle.kts"}

	buildLogic = regexp.MustCompile(`(^|/)(buildSrc|build-logic)/`)
)

// isInBuildLogic reports whether a file belongs to the build's own plugins, and not to any application.
func isInBuildLogic(file string) bool { return buildLogic.MatchString(file) }

// A script is a parsed file of Gradle's.
type script struct {
	statements []statement
	whole      bool
	problem    *Problem
}

// A gradleBuild is a root project and its subprojects.
type gradleBuild struct {
	root    string
	files   fs.FS
	scripts map[string]script
	// modules holds each project by its path, such as :core:api. The root's path is "".
	modules map[string]*Module
	// byAccessor holds each project by the normal form of its path, which projects.core.someApi has too.
	byAccessor map[string]*Module
	catalogue  catalogue
	// logic has the files of buildSrc and its kin, and conventions has those that are plugins, by their IDs.
	logic       []string
	conventions map[string]string
}

func readGradle(files fs.FS, paths []string) []*Module {
	scripts := map[string]script{}
	for _, name := range paths {
		if path.Base(name) != mavenFile {
			text, problem := readText(files, name)
			statements, whole := parseScript(text)
			scripts[name] = script{statements, whole && problem == nil, problem}
		}
	}
	// A project with no settings of its own belongs to the build that includes it, so those builds come first.
	var modules []*Module
	taken := map[string]bool{}
	for _, rootFiles := range [][]string{gradleSettingsFiles, gradleBuildFiles} {
		for _, name := range paths {
			if !slices.Contains(rootFiles, path.Base(name)) || taken[path.Dir(name)] || isInBuildLogic(name) {
				continue
			}
			for _, m := range newGradleBuild(files, scripts, path.Dir(name)).describe() {
				if !taken[m.Folder] {
					taken[m.Folder] = true
					modules = append(modules, m)
				}
			}
		}
	}
	return modules
}

func newGradleBuild(files fs.FS, scripts map[string]script, root string) *gradleBuild {
	g := &gradleBuild{
		root:        root,
		files:       files,
		scripts:     scripts,
		modules:     map[string]*Module{"": {Folder: root, Name: path.Base(root)}},
		byAccessor:  map[string]*Module{},
		catalogue:   readCatalogue(files, path.Join(root, "gradle/libs.versions.toml")),
		conventions: map[string]string{},
	}
	g.readSettings(scripts[g.fileIn(root, gradleSettingsFiles)].statements)
	for projectPath, m := range g.modules {
		ownNames := []string{m.Name + ".gradle", m.Name + ".gradle.kts"}
		m.Build.File = g.fileIn(m.Folder, slices.Concat(gradleBuildFiles, ownNames))
		g.byAccessor[normalAccessor(projectPath)] = m
	}
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		if isInBuildLogic(name) && (root == "." || strings.HasPrefix(name, root+"/")) {
			g.logic = append(g.logic, name)
			id, _, _ := strings.Cut(path.Base(name), ".gradle")
			g.conventions[id] = name
		}
	}
	return g
}

// fileIn returns the first of some names that is a script in a folder, or "".
func (g *gradleBuild) fileIn(folder string, names []string) string {
	for _, name := range names {
		if _, exists := g.scripts[path.Join(folder, name)]; exists {
			return path.Join(folder, name)
		}
	}
	return ""
}

var accessorSeparator = strings.NewReplacer("-", "", "_", "", ":", ".")

func normalAccessor(projectPath string) string {
	return strings.ToLower(accessorSeparator.Replace(strings.TrimPrefix(projectPath, ":")))
}

func absolutePath(projectPath string) string { return ":" + strings.TrimPrefix(projectPath, ":") }

var rootVariable = regexp.MustCompile(`^\$\{?(rootDir|settingsDir|rootProject\.\w+Dir|project\.rootDir)\}?`)

// fileAt returns the path that a script in a folder means by a name.
func (g *gradleBuild) fileAt(folder, name string) string {
	if prefix := rootVariable.FindString(name); prefix != "" {
		return path.Join(g.root, name[len(prefix):])
	}
	return path.Join(folder, name)
}

// describe fills in the build's modules, and returns them.
func (g *gradleBuild) describe() []*Module {
	var modules []*Module
	for _, projectPath := range slices.Sorted(maps.Keys(g.modules)) {
		m := g.modules[projectPath]
		newGradleProject(g, projectPath).describe()
		m.Build.File = cmp.Or(m.Build.File, g.modules[""].Build.File)
		modules = append(modules, m)
	}
	return modules
}
