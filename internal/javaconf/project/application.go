package project

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// newApplication reads the files of the application in a folder.
func (s *survey) newApplication(folder string) (*application, error) {
	app := &application{Project: &spring.Project{Folder: s.shown(folder)}, folder: folder}
	app.names = []string{filepath.Base(filepath.Join(s.root, folder))}
	folders := []string{folder}
	configuration := s.contentOf(folder).conventional
	if m := s.moduleIn(folder); m != nil {
		s.addBuild(app, m)
		for _, library := range m.Needs {
			folders = append(folders, library.Folder)
		}
		configuration = s.foundByBoot(m)
	}
	for _, folder := range slices.Backward(folders) { // so that the application's own beans win
		configuration = append(configuration, s.contentOf(folder).beans...)
	}
	var err error
	for _, file := range configuration {
		err = errors.Join(err, app.Add(s.shown(file)))
	}
	for _, folder := range folders {
		for _, file := range s.contentOf(folder).sources {
			app.Sources = append(app.Sources, s.shown(file))
		}
		err = errors.Join(err, app.addPropertySources(s.annotationsOf(folder).propertySources))
	}
	for _, f := range app.Files {
		for _, p := range f.Properties() {
			if p.Key == "spring.application.name" && !p.Shared {
				app.names = append(app.names, p.Text)
			}
		}
	}
	return app, errors.Join(err, s.addEnvFile(app))
}

// addBuild gives an application the build and the classpath of its module.
func (r *repository) addBuild(app *application, m *build.Module) {
	app.Build = m.Build
	if m.Build.File != "" {
		app.Build.File = r.shown(m.Build.File)
		app.names = append(app.names, m.Name)
	}
	if problem := m.Problem; problem != nil {
		at := javaconf.Place{File: r.shown(problem.File), Line: problem.Line}
		app.assume("The build is only partly known, as %v cannot be read: %s.", at, problem.Cause)
	}
	for _, module := range append([]*build.Module{m}, m.Needs...) {
		for _, resource := range module.Resources {
			root := spring.Root{Folder: r.shown(resource.Folder), Filter: resource.Filter, Shared: module != m}
			app.Classpath = append(app.Classpath, root)
		}
	}
}

// foundByBoot returns the files in Boot's default locations: / and /config/ on the classpath, and ./, ./config/ and
// ./config/*/ in the module's folder. Of the resources of one name, Boot finds only the first on the classpath.
func (s *survey) foundByBoot(m *build.Module) []string {
	var found []string
	hidden := map[string]bool{}
	for _, module := range append([]*build.Module{m}, m.Needs...) {
		for _, resource := range module.Resources {
			for _, file := range s.contentOf(s.ownerOf(path.Join(resource.Folder, "file"))).conventional {
				name := strings.TrimPrefix(file, resource.Folder+"/")
				isInPlace := path.Dir(file) == resource.Folder || path.Dir(file) == path.Join(resource.Folder, "config")
				if isInPlace && !hidden[name] {
					hidden[name] = true
					found = append(found, file)
				}
			}
		}
	}
	config := path.Join(m.Folder, "config")
	for _, file := range s.contentOf(m.Folder).conventional {
		if folder := path.Dir(file); folder == m.Folder || folder == config || path.Dir(folder) == config {
			found = append(found, file)
		}
	}
	return found
}

// addPropertySources adds the resources that @PropertySource names.
func (app *application) addPropertySources(names []string) error {
	for _, name := range names {
		file := app.OnClasspath(name)
		if file == "" || spring.IsConventional(file) {
			continue
		}
		before := len(app.Files)
		if err := app.Add(file); err != nil {
			return err
		}
		for _, f := range app.Files[before:] {
			f.IsPropertySource = true
		}
	}
	return nil
}

// addEnvFile adds the env file that lies above or below the application's folder. Of several, it adds only .env.
func (s *survey) addEnvFile(app *application) error {
	files := slices.DeleteFunc(slices.Clone(s.envFiles), func(file string) bool {
		return !contains(path.Dir(file), app.folder) && !contains(app.folder, file)
	})
	for _, file := range files {
		if len(files) > 1 && path.Base(file) != ".env" {
			app.unusedEnvFiles = append(app.unusedEnvFiles, s.shown(file))
		} else if err := app.Add(s.shown(file)); err != nil {
			return err
		}
	}
	return nil
}
