package spring

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/build"
)

// A Project is the files of one application.
type Project struct {
	// Folder is empty if the user named all the files one by one.
	Folder string
	Files  []*File
	// UnusedEnvFiles are the paths of env files that were not read, because they look like alternatives.
	UnusedEnvFiles []string

	// Build is the zero Build if the application has no build file.
	Build build.Build
	// Sources are the paths of the main Java and Kotlin files, with those of the modules that the application depends on.
	Sources []string
}

// Find reads the files among paths, and the configuration files in the folders among paths. Each application in a
// folder is a project. A file that is named in paths belongs to every project.
func Find(paths []string) ([]*Project, error) {
	var projects []*Project
	var named []*File
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			found, err := search(path)
			if err != nil {
				return nil, err
			}
			projects = append(projects, found...)
			continue
		}
		f, err := Read(path)
		if err != nil {
			return nil, err
		}
		f.Named = true
		named = append(named, f)
	}
	if projects == nil {
		projects = []*Project{{}}
	}
	for _, p := range projects {
		for _, f := range named {
			p.Files = append(slices.DeleteFunc(p.Files, f.isSame), f)
		}
		if err := p.addLocations(); err != nil {
			return nil, err
		}
	}
	return projects, nil
}

func (f *File) isSame(other *File) bool { return filepath.Clean(f.Path) == filepath.Clean(other.Path) }

// skippedFolders hold build output, tests and other people's code.
var skippedFolders = []string{"target", "build", "out", "bin", "node_modules", "test", "tests"}

func isSkipped(folder string) bool {
	return strings.HasPrefix(folder, ".") || slices.Contains(skippedFolders, folder)
}

// search returns a project for each application under root, in the order of their folders.
func search(root string) ([]*Project, error) {
	byFolder := map[string]*Project{}
	var envFiles []string
	sources := map[string][]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(relative string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, relative)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		case entry.IsDir() && relative != "." && isSkipped(entry.Name()):
			return fs.SkipDir
		case !isRegularFile(path):
			return nil
		case filepath.Ext(path) == ".java" || filepath.Ext(path) == ".kt":
			folder := filepath.Join(root, moduleOf(relative))
			sources[folder] = append(sources[folder], path)
			if byFolder[folder] == nil && strings.Contains(relative, "src/main/") {
				byFolder[folder] = &Project{Folder: folder}
			}
		case strings.HasSuffix(entry.Name(), ".env"):
			envFiles = append(envFiles, path)
		case conventionalName.MatchString(entry.Name()) || looksLikeBeans(path):
			folder := filepath.Join(root, moduleOf(relative))
			if byFolder[folder] == nil {
				byFolder[folder] = &Project{Folder: folder}
			}
			return byFolder[folder].addFile(path)
		}
		return nil
	})
	if len(byFolder) == 0 && len(envFiles) > 0 {
		byFolder[root] = &Project{Folder: root}
	}
	var projects []*Project
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		byFolder[folder].Sources = sources[folder]
		projects = append(projects, byFolder[folder])
		err = errors.Join(err, byFolder[folder].addEnvFile(envFiles))
	}
	if err == nil && projects == nil {
		err = fmt.Errorf("%s: found no application.yml, application.properties, env file or Spring XML", root)
	}
	return projects, err
}

// isRegularFile is false for a pipe or a device, which could block, and for a broken link.
func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// looksLikeBeans tells Spring XML from a project's other XML files.
func looksLikeBeans(path string) bool {
	if formatOf(path) != xmlFormat {
		return false
	}
	data, _ := readBytes(path) // a file that cannot be read is not the application's configuration
	return bytes.Contains(data, []byte("springframework.org/schema/beans")) && beansRoot.Match(data)
}

var beansRoot = regexp.MustCompile(`<(\w+:)?beans\s`)

// innerFolders are found inside an application's folder, and are not applications themselves.
var innerFolders = []string{"src", "config", "resources", "WEB-INF", "META-INF"}

// moduleOf returns the folder of the application that a file belongs to.
func moduleOf(relative string) string {
	folders := strings.Split(relative, "/")
	folders = folders[:len(folders)-1]
	isInner := func(name string) bool { return slices.Contains(innerFolders, name) }
	if i := slices.IndexFunc(folders, isInner); i >= 0 {
		folders = folders[:i]
	}
	return filepath.Join(folders...)
}

// addFile reads a file into the project, unless the project has that file already.
func (p *Project) addFile(path string) error {
	f, err := Read(path)
	if err == nil && !slices.ContainsFunc(p.Files, f.isSame) {
		p.Files = append(p.Files, f)
	}
	return err
}

// addEnvFile adds the env file that lies above or below the project's folder. Of several, it adds only .env.
func (p *Project) addEnvFile(paths []string) error {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !Contains(filepath.Dir(path), p.Folder) && !Contains(p.Folder, path)
	})
	for _, path := range paths {
		if len(paths) > 1 && filepath.Base(path) != ".env" {
			p.UnusedEnvFiles = append(p.UnusedEnvFiles, path)
		} else if err := p.addFile(path); err != nil {
			return err
		}
	}
	return nil
}

// Contains reports whether a path lies in a folder.
func Contains(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// addLocations reads the property files that the project's XML files name. It looks for each property file beside
// the XML file, and up to two folders above.
func (p *Project) addLocations() error {
	for _, f := range p.Files {
		for _, location := range f.locations {
			name := strings.TrimSpace(location[strings.LastIndex(location, ":")+1:])
			for _, above := range []string{".", "..", "../.."} {
				path := filepath.Join(filepath.Dir(f.Path), above, name)
				if formatOf(path) != propertiesFormat || !isRegularFile(path) {
					continue
				}
				if err := p.addFile(path); err != nil {
					return err
				}
				break
			}
		}
	}
	return nil
}
