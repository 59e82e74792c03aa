package spring

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/build"
)

// A Project is the files of one application, and what its build and its deployment say of it. Package project finds
// all this. Only Files is needed.
type Project struct {
	// Folder is empty if the user named all the files one by one.
	Folder string
	// Arguments make a command find this project again, and no other.
	Arguments []string
	// Files are those that Spring finds by itself, and those that the user named. They may import others.
	Files []*File
	// Assumptions are sentences on how the files were chosen.
	Assumptions []string

	// Build is the zero Build if the application has no build file.
	Build build.Build
	// Sources are the paths of the main Java and Kotlin files, with those of the modules that the application needs.
	Sources []string
	// Classpath has the application's own resources first.
	Classpath []Root
	// ConfigServer has the folders from which a config server in the repository would serve the application, with the
	// lowest precedence first. A folder may have {application} or {profile} in its name.
	ConfigServer []string

	// VariablesElsewhere are set by deployments that may not be the one to check.
	VariablesElsewhere []*Property
	// CPULimit is the number of processors that the application's container may use.
	CPULimit     javaconf.Value
	OnKubernetes bool
	Mounts       []Mount
	// Mounted are the files that ConfigMaps put into the container.
	Mounted []*File
}

// A Mount is a file or a folder of the repository, which the application's container has at the absolute path Target.
type Mount struct{ Source, Target string }

// A Root is a folder on the classpath.
type Root struct {
	Folder string
	// Filter returns a file's text as the build leaves it. It may be nil.
	Filter func(string) string
	// Shared is true for a module that the application depends on.
	Shared bool
}

// Read reads one of the project's files, as the build leaves the file.
func (p *Project) Read(path string) (*File, error) { return p.readAs(path, formatOf(path)) }

func (p *Project) readAs(path string, f format) (*File, error) {
	data, err := readBytes(path)
	if err != nil {
		return nil, err
	}
	root := p.rootOf(path)
	if root != nil && root.Filter != nil {
		data = []byte(root.Filter(string(data)))
	}
	file, err := parseAs(path, data, f)
	if err == nil && root != nil {
		for _, property := range file.Properties() {
			property.Shared = root.Shared
		}
	}
	return file, err
}

// rootOf returns the root of the classpath that a file lies in, or nil.
func (p *Project) rootOf(path string) *Root {
	if i := slices.IndexFunc(p.Classpath, func(root Root) bool { return Contains(root.Folder, path) }); i >= 0 {
		return &p.Classpath[i]
	}
	return nil
}

// OnClasspath returns the path of the resource of that name, or "". The first root that has the name hides the others.
func (p *Project) OnClasspath(name string) string {
	for _, root := range p.Classpath {
		if path := filepath.Join(root.Folder, name); IsRegularFile(path) {
			return path
		}
	}
	return ""
}

// Add reads a file into the project, unless the project has that file already. An error in a profile's file waits
// until the profile is active, as Boot does not read the file before.
func (p *Project) Add(path string) error {
	if slices.ContainsFunc(p.Files, func(f *File) bool { return filepath.Clean(f.Path) == filepath.Clean(path) }) {
		return nil
	}
	f, err := p.Read(path)
	if unread := (&File{Path: path, err: err}); err != nil && unread.profile() != "" {
		f, err = unread, nil
	}
	if err == nil {
		p.Files = append(p.Files, f)
	}
	return err
}

// AddLocations reads the property files that the project's XML files name. It looks for each property file beside
// the XML file, up to two folders above, and then on the classpath.
func (p *Project) AddLocations() error {
	for _, f := range p.Files {
		for _, location := range f.locations {
			name := strings.TrimSpace(location[strings.LastIndex(location, ":")+1:])
			var paths []string
			for _, above := range []string{".", "..", "../.."} {
				paths = append(paths, filepath.Join(filepath.Dir(f.Path), above, name))
			}
			paths = append(paths, p.OnClasspath(name))
			i := slices.IndexFunc(paths, IsRegularFile)
			if i < 0 || formatOf(name) != propertiesFormat {
				continue
			}
			if err := p.Add(paths[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// IsRegularFile is false for a pipe or a device, which could block, and for a broken link.
func IsRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Contains reports whether a path lies in a folder.
func Contains(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
