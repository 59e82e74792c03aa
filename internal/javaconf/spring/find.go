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
)

// A Project is the files of one application.
type Project struct {
	// Folder is empty if its files were all named one by one.
	Folder string
	Files  []*File
	// LeftOut are env files that look like alternatives to one another.
	LeftOut []string
}

// Find reads some files, and those that it finds in some folders. Each application in a
// folder is a project, and a file that is named belongs to all of them.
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
		f.Named, named = true, append(named, f)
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

// skipped are the folders of build output, tests and other people's code.
var skipped = []string{"target", "build", "out", "bin", "node_modules", "test", "tests"}

func search(root string) (found []*Project, _ error) {
	projects, envs := map[string]*Project{}, []string(nil)
	err := fs.WalkDir(os.DirFS(root), ".", func(relative string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(root, relative); {
		case err != nil:
			return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		case entry.IsDir() && relative != "." && (entry.Name()[0] == '.' || slices.Contains(skipped, entry.Name())):
			return fs.SkipDir
		case !isFile(path):
		case strings.HasSuffix(entry.Name(), ".env"):
			envs = append(envs, path)
		case conventionalName.MatchString(entry.Name()) || formatOf(path) == xmlFormat && looksLikeBeans(path):
			folder := filepath.Join(root, moduleOf(relative))
			if projects[folder] == nil {
				projects[folder] = &Project{Folder: folder}
			}
			return projects[folder].read(path)
		}
		return nil
	})
	if len(projects) == 0 && len(envs) > 0 {
		projects[root] = &Project{Folder: root}
	}
	for _, folder := range slices.Sorted(maps.Keys(projects)) {
		found, err = append(found, projects[folder]), errors.Join(err, projects[folder].addEnv(envs))
	}
	if err == nil && found == nil {
		err = fmt.Errorf("%s: found no application.yml, application.properties, env file or Spring XML", root)
	}
	return found, err
}

// isFile is false for a pipe or a device, which could block, and for a broken link.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func looksLikeBeans(path string) bool {
	data, _ := readBytes(path) // one that cannot be read is nobody's configuration
	return bytes.Contains(data, []byte("springframework.org/schema/beans")) && beansRoot.Match(data)
}

var beansRoot = regexp.MustCompile(`<(\w+:)?beans\s`)

// moduleOf returns the folder of the application that a file belongs to.
func moduleOf(relative string) string {
	folders := strings.Split(relative, "/")
	folders = folders[:len(folders)-1]
	if i := slices.IndexFunc(folders, func(name string) bool {
		return slices.Contains([]string{"src", "config", "resources", "WEB-INF", "META-INF"}, name)
	}); i >= 0 {
		folders = folders[:i]
	}
	return filepath.Join(folders...)
}

func (p *Project) read(path string) error {
	f, err := Read(path)
	if err == nil && !slices.ContainsFunc(p.Files, f.isSame) {
		p.Files = append(p.Files, f)
	}
	return err
}

// addEnv takes the env file in, above or below its folder. Of several, it takes only .env.
func (p *Project) addEnv(paths []string) error {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !Contains(filepath.Dir(path), p.Folder) && !Contains(p.Folder, path)
	})
	for _, path := range paths {
		if len(paths) > 1 && filepath.Base(path) != ".env" {
			p.LeftOut = append(p.LeftOut, path)
		} else if err := p.read(path); err != nil {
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

// addLocations reads the property files that XML files name, from beside or just above them.
func (p *Project) addLocations() error {
	for _, f := range p.Files {
		for _, location := range f.locations {
			name := strings.TrimSpace(location[strings.LastIndex(location, ":")+1:])
			for _, above := range []string{".", "..", "../.."} {
				path := filepath.Join(filepath.Dir(f.Path), above, name)
				if formatOf(path) != propertiesFormat || !isFile(path) {
					continue
				}
				if err := p.read(path); err != nil {
					return err
				}
				break
			}
		}
	}
	return nil
}
