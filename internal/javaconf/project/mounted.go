package project

import (
	"path"
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf/deploy"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// addMounted puts in force the files that ConfigMaps give all the application's containers alike. Of any other file
// with one of Boot's names, the keys are neither in force nor unset, and an assumption gives the line.
func (app *application) addMounted(own, possible []*deploy.Container) {
	contentOf := func(m deploy.MountedFile) assignment { return assignment{m.Target, m.Entry.Text} }
	votes := map[assignment]int{}
	for _, c := range own {
		for _, m := range c.Mounted {
			votes[contentOf(m)]++
		}
	}
	for i, c := range slices.Concat(own, possible) {
		for _, m := range c.Mounted {
			isAgreed := len(own) > 0 && votes[contentOf(m)] >= len(own)
			if !isAgreed || i == 0 {
				app.addMountedFile(m, isAgreed)
			}
		}
		for _, at := range c.TemplatedFiles {
			app.assume("The file in the template at %v is not read, and may override these values.", at)
		}
	}
}

// addMountedFile takes it that Boot finds a file with one of its own names, wherever the file is mounted. A file of
// any other name counts only if a location names it.
func (app *application) addMountedFile(m deploy.MountedFile, isAgreed bool) {
	f, err := spring.ParseMounted(m.Entry, m.Target)
	if isAgreed && err == nil {
		app.Mounted = append(app.Mounted, f)
	}
	switch name := path.Base(m.Target); {
	case !spring.IsConventional(name):
	case err != nil:
		app.assume("The %s in a ConfigMap is not read, and may override these values: %v.", name, err)
	case isAgreed:
		app.Files = append(app.Files, f)
		app.assume("Boot finds the %s in the ConfigMap at %v.", name, m.Entry.At)
	default:
		app.VariablesElsewhere = append(app.VariablesElsewhere, f.Properties()...)
		const sentence = "The %s in the ConfigMap at %v may override these values; name its deployment to check."
		app.assume(sentence, name, m.Entry.At)
	}
}
