package deploy

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf"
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

// generatedEntry captures the key of one of Kustomize's generators, and the list that an item is in.
var generatedEntry = regexp.MustCompile(`^(configMapGenerator\[\d+\]\.)(literals|envs|files)\[\d+\]$`)

func readConfigMaps(files []*spring.File) configMaps {
	all := configMaps{}
	for _, f := range files {
		for _, document := range f.Documents() {
			byKey := index(document)
			inDocument := map[string]*configMap{}
			for _, p := range document {
				name, entries := entriesIn(p, byKey)
				if entries == nil {
					continue
				}
				if inDocument[name] == nil {
					inDocument[name] = &configMap{file: f.Path}
					all[name] = append(all[name], inDocument[name])
				}
				inDocument[name].entries = append(inDocument[name].entries, entries...)
			}
		}
	}
	return all
}

// entriesIn returns the entries that one of a document's properties gives a ConfigMap, and the ConfigMap's name.
func entriesIn(p *spring.Property, document keyed) (name string, entries []*spring.Property) {
	if key, isEntry := strings.CutPrefix(p.Key, "data."); isEntry && document.text("kind") == "ConfigMap" {
		entry := *p
		entry.Key = key
		return document.text("metadata.name"), []*spring.Property{&entry}
	}
	if parts := generatedEntry.FindStringSubmatch(p.Key); parts != nil {
		return document.text(parts[1] + "name"), generate(parts[2], p)
	}
	return "", nil
}

// generate returns the entries that Kustomize makes of an item in one of a generator's lists. A file that cannot be
// read gives none, and Kustomize itself reports it.
func generate(list string, item *spring.Property) []*spring.Property {
	key, value, hasKey := strings.Cut(item.Text, "=")
	if list == "literals" {
		return []*spring.Property{{Key: key, Text: strings.Trim(value, `"`), At: item.At}}
	}
	if !hasKey {
		key, value = filepath.Base(item.Text), item.Text
	}
	path := filepath.Join(filepath.Dir(item.At.File), value)
	if !spring.IsRegularFile(path) {
		return nil
	}
	if list == "envs" {
		variables, _ := spring.ReadEnv(path)
		return variables
	}
	text, err := spring.ReadText(path)
	if err != nil {
		return nil
	}
	return []*spring.Property{{Key: key, Text: text, At: javaconf.Place{File: path}, IsBlock: true}}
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
			c.mount(filesOf(m.entries, nil, ""), "/config", "")
			for _, entry := range m.entries {
				if !spring.IsConfigData(entry.Key) {
					c.setVariable(entry.Key, entry.Text, entry.At)
				}
			}
			containers = append(containers, c)
		}
	}
	return containers
}
