package project

import (
	"path"
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf/deploy"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// addImage reads an application's Dockerfile. The repository's own counts if there is no other application.
func (s *survey) addImage(app *application, isOnlyApplication bool) {
	folders := []string{app.folder, path.Join(app.folder, "src/main/docker"), path.Join(app.folder, "docker")}
	if isOnlyApplication {
		folders = append(folders, ".", "docker")
	}
	for _, folder := range folders {
		if file := s.shown(path.Join(folder, "Dockerfile")); spring.IsRegularFile(file) {
			var err error
			if app.image, err = deploy.ReadDockerfile(file); err != nil {
				app.assume("This deployment is not read: %v.", err)
			}
			return
		}
	}
}

// fromImage returns the application's containers with what its image gives them. Where there is no container, the
// image stands for one, unless a container that may be the application's sets the same variables.
func (app *application) fromImage(own, possible []*deploy.Container) []*deploy.Container {
	if app.image == nil {
		return own
	}
	if own == nil {
		isReplaced := func(p *spring.Property) bool {
			return slices.ContainsFunc(possible, func(c *deploy.Container) bool { return c.Sets(p.Key) })
		}
		kept := slices.DeleteFunc(slices.Clone(app.image.Properties), isReplaced)
		return []*deploy.Container{{File: app.image.File, Properties: kept}}
	}
	running := make([]*deploy.Container, len(own))
	for i, c := range own {
		running[i] = c.From(app.image)
	}
	return running
}
