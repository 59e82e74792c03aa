package build

import (
	"maps"
	"path"
	"regexp"
	"strings"
)

var (
	includeCall = regexp.MustCompile(`^include\b`)
	// nameAssignment matches it.name = "...", and ownName the project's present name inside the string.
	nameAssignment = regexp.MustCompile(`^(\w+\.)?name\s*=`)
	ownName        = regexp.MustCompile(`\$\{(\w+\.)?name\}|\$(\w+\.)?name\b`)
	renameCall     = regexp.MustCompile(`^(findP|p)roject\(.*\)\W*\.name\s*=`)
)

// readSettings adds the projects that a settings file includes, with the names and the folders that it gives them.
func (g *gradleBuild) readSettings(statements []statement) {
	for _, s := range statements {
		words := literals(s.text)
		switch {
		case strings.HasPrefix(s.text, "rootProject.children"):
			g.renameChildren(s.block)
		case len(words) == 0:
		case includeCall.MatchString(s.text):
			for _, name := range words {
				folder := path.Join(g.root, strings.ReplaceAll(name, ":", "/"))
				g.modules[absolutePath(name)] = &Module{Folder: folder, Name: path.Base(folder)}
			}
		case strings.HasPrefix(s.text, "rootProject.name"):
			g.modules[""].Name = words[0]
		case g.modules[absolutePath(words[0])] == nil:
		case strings.Contains(s.text, ".projectDir"):
			g.modules[absolutePath(words[0])].Folder = g.fileAt(g.root, words[len(words)-1])
		case renameCall.MatchString(s.text):
			g.rename(absolutePath(words[0]), words[len(words)-1])
		}
	}
}

// renameChildren reads the body of a loop over the root's children, such as it.name = "shop-${it.name}".
func (g *gradleBuild) renameChildren(body []statement) {
	for _, s := range body {
		text := s.text
		if _, afterParameter, found := strings.Cut(text, "->"); found {
			text = strings.TrimSpace(afterParameter)
		}
		words := literals(text)
		if !nameAssignment.MatchString(text) || len(words) != 1 || !ownName.MatchString(words[0]) {
			continue
		}
		pattern := strings.ReplaceAll(words[0], "${rootProject.name}", g.modules[""].Name)
		for projectPath, m := range maps.Clone(g.modules) {
			isChild := strings.LastIndex(projectPath, ":") == 0
			if isChild && g.modules[projectPath] == m && len(pattern)*len(m.Name) < longestValue {
				g.rename(projectPath, ownName.ReplaceAllLiteralString(pattern, m.Name))
			}
		}
	}
}

// rename changes a project's name, and so the last word of its path.
func (g *gradleBuild) rename(projectPath, name string) {
	m := g.modules[projectPath]
	delete(g.modules, projectPath)
	m.Name = name
	g.modules[projectPath[:strings.LastIndex(projectPath, ":")+1]+name] = m
}
