package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/deploy"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// namedFiles are the files that the user named one by one.
type namedFiles struct {
	// paths has them all, in order.
	paths         []string
	configuration []*spring.File
	deployments   []*spring.File
}

func (n *namedFiles) add(path string) error {
	f, err := spring.Read(path)
	if err != nil {
		return err
	}
	n.paths = append(n.paths, path)
	if deploy.IsFile(f) {
		n.deployments = append(n.deployments, f)
	} else {
		n.configuration = append(n.configuration, f)
	}
	return nil
}

// application returns the application of the files alone. If the first lies in a module, the application has that
// module's build and classpath, though none of its other files unless they are imported.
func (n *namedFiles) application() *application {
	app := &application{Project: &spring.Project{}}
	if len(n.configuration) > 0 {
		folder := filepath.Dir(n.configuration[0].Path)
		if absolute, _ := filepath.Abs(folder); strings.Contains(filepath.ToSlash(absolute), "/src/main/") {
			if r, err := openRepository(folder); err == nil && r.moduleOf(r.named) != nil {
				r.addBuild(app, r.moduleOf(r.named))
			}
		}
	}
	app.Files = slices.Clone(n.configuration)
	addDeployments([]*application{app}, nil, n.deployments)
	return app
}

// addTo gives an application the named files, each in place of any file of that path which the application has.
func (n *namedFiles) addTo(app *application) error {
	for _, f := range n.configuration {
		if app.Classpath != nil && spring.IsRegularFile(f.Path) { // the build may filter the file
			var err error
			if f, err = app.Read(f.Path); err != nil {
				return err
			}
		}
		f.Named = true
		isSame := func(other *spring.File) bool { return filepath.Clean(other.Path) == filepath.Clean(f.Path) }
		app.Files = append(slices.DeleteFunc(app.Files, isSame), f)
	}
	for _, path := range n.paths {
		app.Arguments = append(app.Arguments, asArgument(path))
	}
	return app.AddLocations()
}
