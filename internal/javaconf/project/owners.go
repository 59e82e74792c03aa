package project

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/deploy"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// An applicationIndex finds the applications that a container runs.
type applicationIndex struct {
	all []*application
	// at holds the applications by the absolute paths of their folders, and within by each folder around them too.
	at, within map[string][]*application
	// named holds the applications by their normalised names, and namedWithoutRole by those names without a role.
	named, namedWithoutRole map[string][]*application
}

// role matches the last word of a name such as orders-service, which a deployment may add or leave out.
var role = regexp.MustCompile(`\B(service|server|app|application|deployment)$`)

func withoutRole(name string) string { return role.ReplaceAllString(spring.Normalise(name), "") }

func newApplicationIndex(apps []*application) *applicationIndex {
	x := &applicationIndex{
		all:              apps,
		at:               map[string][]*application{},
		within:           map[string][]*application{},
		named:            map[string][]*application{},
		namedWithoutRole: map[string][]*application{},
	}
	for _, app := range apps {
		add := func(byKey map[string][]*application, key string) {
			if listed := byKey[key]; key != "" && (listed == nil || listed[len(listed)-1] != app) {
				byKey[key] = append(listed, app)
			}
		}
		for _, name := range app.names {
			add(x.named, spring.Normalise(name))
			add(x.namedWithoutRole, withoutRole(name))
		}
		add(x.at, absolute(app.Folder))
		for folder := absolute(app.Folder); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			add(x.within, folder)
		}
	}
	return x
}

func (x *applicationIndex) hasName(name string) bool { return x.named[spring.Normalise(name)] != nil }

// near returns the applications that a file may deploy: those of the innermost folder around it that has several. A
// repository may hold several systems whose applications have the same names.
func (x *applicationIndex) near(file string) []*application {
	for folder := absolute(file); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if len(x.within[folder]) > 1 {
			return x.within[folder]
		}
	}
	return x.all
}

// ownersOf returns the applications that a container runs, or nil if nothing tells. The surest sign is the folder
// from which the image is built. Then come the name itself, orders for orders-service, and shop-orders for orders.
func (x *applicationIndex) ownersOf(c *deploy.Container) []*application {
	var exact, withOtherRole, byEnding [][]*application
	for _, name := range c.Names {
		exact = append(exact, x.named[spring.Normalise(name)])
		withOtherRole = append(withOtherRole, x.namedWithoutRole[withoutRole(name)])
		for _, ending, found := strings.Cut(name, "-"); found; _, ending, found = strings.Cut(ending, "-") {
			byEnding = append(byEnding, x.named[spring.Normalise(ending)])
		}
	}
	var built [][]*application
	for _, folder := range c.Folders {
		built = append(built, x.at[absolute(folder)])
	}
	nearby := x.near(c.File)
	isFar := func(app *application) bool { return len(nearby) < len(x.all) && !slices.Contains(nearby, app) }
	for _, candidates := range slices.Concat(built, exact, withOtherRole, byEnding) {
		if owners := slices.DeleteFunc(slices.Clone(candidates), isFar); len(owners) > 0 {
			return owners
		}
	}
	return nil
}

// assign returns each application's own containers, and the containers of no application that may yet run it.
func (x *applicationIndex) assign(
	containers []*deploy.Container,
) (own, unclaimed map[*application][]*deploy.Container) {
	own, unclaimed = map[*application][]*deploy.Container{}, map[*application][]*deploy.Container{}
	for _, c := range containers {
		owners := x.ownersOf(c)
		for _, app := range owners {
			own[app] = append(own[app], c)
		}
		if owners != nil {
			continue
		}
		for _, app := range x.near(c.File) {
			if app.mayRunIn(c) || len(containers) == 1 {
				unclaimed[app] = append(unclaimed[app], c)
			}
		}
	}
	return own, unclaimed
}
