package project

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/deploy"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A directory finds the applications that a container runs.
type directory struct {
	all []*application
	// at holds the applications by the absolute paths of their folders, and within by each folder around them too.
	at, within map[string][]*application
	// named holds the applications by their normalised names, and namedButForRole by those names without a role.
	named, namedButForRole map[string][]*application
}

var role = regexp.MustCompile(`\B(service|server|app|application|deployment)$`)

func withoutRole(name string) string { return role.ReplaceAllString(spring.Normalise(name), "") }

func newDirectory(apps []*application) *directory {
	d := &directory{
		all:             apps,
		at:              map[string][]*application{},
		within:          map[string][]*application{},
		named:           map[string][]*application{},
		namedButForRole: map[string][]*application{},
	}
	for _, app := range apps {
		add := func(index map[string][]*application, key string) {
			if listed := index[key]; key != "" && (listed == nil || listed[len(listed)-1] != app) {
				index[key] = append(listed, app)
			}
		}
		for _, name := range app.names {
			add(d.named, spring.Normalise(name))
			add(d.namedButForRole, withoutRole(name))
		}
		add(d.at, absolute(app.Folder))
		for folder := absolute(app.Folder); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			add(d.within, folder)
		}
	}
	return d
}

func (d *directory) hasName(name string) bool { return d.named[spring.Normalise(name)] != nil }

// near returns the applications that a file may deploy: those of the innermost folder around it that has several. A
// repository may hold several systems whose applications have the same names.
func (d *directory) near(file string) []*application {
	for folder := absolute(file); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if len(d.within[folder]) > 1 {
			return d.within[folder]
		}
	}
	return d.all
}

// ownersOf returns the applications that a container runs, or nil if nothing tells. The surest sign is the folder
// from which the image is built. Then come the name itself, orders for orders-service, and shop-orders for orders.
func (d *directory) ownersOf(c *deploy.Container) []*application {
	var exact, withOtherRole, byEnding [][]*application
	for _, name := range c.Names {
		exact = append(exact, d.named[spring.Normalise(name)])
		withOtherRole = append(withOtherRole, d.namedButForRole[withoutRole(name)])
		for _, ending, found := strings.Cut(name, "-"); found; _, ending, found = strings.Cut(ending, "-") {
			byEnding = append(byEnding, d.named[spring.Normalise(ending)])
		}
	}
	var built [][]*application
	for _, folder := range c.Folders {
		built = append(built, d.at[absolute(folder)])
	}
	nearby := d.near(c.File)
	isFar := func(app *application) bool { return len(nearby) < len(d.all) && !slices.Contains(nearby, app) }
	for _, candidates := range slices.Concat(built, exact, withOtherRole, byEnding) {
		if owners := slices.DeleteFunc(slices.Clone(candidates), isFar); len(owners) > 0 {
			return owners
		}
	}
	return nil
}
