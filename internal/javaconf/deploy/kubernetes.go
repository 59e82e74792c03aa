package deploy

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// containerKey captures the key of a pod's container, and a key inside that container.
var containerKey = regexp.MustCompile(`^(.*\.containers\[\d+\])\.(.*)$`)

// readManifests returns the containers of the workloads in a file. Only a pod's first container goes by the
// workload's name, as the others are sidecars.
func readManifests(f *spring.File, maps configMaps) []*Container {
	var containers []*Container
	for _, document := range f.Documents() {
		byKey := index(document)
		var pod containerSet
		// A container's env beats its envFrom, wherever the two are written.
		for _, readsEnvFrom := range []bool{true, false} {
			for _, p := range document {
				parts := containerKey.FindStringSubmatch(p.Key)
				if parts != nil && strings.HasPrefix(parts[2], "envFrom") == readsEnvFrom {
					c := pod.get(parts[1], Container{File: f.Path, OnKubernetes: true})
					c.readPodSetting(parts[2], p, byKey, maps)
				}
			}
		}
		volumes := readVolumes(document, byKey, maps)
		for key, c := range pod.byKey {
			if strings.HasSuffix(key, "[0]") {
				c.Names = append(c.Names, textOf(document, "metadata.name"))
			}
			for i := 0; byKey[fmt.Sprintf("%s.volumeMounts[%d].name", key, i)] != nil; i++ {
				mount := fmt.Sprintf("%s.volumeMounts[%d].", key, i)
				c.mount(volumes[byKey.text(mount+"name")], byKey.text(mount+"mountPath"), byKey.text(mount+"subPath"))
			}
		}
		containers = append(containers, pod.all...)
	}
	return containers
}

// A keyed holds the properties of a document by their keys.
type keyed map[string]*spring.Property

func index(document []*spring.Property) keyed {
	byKey := keyed{}
	for _, p := range document {
		byKey[p.Key] = p
	}
	return byKey
}

func (k keyed) text(key string) string {
	if p := k[key]; p != nil {
		return p.Text
	}
	return ""
}

var envName = regexp.MustCompile(`^env\[\d+\]\.name$`)

// readPodSetting reads the value of a key inside a container.
func (c *Container) readPodSetting(key string, p *spring.Property, document keyed, maps configMaps) {
	switch {
	case key == "name" || key == "image":
		c.addImage(p.Text)
	case key == "resources.limits.cpu":
		c.setCPULimit(p.Text, p.At)
	case strings.HasPrefix(key, "args[") || strings.HasPrefix(key, "command["):
		c.setOptions(p.Text, p.At)
	case strings.HasSuffix(key, "].configMapRef.name"):
		prefix := document.text(strings.TrimSuffix(p.Key, "configMapRef.name") + "prefix")
		for _, entry := range maps.entries(p.Text, c.File) {
			c.setVariable(prefix+entry.Key, entry.Text, entry.At)
		}
	case envName.MatchString(key):
		c.readEnvEntry(p, document, maps)
	}
}

// readEnvEntry reads the entry of a list of variables whose name is given.
func (c *Container) readEnvEntry(name *spring.Property, document keyed, maps configMaps) {
	entry := strings.TrimSuffix(name.Key, "name")
	value := document[entry+"value"]
	if value == nil {
		reference := entry + "valueFrom.configMapKeyRef."
		value = index(maps.entries(document.text(reference+"name"), c.File))[document.text(reference+"key")]
	}
	if value == nil {
		c.setOpaque(name.Text, name.At)
		return
	}
	c.setVariable(name.Text, value.Text, value.At)
}
