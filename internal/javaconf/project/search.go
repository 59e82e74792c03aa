package project

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/deploy"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A survey sorts a repository's files by the applications that they belong to.
type survey struct {
	*repository
	// contents holds what lies in each module, and in each folder that is an application without a build.
	contents map[string]*content
	envFiles []string
	// deployments are the repository's Compose files, Helm values and Kubernetes manifests.
	deployments []*spring.File
	// unreadable has the error of each such file that cannot be read.
	unreadable []error
}

// A content is the files of one module, without those of the modules inside.
type content struct {
	// conventional are the files with a name such as application.yml, wherever they lie.
	conventional []string
	beans        []string
	sources      []string
	// annotations is nil until the sources have been read.
	annotations *annotations
}

// search returns the applications in a folder, in the order of their folders. If any deployments are given, they
// replace those of the repository.
func search(folder string, deployments []*spring.File) ([]*application, error) {
	r, err := openRepository(folder)
	if err != nil {
		return nil, err
	}
	apps, err := newSurvey(r).applications(deployments)
	if err == nil && len(apps) == 0 { // the folder is no part of a build, so its files are taken as they lie
		if r, err = openAt(filepath.Join(r.root, r.named), filepath.Join(r.root, r.named), folder); err == nil {
			r.modules, r.moduleAt = nil, nil
			apps, err = newSurvey(r).applications(deployments)
		}
	}
	if err == nil && len(apps) == 0 {
		err = fmt.Errorf("%s: found no application.yml, application.properties, env file or Spring XML", folder)
	}
	return apps, err
}

func newSurvey(r *repository) *survey {
	s := &survey{repository: r, contents: map[string]*content{}}
	for _, file := range r.files {
		switch {
		case isSource(file):
			c := s.contentOf(s.ownerOf(file))
			c.sources = append(c.sources, file)
		case strings.HasSuffix(file, ".env"):
			s.envFiles = append(s.envFiles, file)
		case s.addDeployment(file):
		case spring.IsConventional(file):
			c := s.contentOf(s.ownerOf(file))
			c.conventional = append(c.conventional, file)
		case path.Base(file) != "pom.xml" && spring.IsBeanFile(r.shown(file)):
			c := s.contentOf(s.ownerOf(file))
			c.beans = append(c.beans, file)
		}
	}
	for _, c := range s.contents {
		isNotMain := func(file string) bool { return !strings.Contains("/"+file, "/src/main/") }
		if main := slices.DeleteFunc(slices.Clone(c.sources), isNotMain); len(main) > 0 {
			c.sources = main
		}
	}
	return s
}

// addDeployment reports whether a file describes a deployment, and keeps the file unless it is for tests or is
// an example.
func (s *survey) addDeployment(file string) bool {
	if isResource(file) || !strings.HasSuffix(file, ".yml") && !strings.HasSuffix(file, ".yaml") {
		return false
	}
	f, err := spring.Read(s.shown(file))
	if err != nil && deploy.SeemsMeant(s.shown(file)) {
		s.unreadable = append(s.unreadable, err)
	}
	if err != nil || !deploy.IsFile(f) { // such as a template
		return false
	}
	words := strings.FieldsFunc(path.Base(file), func(r rune) bool { return strings.ContainsRune(".-_", r) })
	isForTests := slices.ContainsFunc(words, testSourceSet.MatchString)
	isOverride := strings.Contains(file, "compose.override.") // which is read with the file that it overrides
	if !isForTests && !isOverride && !s.isExample(file) {
		s.deployments = append(s.deployments, f)
	}
	return true
}

var examplesFolder = regexp.MustCompile(`^((?:.*/)?(?:documentation|examples?|samples?|demos?|e2e[^/]*))/`)

// isExample reports whether a file lies among examples that have no module of their own.
func (s *survey) isExample(file string) bool {
	parts := examplesFolder.FindStringSubmatch(file)
	return parts != nil && !contains(parts[1], s.named) &&
		!slices.ContainsFunc(s.modules, func(m *build.Module) bool { return contains(parts[1], m.Folder) })
}

