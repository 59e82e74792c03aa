package project

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// addConfigServers gives each application that may be a config client the folders of the closest config server.
func (s *survey) addConfigServers(apps []*application) {
	served := map[*application][]string{}
	var servers []*application
	for _, app := range apps {
		if served[app] = s.servedBy(app); served[app] != nil {
			servers = append(servers, app)
		}
	}
	for _, app := range apps {
		if served[app] != nil || app.Build.Has(build.ConfigClient) == build.No || servers == nil {
			continue
		}
		closest := slices.MaxFunc(servers, func(a, b *application) int {
			return build.Closeness(a.folder, app.folder) - build.Closeness(b.folder, app.folder)
		})
		app.ConfigServer = served[closest]
	}
}

// isServed reports whether what looks like an application is only a folder that a config server serves.
func isServed(folder *application, apps []*application) bool {
	return slices.ContainsFunc(apps, func(client *application) bool {
		return client != folder && slices.Contains(client.ConfigServer, folder.Folder)
	})
}

// locationsKey matches the normalised keys that give a server its folders: a native server's, or a Git server's, which
// count if they are a file: URI.
var locationsKey = regexp.MustCompile(`^springcloudconfigserver(nativesearchlocations|giturl|gituri|` +
	`composite\d+searchlocations)\d*$`)

// servedBy returns the repository's folders that an application serves as a config server, or nil. A server is often
// made native only by its deployment, so the locations of every profile count, after those of the active profiles.
func (s *survey) servedBy(app *application) []string {
	var settings []*spring.Property
	for _, f := range app.Files {
		for _, p := range f.Properties() {
			if locationsKey.MatchString(spring.Normalise(p.Key)) {
				settings = append(settings, p)
			}
		}
	}
	if isServer := app.Build.Has(build.ConfigServer); isServer == build.No || isServer != build.Yes && settings == nil {
		return nil
	}
	env, err := spring.NewEnvironment(app.Project, app.Build.Boot, nil)
	if err != nil { // which checking the server itself reports
		return nil
	}
	isInactive := func(p *spring.Property) bool {
		found := env.Lookup(p.Key, spring.Relaxed)
		return found == nil || found[0] != p
	}
	for _, candidates := range [][]*spring.Property{slices.DeleteFunc(slices.Clone(settings), isInactive), settings} {
		if folders := s.foldersIn(app, env, candidates); folders != nil {
			return folders
		}
	}
	if slices.Contains(env.Profiles.Names, "native") && settings == nil {
		return s.foldersAt(app, "classpath:/config")
	}
	return nil
}

// foldersIn returns the folders that some settings of a server name, each once.
func (s *survey) foldersIn(server *application, env *spring.Environment, settings []*spring.Property) []string {
	var folders []string
	for _, p := range settings {
		text := p.Text
		if resolved := env.Resolve(p); resolved.Missing == "" {
			text = resolved.Text
		}
		for location := range strings.SplitSeq(text, ",") {
			for _, folder := range s.foldersAt(server, strings.TrimSpace(location)) {
				if !slices.Contains(folders, folder) {
					folders = append(folders, folder)
				}
			}
		}
	}
	return folders
}

var (
	placeholder = regexp.MustCompile(`\$\{[^}]*\}`)
	remoteURL   = regexp.MustCompile(`^(https?:|ssh:|git[:@])`)
)

// foldersAt returns the repository's folder at one of a server's locations, if there is one. A location outside the
// repository, such as a container's /config-repo, stands for the closest folder of that name.
func (s *survey) foldersAt(server *application, location string) []string {
	if remoteURL.MatchString(location) {
		return nil
	}
	location = placeholder.ReplaceAllString(strings.TrimPrefix(location, "optional:"), "")
	pattern := ""
	if i := strings.Index(location, "{"); i >= 0 {
		start := strings.LastIndex(location[:i], "/") + 1
		location, pattern = location[:start], location[start:]
	}
	var candidates []string
	if name, isResource := strings.CutPrefix(location, "classpath:"); isResource {
		candidates = []string{path.Join(server.folder, "src/main/resources", name)}
	} else {
		name = strings.TrimPrefix(location, "file:")
		candidates = []string{path.Join(server.folder, name), path.Join(path.Dir(server.folder), name)}
		namesakes := slices.DeleteFunc(slices.Clone(s.folders), func(folder string) bool {
			return path.Base(folder) != path.Base(name) || s.moduleAt[folder] != nil || isInCode(folder)
		})
		slices.SortStableFunc(namesakes, func(a, b string) int {
			return build.Closeness(b, server.folder) - build.Closeness(a, server.folder)
		})
		if strings.Trim(name, "/") == "" {
			return nil
		}
		candidates = append(candidates, namesakes...)
	}
	for _, folder := range candidates {
		if slices.Contains(s.folders, folder) {
			return []string{s.shown(path.Join(folder, pattern))}
		}
	}
	return nil
}

func isInCode(folder string) bool {
	return strings.Contains(folder, "src/main/java/") || strings.Contains(folder, "src/main/kotlin/")
}
