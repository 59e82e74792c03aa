// Package project finds the applications of a repository, and the files that count for each: what is on its classpath,
// what a config server in the repository serves it, and what its deployment sets.
//
// The doctor calls Find, and pooltop import calls FindOne. Both give each application as a spring.Project.
package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/deploy"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// An application is a project, with what Find needs to know while it works.
type application struct {
	*spring.Project
	// folder is the application's folder in its repository.
	folder string
	// names are those by which a user or a deployment may call the application.
	names []string
	// isRoot is true if the user named the application's own folder.
	isRoot bool
	// root is the folder that the user named, as a command would be given it.
	root string
	// image is what the application's Dockerfile sets, or nil.
	image *deploy.Container
	// unusedEnvFiles were not read, because they look like alternatives.
	unusedEnvFiles []string
	// placeholders holds the normalised names of the placeholders in the files. It is nil until it is needed.
	placeholders map[string]bool
}

// Find returns the applications in the folders among paths. A file that is named in paths belongs to every
// application. If name is not empty, Find returns only the applications that have that folder or that name.
func Find(paths []string, name string) ([]*spring.Project, error) {
	apps, err := find(paths, name)
	projects := make([]*spring.Project, len(apps))
	for i, app := range apps {
		projects[i] = app.Project
	}
	return projects, err
}

// FindOne is Find for a command that takes one application. Of several, it takes the application whose own folder
// was named.
func FindOne(paths []string, name string) (*spring.Project, error) {
	apps, err := find(paths, name)
	if err != nil {
		return nil, err
	}
	roots := slices.DeleteFunc(slices.Clone(apps), func(app *application) bool { return !app.isRoot })
	switch {
	case len(apps) == 1:
		return apps[0].Project, nil
	case len(roots) == 1:
		return roots[0].Project, nil
	default:
		return nil, fmt.Errorf("there are %d applications here; name one with --app: %s", len(apps), foldersOf(apps))
	}
}

func find(paths []string, name string) ([]*application, error) {
	var folders []string
	var named namedFiles
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			folders = append(folders, path)
		} else if err := named.add(path); err != nil {
			return nil, err
		}
	}
	var apps []*application
	for _, folder := range folders {
		found, err := search(folder, named.deployments)
		if err != nil {
			return nil, err
		}
		apps = append(apps, found...)
	}
	if folders == nil {
		apps = []*application{named.application()}
	}
	for _, app := range apps {
		if err := named.addTo(app); err != nil {
			return nil, err
		}
	}
	return choose(apps, name)
}

// choose returns the applications that have a folder or a name, or all of them if name is empty.
func choose(apps []*application, name string) ([]*application, error) {
	if name == "" {
		return apps, nil
	}
	for _, matches := range []func(*application) bool{
		func(app *application) bool { return app.Folder == filepath.Clean(name) },
		func(app *application) bool { return app.Folder == filepath.Join(app.root, name) },
		func(app *application) bool { return slices.Contains(app.names, name) },
	} {
		chosen := slices.DeleteFunc(slices.Clone(apps), func(app *application) bool { return !matches(app) })
		if len(chosen) > 0 {
			return chosen, nil
		}
	}
	if apps[0].Folder == "" {
		return nil, fmt.Errorf("--app %s chooses among the applications of a folder, and no folder is named", name)
	}
	return nil, fmt.Errorf("there is no application %s here; there are: %s", name, foldersOf(apps))
}

func foldersOf(apps []*application) string {
	folders := make([]string, len(apps))
	for i, app := range apps {
		folders[i] = app.Folder
	}
	return listOf(folders)
}

// listOf joins the first few of some paths, and counts the rest.
func listOf(paths []string) string {
	const most = 12
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}

func (app *application) assume(format string, args ...any) {
	app.Assumptions = append(app.Assumptions, fmt.Sprintf(format, args...))
}

// asArgument keeps a path from being taken for a flag.
func asArgument(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}
