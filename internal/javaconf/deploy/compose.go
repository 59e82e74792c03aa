package deploy

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

var (
	// serviceKey captures a service's name, one of its settings, and the key inside that setting.
	serviceKey = regexp.MustCompile(`^services\.([^.\[]+)\.(environment|env_file|image|container_name|build|command|` +
		`entrypoint|volumes|cpus|deploy\.resources\.limits\.cpus)(?:\[\d+\])?(?:\.(.*))?$`)
	// composeName captures the parts of a name such as docker-compose.prod.yml.
	composeName = regexp.MustCompile(`^((?:docker-)?compose)([.-].+)?(\.ya?ml)$`)
	// bindMount captures a relative path, written from . or from $PWD, and the path in the container.
	bindMount = regexp.MustCompile(`^(?:(\.[^:]*)|\$\{?PWD\}?([^:]*)):(/[^:]*)`)
	// interpolation captures a variable's name, in braces or bare, and the operator and the text that may follow.
	interpolation = regexp.MustCompile(`\$\$|\$\{(\w+)(?:(:?[-?+])([^}]*))?\}|\$(\w+)`)
)

// readCompose returns the services of a Compose file. A file such as compose.prod.yml builds on compose.yml for the
// services that both have, and compose.override.yml always applies to compose.yml.
func readCompose(f *spring.File) []*Container {
	properties := f.Properties()
	var base []*spring.Property
	if parts := composeName.FindStringSubmatch(filepath.Base(f.Path)); parts != nil && parts[2] == "" {
		properties = slices.Concat(properties, readBeside(f, parts[1]+".override"+parts[3]))
	} else if parts != nil {
		base = readBeside(f, parts[1]+parts[3])
	}
	properties = withExtended(f, properties)
	shell := map[string]*spring.Property{}
	for _, variable := range readBeside(f, ".env") {
		shell[variable.Key] = variable
	}

	var services containerSet
	for _, p := range properties {
		if parts := serviceKey.FindStringSubmatch(p.Key); parts != nil {
			services.get(parts[1], Container{File: f.Path, Names: []string{parts[1]}})
		}
	}
	// A service's environment beats its env_file, wherever the two are written.
	for _, readsEnvFiles := range []bool{true, false} {
		for _, p := range slices.Concat(base, properties) {
			parts := serviceKey.FindStringSubmatch(p.Key)
			if parts != nil && services.byKey[parts[1]] != nil && (parts[2] == "env_file") == readsEnvFiles {
				services.byKey[parts[1]].readService(parts[2], parts[3], p, shell)
			}
		}
	}
	return services.all
}

// extendsKey captures the name of a service that extends another.
var extendsKey = regexp.MustCompile(`^services\.([^.\[]+)\.extends(\.service)?$`)

// withExtended returns a file's properties, after those that its services take from the services which they extend.
func withExtended(f *spring.File, properties []*spring.Property) []*spring.Property {
	const (
		longestChain = 8
		mostServices = 100
	)
	var inherited []*spring.Property
	extending := slices.DeleteFunc(slices.Clone(properties), func(p *spring.Property) bool {
		return !extendsKey.MatchString(p.Key)
	})
	for _, p := range extending[:min(len(extending), mostServices)] {
		own := "services." + extendsKey.FindStringSubmatch(p.Key)[1] + "."
		holder, document, prefix := f, properties, own
		for range longestChain {
			base := cmp.Or(textOf(document, prefix+"extends.service"), textOf(document, prefix+"extends"))
			if base == "" {
				break
			}
			if name := textOf(document, prefix+"extends.file"); name != "" {
				document = readBeside(holder, name)
				holder = &spring.File{Path: filepath.Join(filepath.Dir(holder.Path), name)}
			}
			prefix = "services." + base + "."
			inherited = append(moved(document, prefix, own), inherited...)
		}
	}
	return append(inherited, properties...)
}

// moved returns a copy of each property whose key has one prefix, with another prefix in its place.
func moved(properties []*spring.Property, from, to string) []*spring.Property {
	var copies []*spring.Property
	for _, p := range properties {
		if rest, found := strings.CutPrefix(p.Key, from); found {
			twin := *p
			twin.Key = to + rest
			copies = append(copies, &twin)
		}
	}
	return copies
}

// readService reads one value of a service's setting.
func (c *Container) readService(setting, inner string, written *spring.Property, shell map[string]*spring.Property) {
	folder := filepath.Dir(written.At.File)
	p := interpolate(written, shell)
	switch setting {
	case "environment":
		c.readEnvironment(inner, p, shell)
	case "env_file":
		if path := filepath.Join(folder, p.Text); spring.IsRegularFile(path) {
			variables, _ := spring.ReadEnv(path) // Compose itself reports a file that it cannot read
			for _, variable := range variables {
				c.set(variable)
			}
		}
	case "image", "container_name":
		c.addImage(p.Text)
	case "build":
		if inner == "" || inner == "context" {
			c.Folders = append(c.Folders, filepath.Join(folder, p.Text))
		} else if inner == "dockerfile" && filepath.Dir(p.Text) != "." {
			c.Folders = slices.Insert(c.Folders, 0, filepath.Join(folder, filepath.Dir(p.Text)))
		}
	case "volumes":
		if parts := bindMount.FindStringSubmatch(p.Text); parts != nil {
			source := filepath.Join(folder, parts[1]+parts[2])
			c.Mounts = append(c.Mounts, spring.Mount{Source: source, Target: parts[3]})
		}
	case "command", "entrypoint":
		c.setOptions(p.Text, p.At)
	default:
		c.setCPULimit(p.Text, p.At)
	}
}

// readEnvironment reads NAME: VALUE or, if name is empty, NAME=VALUE. A name alone takes the shell's variable.
func (c *Container) readEnvironment(name string, p spring.Property, shell map[string]*spring.Property) {
	value, hasValue := p.Text, p.Text != ""
	if name == "" {
		name, value, hasValue = strings.Cut(p.Text, "=")
	}
	switch {
	case name == "":
	case p.Opaque:
		c.setOpaque(name, p.At)
	case hasValue:
		c.setVariable(name, value, p.At)
	case shell[name] != nil:
		c.set(shell[name])
	}
}

// interpolate fills a value's variables from the .env file, or with their defaults. The result is Opaque if only the
// user's shell could fill one.
func interpolate(p *spring.Property, shell map[string]*spring.Property) spring.Property {
	filled := *p
	filled.Text = interpolation.ReplaceAllStringFunc(p.Text, func(text string) string {
		parts := interpolation.FindStringSubmatch(text)
		variable, operator := shell[parts[1]+parts[4]], parts[2]
		switch {
		case text == "$$":
			return "$"
		case variable != nil && !strings.HasSuffix(operator, "+") && (variable.Text != "" || operator != ":-"):
			filled.At = variable.At
			return variable.Text
		case strings.HasSuffix(operator, "-") && !strings.Contains(parts[3], "$"):
			return parts[3]
		default:
			filled.Opaque = true
			return text
		}
	})
	return filled
}