func (s *survey) contentOf(folder string) *content {
	if s.contents[folder] == nil {
		s.contents[folder] = &content{}
	}
	return s.contents[folder]
}

// innerFolders are found inside an application's folder, and are not applications themselves.
var innerFolders = []string{"src", "config", "resources", "WEB-INF", "META-INF"}

// ownerOf returns the folder of the module that a file belongs to. Where no build file tells, the layout does.
func (s *survey) ownerOf(file string) string {
	m := s.moduleOf(file)
	before, _, isMain := strings.Cut("/"+file, "/src/main/")
	switch folder := path.Join(".", before); {
	case isMain && (m == nil || !contains(folder, m.Folder)):
		return folder
	case m != nil:
		return m.Folder
	}
	folders := strings.Split(path.Dir(file), "/")
	if i := slices.IndexFunc(folders, func(name string) bool { return slices.Contains(innerFolders, name) }); i >= 0 {
		folders = folders[:i]
	}
	return path.Join(".", path.Join(folders...))
}

// moduleIn returns the module of a folder. A folder with the usual layout and no build file gets a module that knows
// only that layout, and any other folder gets nil.
func (s *survey) moduleIn(folder string) *build.Module {
	if m := s.moduleAt[folder]; m != nil {
		return m
	}
	c, main := s.contentOf(folder), path.Join(folder, "src/main")
	if slices.ContainsFunc(slices.Concat(c.conventional, c.sources), func(f string) bool { return contains(main, f) }) {
		return &build.Module{Folder: folder, Resources: []build.Resource{{Folder: path.Join(main, "resources")}}}
	}
	return nil
}

// applications returns those in the named folder.
func (s *survey) applications(namedDeployments []*spring.File) ([]*application, error) {
	var all, wanted []*application
	for _, folder := range s.applicationFolders() {
		app, err := s.newApplication(folder)
		isWanted := contains(s.named, folder) || contains(path.Join(folder, "src/main"), s.named) ||
			s.named == path.Join(folder, "src")
		if err != nil && isWanted {
			return nil, err
		}
		if err != nil || len(app.Files)+len(app.Sources) == 0 {
			continue
		}
		all = append(all, app)
		if isWanted {
			wanted = append(wanted, app)
		}
	}
	s.addConfigServers(all)
	isOnlyServed := func(app *application) bool { return app.Classpath == nil && isServed(app, all) }
	wanted = slices.DeleteFunc(wanted, isOnlyServed)
	for _, app := range wanted {
		for _, err := range s.unreadable {
			app.assume("This deployment is not read: %v.", err)
		}
		app.root = s.asTyped
		app.isRoot = app.folder == s.named
		app.Arguments = []string{asArgument(filepath.Clean(s.asTyped))}
		if len(wanted) > 1 && !app.isRoot {
			app.Arguments = append(app.Arguments, "--app", asArgument(app.Folder))
		}
	}
	for _, app := range wanted {
		s.addImage(app, len(all) == 1)
	}
	addDeployments(all, s.deployments, namedDeployments)
	s.noteStrayFiles(all, wanted)
	return wanted, nil
}

// noteStrayFiles tells the first application of the files in the named folder that look like configuration, but that
// Boot finds for no application.
func (s *survey) noteStrayFiles(all, wanted []*application) {
	used := map[string]bool{}
	for _, app := range all {
		for _, f := range app.Files {
			used[f.Path] = true
		}
		for _, folder := range app.ConfigServer {
			used[folder] = true
		}
	}
	var stray []string
	for _, folder := range slices.Sorted(maps.Keys(s.contents)) {
		for _, file := range s.contents[folder].conventional {
			if shown := s.shown(file); contains(s.named, file) && !used[shown] && !used[filepath.Dir(shown)] {
				stray = append(stray, shown)
			}
		}
	}
	if stray != nil && len(wanted) > 0 {
		wanted[0].assume("Boot does not find these files by itself; name any that is in use: %s.", listOf(stray))
	}
}
