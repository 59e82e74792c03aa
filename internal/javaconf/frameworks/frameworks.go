// Package frameworks knows what the keys of Java's frameworks mean. Each has a file with
// a table of its keys and defaults, and the rules by which it makes pools and clients of them.
package frameworks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/base/limits"
	"github.com/pooltop/pooltop/internal/javaconf"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// Options are what the files cannot tell.
type Options struct {
	// Generation is inferred if it is empty.
	Generation    Generation
	Profiles []string
	// CPUs is 0 if it is unknown.
	CPUs int
}

// A reading is one application on its way from keys to a setup.
type reading struct {
	javaconf.App
	Options
	env *spring.Environment
	// claims has each property that is some framework's, or was meant to be.
	claims   []claim
	subjects map[*spring.Property]javaconf.Subject
	told     map[string]bool
	// idle has the finding for each value that has had no effect so far.
	idle    []javaconf.Finding
	working map[javaconf.Place]bool
}

// Read works out what is in force in a project.
func Read(project *spring.Project, options Options) (*javaconf.App, error) {
	r := &reading{
		App: javaconf.App{Name: project.Folder}, Options: options, env: spring.Combine(project.Files, options.Profiles),
		subjects: map[*spring.Property]javaconf.Subject{}, told: map[string]bool{}, working: map[javaconf.Place]bool{},
	}
	r.chooseStack(project.Files)
	r.readApplication(project)
	if r.claimAll(); r.countSubjects() > limits.ConfigNames.Max {
		return nil, fmt.Errorf("%s: %w", cmp.Or(project.Folder, project.Files[0].Path), limits.ConfigNames)
	}
	r.reportStrays()
	r.reportOverridden()

	clients := r.readClients()
	r.readHystrix(clients)
	r.readResilience4j(clients)
	r.readBootExecutor()
	r.readBeans()
	r.readTomcat()
	r.readHikari()
	r.addUnguarded(clients)
	r.noteOtherKeys()
	for _, f := range r.idle {
		if !r.working[f.At] {
			r.find(f)
		}
	}
	return &r.App, nil
}

func (r *reading) countSubjects() int {
	subjects := map[javaconf.Subject]bool{}
	for _, subject := range r.subjects {
		subjects[subject] = true
	}
	pools := slices.DeleteFunc(slices.Clone(r.env.Beans), func(b *spring.Bean) bool { return !isExecutor(b) && !isHTTP(b) })
	return len(subjects) + len(pools)
}

// readApplication reads what belongs to no pool.
func (r *reading) readApplication(project *spring.Project) {
	r.Assumptions = append(r.Assumptions, r.env.Assumptions...)
	r.assume("Nothing in code, on the command line or in a config server overrides these files.")
	if project.LeftOut != nil {
		r.assume("These env files are not in use; name one if it is: %s.", strings.Join(project.LeftOut, ", "))
	}
	for _, f := range r.env.Findings {
		r.find(f)
	}
	switch profiles := r.env.Profiles; {
	case profiles.Missing != "":
		r.Rows = append(r.Rows, javaconf.Row{Subject: javaconf.AppSubject, Field: "active_profiles", From: profiles.At.String()})
		r.unresolved(javaconf.AppSubject, profiles.Resolved, "the active profile", "Name the one to check with --profile.")
	case len(profiles.Names) > 0:
		r.Rows = append(r.Rows, javaconf.Row{Subject: javaconf.AppSubject, Field: "active_profiles", Value: profiles.Names, From: cmp.Or(profiles.At.String(), "derived")})
	}
	for _, f := range project.Files {
		for _, p := range f.Properties() {
			if r.Generation == Boot3 && p.IsLegacyCondition() {
				r.find(javaconf.WillNotStart(javaconf.AppSubject, p.At, "Boot 3 refuses spring.profiles.", "Use spring.config.activate.on-profile."))
			}
		}
	}
	if r.hasPrefix("zuul") {
		r.assume("Zuul is left out: its keys are not checked, and its routes change Hystrix's and Ribbon's defaults.")
	}
}

// hasPrefix reports whether any key in force begins with these words.
func (r *reading) hasPrefix(prefix string) bool { return hasPrefix(r.env.Properties, prefix) }

func hasPrefix(properties []*spring.Property, prefix string) bool {
	return slices.ContainsFunc(properties, func(p *spring.Property) bool {
		rest, found := consume(p.Words(), prefix)
		return found && len(rest) > 0
	})
}

// once reports whether this is the first time that it is given these.
func (r *reading) once(what ...any) bool {
	key := fmt.Sprint(what...)
	first := !r.told[key]
	r.told[key] = true
	return first
}

func (r *reading) assume(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); r.once(text) {
		r.Assumptions = append(r.Assumptions, text)
	}
}

func (r *reading) find(f javaconf.Finding) {
	if r.once(f.ID, f.At, f.Why) {
		r.Findings = append(r.Findings, f)
	}
}

// A row is a setting in force, under the name that it has in a report.
type row struct {
	field string
	value javaconf.Value
}

func (r *reading) show(subject javaconf.Subject, rows ...row) {
	for _, row := range rows {
		r.Rows = append(r.Rows, javaconf.Row{Subject: subject, Field: row.field, Value: row.value.JSON(), From: row.value.From()})
	}
}

// showWritten leaves out those that few people look for, unless they have set them.
func (r *reading) showWritten(subject javaconf.Subject, rows ...row) {
	r.show(subject, slices.DeleteFunc(rows, func(row row) bool { return !row.value.IsWritten() })...)
}

func (r *reading) showPool(p *javaconf.Pool) {
	r.show(p.Subject, row{"core", p.Core}, row{"max", p.Reach}, row{"queue", p.Depth}, row{"keep_alive_ms", p.KeepAlive})
}
