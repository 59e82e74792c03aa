package spring

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// extensions are those that Boot tries in a folder, with the lowest precedence first.
var extensions = []string{".yaml", ".yml", ".properties"}

// A location is one entry of spring.config.import or its kin. It follows StandardConfigDataLocationResolver of
// Boot 3.3.5.
type location struct {
	// setting is the property that has the entry. No message quotes the entry, which may be a URL with a password.
	setting  *Property
	optional bool
	// scheme is "" for a name that is relative to the importing file.
	scheme, name string
	// format is that of a hint such as [.yaml], if there is a hint.
	format   format
	importer *File
}

var locationText = regexp.MustCompile(`(?s)^(optional:)?(?:([a-zA-Z][\w*-]+):)?(.*?)(?:\[(\.\w+)\])?$`)

// addImports adds what a document imports: each location in turn, and then the files of each location's profiles.
func (p *pass) addImports(d *document) {
	items := d.items(importKey)
	if d.file.format == envFormat { // only there does Boot see the other two keys in time
		items = slices.Concat(d.items(locationKey), d.items(additionalLocationKey), items)
	}
	var locations []location
	for _, item := range items {
		resolved := p.earlier.Resolve(item)
		switch {
		case p.legacy && slices.Contains(d.items(importKey), item):
			p.env.assume("%s, at %v, is not followed, as this Boot is older than 2.4.", item.Key, item.At)
		case resolved.Missing != "":
			p.env.assume("What %s brings in, at %v, is not read: %s has no value.", item.Key, item.At, resolved.Missing)
		default:
			for _, text := range strings.FieldsFunc(resolved.Text, func(r rune) bool { return r == ',' || r == ';' }) {
				parts := locationText.FindStringSubmatch(strings.TrimSpace(text))
				if parts[2] == "" && (d.file.format == envFormat || path.IsAbs(parts[3])) { // by LocationResourceLoader
					parts[2] = "file"
				}
				locations = append(locations, location{
					setting:  item,
					optional: parts[1] != "",
					scheme:   parts[2],
					name:     parts[3],
					format:   formatsByExtension[parts[4]],
					importer: d.file,
				})
			}
		}
	}
	for _, l := range locations {
		p.addLocation(l)
	}
	for _, l := range locations {
		for _, profile := range p.env.activeProfiles {
			p.addVariant(l, "-"+profile)
		}
	}
}

// addLocation adds the files at a location that are for every profile, or says why it cannot.
func (p *pass) addLocation(l location) {
	if l.scheme == "configserver" && p.serve() {
		return
	}
	if p.addVariant(l, "") {
		p.env.locationsReplaced = p.env.locationsReplaced || l.setting.Matches(locationKey, Relaxed)
		return
	}
	isResource := l.scheme == "classpath" || l.scheme == "" && p.project.rootOf(l.importer.Path) != nil
	isFile := path.Ext(l.name) != ""
	hasVariant := slices.ContainsFunc(p.env.activeProfiles, func(profile string) bool {
		return p.locate(l, variantOf(l.name, "-"+profile)) != ""
	})
	switch {
	case hasVariant:
	case isResource && isFile && !l.optional && p.project.Build.HasOnlyKnownJars():
		p.env.Findings = append(p.env.Findings, javaconf.WillNotStart(javaconf.AppSubject, l.setting.At,
			"This line imports a file that is not on the classpath.",
			"Correct the name, or put optional: before the name."))
	default:
		p.env.assume("What %s brings in, at %v, is not in these files.", l.setting.Key, l.setting.At)
	}
}

// addVariant adds the files at a location whose names have a suffix, such as -prod. It reports whether there are any.
func (p *pass) addVariant(l location, suffix string) (found bool) {
	names := []string{variantOf(l.name, suffix)}
	switch {
	case strings.HasSuffix(l.name, "/"):
		names = nil
		for _, extension := range extensions {
			names = append(names, l.name+"application"+suffix+extension)
		}
	case l.format != unknownFormat:
		names = []string{l.name + suffix}
	}
	for _, name := range names {
		format := cmp.Or(l.format, formatsByExtension[strings.ToLower(path.Ext(name))])
		if mounted := p.project.mountedAt(name); mounted != nil && l.scheme == "file" {
			found = true
			p.addFile(mounted)
		} else if file := p.locate(l, name); file != "" && (format == yamlFormat || format == propertiesFormat) {
			found = true
			if f := p.open(file, format); f != nil {
				f.profileSpecific = suffix != ""
				p.addFile(f)
			}
		}
	}
	return found
}

// variantOf returns a file's name with a suffix before its extension.
func variantOf(name, suffix string) string { return stem(name) + suffix + path.Ext(name) }

// locate returns the path of a file that a location names, or "" if the project has no such file. An absolute path is
// a path on the machine where the application runs, so it counts only if it is mounted from the repository.
func (p *pass) locate(l location, name string) string {
	folder := filepath.Dir(l.importer.Path)
	root := p.project.rootOf(l.importer.Path)
	isResource := l.scheme == "classpath"
	var candidates []string
	switch {
	case isResource && p.project.Classpath == nil: // the importer lies in the root of the classpath, or in its config/
		candidates = []string{filepath.Join(folder, name)}
		if filepath.Base(folder) == "config" {
			candidates = append(candidates, filepath.Join(folder, "..", name))
		}
	case isResource:
		return p.project.OnClasspath(name)
	case l.scheme == "" && root != nil:
		inRoot, _ := filepath.Rel(root.Folder, folder) // the root contains the folder
		return p.project.OnClasspath(filepath.Join(inRoot, name))
	case l.scheme == "":
		candidates = []string{filepath.Join(folder, name)}
	case l.scheme == "file" && path.IsAbs(name):
		for _, mount := range p.project.Mounts {
			if inside, err := filepath.Rel(mount.Target, name); err == nil && filepath.IsLocal(inside) {
				candidates = append(candidates, filepath.Join(mount.Source, inside))
			}
		}
	case l.scheme == "file":
		module, _, _ := strings.Cut(filepath.ToSlash(folder), "src/main/resources")
		candidates = []string{filepath.Join(cmp.Or(p.project.Folder, module), name)}
	}
	if i := slices.IndexFunc(candidates, IsRegularFile); i >= 0 {
		return candidates[i]
	}
	return ""
}

// open returns the file at a path, which it reads only once. It returns nil after an error.
func (l *loader) open(path string, f format) *File {
	if l.imported[path] == nil && l.err == nil {
		if len(l.imported) >= limits.ConfigImports.Max {
			l.err = fmt.Errorf("%s: %w", path, limits.ConfigImports)
			return nil
		}
		file, err := l.project.readAs(path, f)
		if l.err = err; err == nil {
			l.imported[path] = file
		}
	}
	return l.imported[path]
}
