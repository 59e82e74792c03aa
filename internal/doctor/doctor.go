// Package doctor says which settings are in force in an application's files, and what will go wrong with them.
//
// pooltop doctor calls Doctor.Examine, and prints the Report. Package frameworks reads the files, and finds the
// mistakes in how they are written. The rules here find the trouble in how the pools and timeouts fit together. A
// scenario is checked by running it.
package doctor

import (
	"context"
	"slices"
	"time"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf/frameworks"
	"github.com/pooltop/pooltop/internal/javaconf/project"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A Doctor checks applications and scenarios. Its fields are the facts that files cannot tell, and its zero value is
// ready for use.
type Doctor struct {
	frameworks.Options
	// Latency is how long a call usually takes, or 0 if that is unknown.
	Latency time.Duration
	// Ignore has the IDs of findings to leave out. A defect with two IDs is left out under both.
	Ignore []findings.ID
}

// Examine checks configuration files, project folders, scenario files and built-in scenarios, in any mix.
func (d *Doctor) Examine(ctx context.Context, paths []string) (*Report, error) {
	var scenarioApps []Application
	var configurationPaths []string
	for _, path := range paths {
		if !isScenario(path) {
			configurationPaths = append(configurationPaths, path)
			continue
		}
		app, err := examineScenario(ctx, path)
		if err != nil {
			return nil, err
		}
		scenarioApps = append(scenarioApps, Application{App: app, MainFile: path})
	}
	apps, err := d.examineConfiguration(configurationPaths)
	if err != nil {
		return nil, err
	}
	return d.report(append(apps, scenarioApps...)), nil
}

func (d *Doctor) examineConfiguration(paths []string) ([]Application, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	projects, err := project.Find(paths, d.App)
	if err != nil {
		return nil, err
	}
	var apps []Application
	for _, p := range projects {
		app, err := frameworks.Read(p, d.Options)
		if err != nil {
			return nil, err
		}
		d.checkChains(app, p)
		apps = append(apps, Application{App: app, MainFile: mainFile(p)})
	}
	return apps, nil
}

// mainFile returns a project's first configuration file, or else its first source file, or else its folder.
func mainFile(p *spring.Project) string {
	switch {
	case len(p.Files) > 0:
		return p.Files[0].PathOnDisk()
	case len(p.Sources) > 0:
		return p.Sources[0]
	default:
		return p.Folder
	}
}

func (d *Doctor) ignores(id findings.ID) bool {
	return slices.ContainsFunc(d.Ignore, func(ignored findings.ID) bool { return findings.SameDefect(ignored, id) })
}
