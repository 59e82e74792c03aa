package spring

import (
	"path"
	"path/filepath"
)

// ParseEmbedded reads a property's value as a file of some name, as a ConfigMap holds an application.yml. The lines of
// the file, and of any error, are those of the file around it.
func ParseEmbedded(holder *Property, name string) (*File, error) {
	f := &File{Path: filepath.Join(holder.At.File, name), format: formatOf(name), holder: holder}
	return f, f.parse([]byte(holder.Text))
}

// ParseMounted is ParseEmbedded for a value that a container has as the file at an absolute path.
func ParseMounted(holder *Property, target string) (*File, error) {
	f, err := ParseEmbedded(holder, path.Base(target))
	f.Path = filepath.Join(holder.At.File, target)
	f.target = path.Clean(target)
	return f, err
}

// IsConfigData reports whether Boot can read a file of that name, if a location names the file.
func IsConfigData(name string) bool {
	return formatOf(name) == yamlFormat || formatOf(name) == propertiesFormat
}

// mountedAt returns the file that the application's container has at an absolute path, or nil.
func (p *Project) mountedAt(target string) *File {
	for _, f := range p.Mounted {
		if f.target == path.Clean(target) {
			return f
		}
	}
	return nil
}

// PathOnDisk returns the file's Path or, for an embedded file, that of the file around it.
func (f *File) PathOnDisk() string { return f.at(1).File }
