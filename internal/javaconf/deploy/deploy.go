// Package deploy reads what Dockerfiles, Compose files, Helm charts and Kubernetes manifests give a process: its
// variables, the options on its command line, the files in its ConfigMaps, and its limit of processors. It runs no
// template, and reads no Secret.
//
// Package project calls Read, and decides which application each Container runs.
package deploy

import (
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/setting"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A Container is one process of a deployment.
type Container struct {
	// File is the file to name for this deployment. Some of the Properties may be from a file that it builds on.
	File string
	// Names are those of the service, the workload, the image or the chart.
	Names []string
	// Folders are those from which Compose builds the image, the surest first.
	Folders []string
	// Properties are the variables, and the options on the command line. Each key comes once.
	Properties []*spring.Property
	// Mounts are the folders and the files of the repository that Compose puts into the container.
	Mounts []spring.Mount
	// Mounted are the files that ConfigMaps give the container.
	Mounted []MountedFile
	// TemplatedFiles are the lines at which a chart's templates make a file such as application.yml.
	TemplatedFiles []javaconf.Place
	CPULimit       javaconf.Value
	// OnKubernetes is true for a manifest or a chart.
	OnKubernetes bool
	// Unattached is true for the entries of a ConfigMap that no workload in the files takes.
	Unattached bool

	// positions holds the index of each of the Properties, by its key.
	positions map[string]int
}

// A kind is a sort of deployment file.
type kind int

const (
	otherFile kind = iota
	composeFile
	valuesFile
	manifestFile
)

var valuesName = regexp.MustCompile(`^(.+[-_.])?values([-_.].+)?\.ya?ml$`)

func kindOf(f *spring.File) kind {
	isYAML := strings.HasSuffix(f.Path, ".yml") || strings.HasSuffix(f.Path, ".yaml")
	isImage := func(p *spring.Property) bool {
		parts := serviceKey.FindStringSubmatch(p.Key)
		return parts != nil && (parts[2] == "image" || parts[2] == "build" || strings.Contains(f.Path, "compose"))
	}
	isManifest := func(d []*spring.Property) bool { return textOf(d, "apiVersion") != "" && textOf(d, "kind") != "" }
	switch {
	case !isYAML:
		return otherFile
	case slices.ContainsFunc(f.Documents(), isManifest), strings.HasPrefix(filepath.Base(f.Path), "kustomization."):
		return manifestFile
	case spring.IsConventional(f.Path):
		return otherFile
	case valuesName.MatchString(filepath.Base(f.Path)):
		return valuesFile
	case slices.ContainsFunc(f.Properties(), isImage):
		return composeFile
	default:
		return otherFile
	}
}

// IsFile reports whether a file describes a deployment.
func IsFile(f *spring.File) bool { return kindOf(f) != otherFile }

var manifestHeading = regexp.MustCompile(`(?m)^apiVersion:`)

// SeemsMeant reports whether a file that is not valid YAML was meant to describe a deployment: it is named as a Compose
// file or a chart's values are, or it has a manifest's heading and is no template.
func SeemsMeant(path string) bool {
	if name := filepath.Base(path); composeName.MatchString(name) || valuesName.MatchString(name) {
		return true
	}
	text, _ := spring.ReadText(path) // a file that cannot be opened has no heading
	return manifestHeading.MatchString(text) && !strings.Contains(text, "{{") && !strings.Contains(text, "{%")
}

// Read returns the containers in some files. isApplication tells the names of a repository's applications, for which
// a chart's values may have a section each.
func Read(files []*spring.File, isApplication func(name string) bool) []*Container {
	configMaps := readConfigMaps(files)
	var containers []*Container
	for _, f := range files {
		switch kindOf(f) {
		case composeFile:
			containers = append(containers, readCompose(f)...)
		case valuesFile:
			containers = append(containers, readValues(f, isApplication)...)
		case manifestFile:
			containers = append(containers, readManifests(f, configMaps)...)
		case otherFile:
		}
	}
	return append(containers, configMaps.leftOver()...)
}

// textOf returns the value of a key in a document, or "".
func textOf(document []*spring.Property, key string) string {
	if i := slices.IndexFunc(document, func(p *spring.Property) bool { return p.Key == key }); i >= 0 {
		return document[i].Text
	}
	return ""
}

// Sets reports whether the container has a variable or an option.
func (c *Container) Sets(key string) bool {
	_, exists := c.positions[key]
	return exists
}

// set adds a property, in place of any earlier property of that key.
func (c *Container) set(p *spring.Property) {
	if i, exists := c.positions[p.Key]; exists {
		c.Properties[i] = p
		return
	}
	if c.positions == nil {
		c.positions = map[string]int{}
	}
	c.positions[p.Key] = len(c.Properties)
	c.Properties = append(c.Properties, p)
}

// leftToATool matches what Kubernetes, Helm or a script fills in later.
var leftToATool = regexp.MustCompile(`\$\(|\{\{`)

// setVariable adds a variable, whose value is at a line.
func (c *Container) setVariable(name, value string, at javaconf.Place) {
	c.set(&spring.Property{Key: name, Text: value, At: at, IsEnvVar: true, Opaque: leftToATool.MatchString(value)})
}

// setOpaque adds a variable whose value the files do not show.
func (c *Container) setOpaque(name string, at javaconf.Place) {
	c.set(&spring.Property{Key: name, At: at, IsEnvVar: true, Opaque: true})
}

var option = regexp.MustCompile(`(?:^|\s)(?:--|-D)([\w.\[\]-]+)=(\S*)`)

// setOptions adds the properties that a part of a command line sets with -- or -D.
func (c *Container) setOptions(text string, at javaconf.Place) {
	for _, parts := range option.FindAllStringSubmatch(text, -1) {
		c.set(&spring.Property{Key: parts[1], Text: parts[2], At: at, Opaque: leftToATool.MatchString(parts[2])})
	}
}

// setCPULimit reads a number of processors, such as 1.5 or 500m. Compose takes 0 for no limit.
func (c *Container) setCPULimit(text string, at javaconf.Place) {
	n, err := setting.Cores.Parse(text)
	c.CPULimit = javaconf.Value{}
	if err == nil && n < math.MaxInt16 {
		c.CPULimit = javaconf.Value{N: n, Known: true, Provenance: javaconf.Written, At: at}
	}
}

// addImage adds the name in an image's reference, which is without the registry and the tag.
func (c *Container) addImage(reference string) {
	name := reference[strings.LastIndex(reference, "/")+1:]
	name, _, _ = strings.Cut(strings.ReplaceAll(name, "@", ":"), ":")
	c.Names = append(c.Names, name)
}

// A containerSet makes a container for each key, and keeps their order.
type containerSet struct {
	all   []*Container
	byKey map[string]*Container
}

// get returns the container for a key, which is a copy of blank the first time.
func (s *containerSet) get(key string, blank Container) *Container {
	if s.byKey == nil {
		s.byKey = map[string]*Container{}
	}
	if s.byKey[key] == nil {
		s.byKey[key] = &blank
		s.all = append(s.all, &blank)
	}
	return s.byKey[key]
}

// readBeside returns the properties of the file of that name beside another file, or nil if it cannot be read.
func readBeside(f *spring.File, name string) []*spring.Property {
	path := filepath.Join(filepath.Dir(f.Path), name)
	if !spring.IsRegularFile(path) {
		return nil
	}
	beside, err := spring.Read(path)
	if err != nil {
		return nil
	}
	return beside.Properties()
}
