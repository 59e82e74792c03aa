package spring

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/build"
)

// readsBootstrap reports whether Spring Cloud may make a bootstrap context, which reads bootstrap.yml. Since 2020.0
// it does so only when it is asked to.
func (p *pass) readsBootstrap() bool {
	b := p.project.Build
	isAsked := b.Has(build.CloudBootstrap) != build.No || p.earlier.is("spring.cloud.bootstrap.enabled", "true")
	return b.Has(build.CloudContext) != build.No && (isAsked || p.legacy || !b.Boot.AtLeast(2, 4))
}

// serveThroughBootstrap adds what a config client fetches in the bootstrap context. That beats even the environment's
// variables, unless the server's own files say otherwise.
func (p *pass) serveThroughBootstrap() {
	e := p.earlier
	isClient := p.project.Build.Has(build.ConfigClient) == build.Yes ||
		e.Lookup("spring.cloud.config.uri", Relaxed) != nil || e.is("spring.cloud.config.discovery.enabled", "true")
	if !isClient || !p.readsBootstrap() || e.is("spring.cloud.config.enabled", "false") {
		return
	}
	local := p.documents
	p.documents = nil
	if !p.serve() && e.Lookup(importKey, Relaxed) == nil {
		p.env.assume("The config server's files are not in this folder, and override nothing here.")
	}
	position := len(local)
	switch {
	case e.is("spring.cloud.config.override-none", "true"):
		position = 0
	case e.is("spring.cloud.config.override-system-properties", "false"):
		for position > 0 && local[position-1].file.format == envFormat {
			position--
		}
	}
	p.documents = slices.Insert(local, position, p.documents...)
}

// serve adds the files that the repository's config server has for the application, and reports whether there is
// such a server. It follows NativeEnvironmentRepository of Spring Cloud Config 4.1.3: NAME.yml beats application.yml,
// and a profile's files beat both.
func (p *pass) serve() bool {
	e := p.earlier
	if e.is("spring.cloud.config.enabled", "false") || p.env.activeProfiles == nil {
		return true
	}
	names := splitList(cmp.Or(e.Text("spring.cloud.config.name"), e.Text("spring.application.name")))
	profiles := p.env.activeProfiles
	if asked := splitList(e.Text("spring.cloud.config.profile")); len(asked) > 0 {
		profiles = asked
	}
	folders := serverFolders(p.project.ConfigServer, names, profiles)
	if folders == nil {
		return false
	}
	p.env.assume("The config server serves the files in %s.", strings.Join(p.project.ConfigServer, ", "))
	own := p.env.activeProfiles
	p.env.activeProfiles = profiles // the server chooses the documents
	for _, profile := range slices.Concat([]string{""}, profiles) {
		for _, folder := range folders {
			for _, name := range slices.Concat([]string{"application"}, names) {
				p.serveFiles(filepath.Join(folder, strings.TrimSuffix(name+"-"+profile, "-")))
			}
		}
	}
	p.env.activeProfiles = own
	return true
}

// serverFolders fills the placeholders in the names of a server's folders.
func serverFolders(patterns, names, profiles []string) []string {
	var folders []string
	for _, pattern := range patterns {
		for _, profile := range profiles {
			name := cmp.Or(strings.Join(names, ","), "application")
			folder := strings.NewReplacer("{application}", name, "{profile}", profile).Replace(pattern)
			if !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// serveFiles adds the files that have a path, in any format.
func (p *pass) serveFiles(pathWithoutExtension string) {
	for _, extension := range extensions {
		path := pathWithoutExtension + extension
		if !IsRegularFile(path) {
			continue
		}
		if f := p.open(path, formatOf(path)); f != nil {
			f.served = true
			for _, property := range f.Properties() {
				property.Shared = strings.HasPrefix(filepath.Base(path), "application")
			}
			p.addFile(f)
		}
	}
}
