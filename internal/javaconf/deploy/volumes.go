package deploy

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A MountedFile is an entry of a ConfigMap that a container has as a YAML or a .properties file.
type MountedFile struct {
	// Target is the file's absolute path in the container.
	Target string
	Entry  *spring.Property
}

// volumeSource captures the key of a pod's volume, and that of a ConfigMap in the volume.
var volumeSource = regexp.MustCompile(`^((.*\.volumes\[\d+\]\.)(?:projected\.sources\[\d+\]\.)?configMap\.)name$`)

// readVolumes returns the files that ConfigMaps give each of a pod's volumes, by the volume's name. A Target is
// relative to the volume.
func readVolumes(document []*spring.Property, byKey keyed, maps configMaps) map[string][]MountedFile {
	volumes := map[string][]MountedFile{}
	for _, p := range document {
		if parts := volumeSource.FindStringSubmatch(p.Key); parts != nil {
			name := byKey.text(parts[2] + "name")
			volumes[name] = append(volumes[name], filesOf(maps.entries(p.Text, p.At.File), byKey, parts[1])...)
		}
	}
	return volumes
}

// filesOf returns the entries that the items under a prefix choose and rename or, with no items, every entry.
func filesOf(entries []*spring.Property, document keyed, prefix string) []MountedFile {
	paths := map[string]string{}
	for i := 0; document[fmt.Sprintf("%sitems[%d].key", prefix, i)] != nil; i++ {
		item := fmt.Sprintf("%sitems[%d].", prefix, i)
		paths[document.text(item+"key")] = document.text(item + "path")
	}
	var files []MountedFile
	for _, entry := range entries {
		if len(paths) == 0 || paths[entry.Key] != "" {
			files = append(files, MountedFile{Target: cmp.Or(paths[entry.Key], entry.Key), Entry: entry})
		}
	}
	return files
}

// mount adds the files of a volume, or those under one subPath of the volume.
func (c *Container) mount(volume []MountedFile, mountPath, subPath string) {
	for _, f := range volume {
		rest, isInside := strings.CutPrefix(path.Join("/", f.Target)+"/", path.Join("/", subPath)+"/")
		if subPath == "" {
			rest, isInside = f.Target, true
		}
		if f.Target = path.Join(mountPath, rest); isInside && spring.IsConfigData(f.Target) {
			c.Mounted = append(c.Mounted, f)
		}
	}
}
