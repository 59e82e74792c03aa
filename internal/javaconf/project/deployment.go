package project

import (
	"path/filepath"
	"regexp"
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf/deploy"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// addDeployments gives each application what its containers set. If the user named any deployments, only those count.
func addDeployments(apps []*application, found, named []*spring.File) {
	index := newApplicationIndex(apps)
	isNamed := func(path string) bool {
		return slices.ContainsFunc(named, func(f *spring.File) bool { return absolute(f.Path) == absolute(path) })
	}
	found = slices.DeleteFunc(slices.Clone(found), func(f *spring.File) bool { return isNamed(f.Path) })
	containers := deploy.Read(slices.Concat(found, named), index.hasName) // a named file may need a ConfigMap
	if named != nil {
		containers = slices.DeleteFunc(containers, func(c *deploy.Container) bool { return !isNamed(c.File) })
	}

	own, unclaimed := index.assign(containers)
	for _, app := range apps {
		var likely, possible []*deploy.Container
		for _, c := range unclaimed[app] {
			isInSameFile := func(other *deploy.Container) bool { return other.File == c.File }
			isBeside := len(apps) == 1 || spring.Contains(absolute(app.Folder), absolute(c.File))
			switch {
			case slices.ContainsFunc(own[app], isInSameFile):
			case isBeside && own[app] == nil && !runsOtherProgram(c) && (!c.Unattached || named != nil):
				likely = append(likely, c)
			case app.mayRunIn(c):
				possible = append(possible, c)
			}
		}
		app.deploy(app.fromImage(append(own[app], likely...), possible), possible)
	}
}

func absolute(path string) string {
	path, _ = filepath.Abs(path) // it fails only without a working directory, and then no file was found
	return path
}

var (
	javaVariable = regexp.MustCompile(`(?i)^(spring|server[._]tomcat|java|jvm|hystrix|ribbon|feign|resilience4j)[._]`)
	// otherProgram matches the images of programs that run beside an application, and often share its variables.
	otherProgram = regexp.MustCompile(`^(postgres|mysql|mariadb|mongo|redis|nginx|rabbitmq|(cp-)?kafka|zipkin|` +
		`keycloak|elasticsearch|pgbouncer|sonarqube|jhipster-(registry|control-.*))$`)
)

func runsOtherProgram(c *deploy.Container) bool {
	return slices.ContainsFunc(c.Names, otherProgram.MatchString)
}

// mayRunIn reports whether a container has a variable or a file of Spring's, or a variable that the application names.
func (app *application) mayRunIn(c *deploy.Container) bool {
	if app.placeholders == nil {
		app.placeholders = spring.Placeholders(app.Files)
	}
	isForApplication := func(p *spring.Property) bool {
		return javaVariable.MatchString(p.Key) || app.placeholders[spring.Normalise(p.Key)]
	}
	isBootFile := func(m deploy.MountedFile) bool { return spring.IsConventional(m.Target) }
	hasFile := c.TemplatedFiles != nil || slices.ContainsFunc(c.Mounted, isBootFile)
	return !runsOtherProgram(c) && (hasFile || slices.ContainsFunc(c.Properties, isForApplication))
}

// An assignment is a variable or an option with its value, wherever it is written.
type assignment struct{ key, text string }

// deploy puts in force what all the application's containers agree on. The rest, and what the containers that are
// only possibly the application's set, is neither in force nor unset.
func (app *application) deploy(containers, possible []*deploy.Container) {
	votes := map[assignment]int{}
	var files []string
	for _, c := range containers {
		files = append(files, c.File)
		app.Mounts = append(app.Mounts, c.Mounts...)
		for _, p := range c.Properties {
			votes[assignment{p.Key, p.Text}]++
			isItsFile := func(path string) bool { return path == p.At.File }
			app.unusedEnvFiles = slices.DeleteFunc(app.unusedEnvFiles, isItsFile)
		}
	}
	isDisputed := func(p *spring.Property) bool { return votes[assignment{p.Key, p.Text}] < max(len(containers), 1) }
	if len(containers) > 0 {
		if agreed := slices.DeleteFunc(slices.Clone(containers[0].Properties), isDisputed); len(agreed) > 0 {
			app.Files = append(app.Files, spring.NewVariables(files[0], agreed))
			app.assume("What the deployment sets is in force: %s.", listOf(slices.Compact(files)))
		}
	}
	app.addDisputed(containers, possible, isDisputed)
	app.addMounted(containers, possible)
	if len(app.unusedEnvFiles) > 0 {
		app.assume("These env files are not in use; name any that should be: %s.", listOf(app.unusedEnvFiles))
	}
	app.addLimits(containers)
}

// addDisputed records what is set and not in force, and names the files. A container that is only possibly
// the application's is named here only for a variable of Spring's, as the note on a placeholder names it otherwise.
func (app *application) addDisputed(own, possible []*deploy.Container, isDisputed func(*spring.Property) bool) {
	var files []string
	for i, c := range slices.Concat(own, possible) {
		for _, p := range c.Properties {
			if !isDisputed(p) {
				continue
			}
			app.VariablesElsewhere = append(app.VariablesElsewhere, p)
			if i < len(own) || javaVariable.MatchString(p.Key) {
				files = append(files, c.File)
			}
		}
	}
	if files != nil {
		const sentence = "What only some deployments set is not in force; name the deployment to check: %s."
		app.assume(sentence, listOf(slices.Compact(files)))
	}
}

// addLimits takes the platform and the limit of processors on which the application's containers agree.
func (app *application) addLimits(containers []*deploy.Container) {
	isElsewhere := func(c *deploy.Container) bool { return !c.OnKubernetes }
	app.OnKubernetes = len(containers) > 0 && !slices.ContainsFunc(containers, isElsewhere)
	limited := slices.DeleteFunc(slices.Clone(containers), func(c *deploy.Container) bool { return !c.CPULimit.Known })
	differs := func(c *deploy.Container) bool { return c.CPULimit.N != limited[0].CPULimit.N }
	if len(limited) > 0 && !slices.ContainsFunc(limited, differs) {
		app.CPULimit = limited[0].CPULimit
	}
}
