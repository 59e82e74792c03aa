package deploy

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

var (
	variableName = regexp.MustCompile(`^[A-Z][A-Z\d_]*$`)
	envListName  = regexp.MustCompile(`(?i)env[^.]*\[\d+\]\.name$`)
	javaOptions  = regexp.MustCompile(`(?i)^(java|jvm)Opt(ion)?s$`)
	// otherProcess matches the sections of a chart's values that are usually for some process beside the application.
	otherProcess = regexp.MustCompile(`(?i)^(postgres(ql)?|mysql|mariadb|mongodb|redis|kafka|rabbitmq|keycloak|nginx|` +
		`elasticsearch|tests?|(cron)?jobs?|migrations?|.*sidecars?|init.*|extraContainers|secrets?)$`)
)

// readValues returns the container of a chart, and that of each application which has a section in the chart's
// values. A file such as values-prod.yaml builds on values.yaml.
//
// Charts lay their values out as they like. A variable is a key in capitals, an entry of a list of names and values,
// or a value that a template gives to a variable as it is.
func readValues(f *spring.File, isApplication func(string) bool) []*Container {
	properties := f.Properties()
	if filepath.Base(f.Path) != "values.yaml" {
		properties = slices.Concat(readBeside(f, "values.yaml"), properties)
	}
	document := index(properties)
	chartName := cmp.Or(textOf(readBeside(f, "Chart.yaml"), "name"), filepath.Base(filepath.Dir(f.Path)))
	var containers containerSet
	chart := containers.get("", Container{File: f.Path, Names: []string{chartName}, OnKubernetes: true})
	for _, p := range properties {
		words := p.Words()
		if len(words) == 0 || document[p.Key] != p || p.Text == "" {
			continue
		}
		sections, last := words[:len(words)-1], words[len(words)-1]
		c := chart
		if i := slices.IndexFunc(sections, isApplication); i >= 0 && sections[i] != chartName {
			c = containers.get(sections[i], Container{File: f.Path, Names: []string{sections[i]}, OnKubernetes: true})
		}
		switch {
		case slices.ContainsFunc(sections, otherProcess.MatchString):
		case variableName.MatchString(last):
			c.setVariable(last, p.Text, p.At)
		case envListName.MatchString(p.Key):
			c.readEnvEntry(p, document, nil)
		case javaOptions.MatchString(last):
			c.setVariable("JAVA_OPTS", p.Text, p.At)
		case strings.HasSuffix(p.Key, "resources.limits.cpu"):
			c.setCPULimit(p.Text, p.At)
		case strings.HasSuffix(p.Key, "image.repository"):
			c.addImage(p.Text)
		}
	}
	chart.readTemplates(document)
	return containers.all
}

// templateVariable captures a variable's name, and the key of the value that a template gives it unchanged.
var templateVariable = regexp.MustCompile(`\b([A-Z][A-Z\d_]+)["']?(?:\s*\n\s*value)?:\s*["']?` +
	`\{\{-?\s*(?:quote\s+)?\$?\.Values\.([\w.]+)\s*` +
	`(?:\|\s*(?:quote|int|toString|default\s+[^\s|}]+)\s*)*-?\}\}["']?\s*\n`)

// templateFile matches the key under which a template's ConfigMap has one of Boot's files.
var templateFile = regexp.MustCompile(`(?m)^[ \t]+application(-[\w-]+)?\.(ya?ml|properties):`)

// readTemplates adds the variables that the templates of the container's chart fill from the values, and notes the
// first of Boot's files in each template.
func (c *Container) readTemplates(values keyed) {
	folder := filepath.Join(filepath.Dir(c.File), "templates")
	entries, _ := os.ReadDir(folder) // the chart may be in another repository
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || info.Size() > int64(limits.ConfigBytes.Max) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		text, _ := os.ReadFile(path) // a template that cannot be read sets nothing
		if offsets := templateFile.FindIndex(text); offsets != nil {
			line := 1 + bytes.Count(text[:offsets[0]], []byte("\n"))
			c.TemplatedFiles = append(c.TemplatedFiles, javaconf.Place{File: path, Line: line})
		}
		for _, parts := range templateVariable.FindAllStringSubmatch(string(text)+"\n", -1) {
			if value := values[parts[2]]; value != nil && value.Text != "" {
				c.setVariable(parts[1], value.Text, value.At)
			}
		}
	}
}
