package deploy

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A configMap is the entries of a ConfigMap's data.
type configMap struct {
	file    string
	entries []*spring.Property
	// taken is true once a container has asked for the entries.
	taken bool
}

// configMaps holds a repository's ConfigMaps by name. Each of its environments may have a ConfigMap of one name.
type configMaps map[string][]*configMap

// generatedEntry captures the key of one of Kustomize's generators, in the key of one of its literals.
var generatedEntry = regexp.MustCompile(`^(configMapGenerator\[\d+\]\.)literals\[\d+\]$`)

func readConfigMaps(files []*spring.File) configMaps {
	all := configMaps{}
	for _, f := range files {
		for _, document := range f.Documents() {
			byKey := index(document)
			inDocument := map[string]*configMap{}
			add := func(name string, entry *spring.Property) {
				if inDocument[name] == nil {
					inDocument[name] = &configMap{file: f.Path}
					all[name] = append(all[name], inDocument[name])
				}
				inDocument[name].entries = append(inDocument[name].entries, entry)
			}
			for _, p := range document {
				if key, isEntry := strings.CutPrefix(p.Key, "data."); isEntry && byKey.text("kind") == "ConfigMap" {
					add(byKey.text("metadata.name"), &spring.Property{Key: key, Text: p.Text, At: p.At})
				} else if parts := generatedEntry.FindStringSubmatch(p.Key); parts != nil {
					key, text, _ := strings.Cut(p.Text, "=")
					text = strings.Trim(text, `"`)
					add(byKey.text(parts[1]+"name"), &spring.Property{Key: key, Text: text, At: p.At})
				}
			}
		}
	}
	return all
}

// entries returns those of the ConfigMap of that name which lies closest to a file.
func (all configMaps) entries(name, file string) []*spring.Property {
	if all[name] == nil {
		return nil
	}
	closeness := func(m *configMap) int { return build.Closeness(filepath.ToSlash(m.file), filepath.ToSlash(file)) }
	closest := slices.MaxFunc(all[name], func(a, b *configMap) int { return closeness(a) - closeness(b) })
	closest.taken = true
	return closest.entries
}

// leftOver returns an Unattached container for each ConfigMap that no container has taken.
func (all configMaps) leftOver() []*Container {
	var containers []*Container
	for _, name := range slices.Sorted(maps.Keys(all)) {
		for _, m := range all[name] {
			if m.taken {
				continue
			}
			c := &Container{File: m.file, OnKubernetes: true, Unattached: true}
			c.noteFiles(m.entries)
			for _, entry := range m.entries {
				c.setVariable(entry.Key, entry.Text, entry.At)
			}
			containers = append(containers, c)
		}
	}
	return containers
}

// noteFiles records the entries of a ConfigMap that are named as Boot's files are.
func (c *Container) noteFiles(entries []*spring.Property) {
	for _, entry := range entries {
		if spring.IsConventional(entry.Key) {
			c.ConfigMapFiles = append(c.ConfigMapFiles, entry.At)
		}
	}
}
