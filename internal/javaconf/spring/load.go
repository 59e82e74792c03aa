package spring

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/build"
)

// A loader decides which documents are in force, and in what order. It follows ConfigDataEnvironment of Boot 3.3.5
// or, under the legacy rules, ConfigFileApplicationListener of 2.3.12.
//
// What is read depends on values that are read, so the loader makes several passes. Each pass makes an Environment,
// and takes those values from the Environment of the pass before.
type loader struct {
	project *Project
	boot    build.Version
	// legacy is true for the rules before Boot 2.4.
	legacy bool
	// imported holds the files that earlier passes have read, by their paths.
	imported map[string]*File
	// err is the first error in a file that applies.
	err error
}

// NewEnvironment combines a project's files, and those that they import, by the rules of a version of Boot. If the
// version is unknown, the keys decide. Of two files that Spring does not rank, the later file wins. If any profiles
// are given, they replace the active profiles that the files choose.
func NewEnvironment(project *Project, boot build.Version, profiles []string) (*Environment, error) {
	l := &loader{project: project, boot: boot, imported: map[string]*File{}}
	e := l.load(&Environment{}, nil)
	l.legacy = l.needsLegacyRules(e)
	withoutProfiles := l.load(e, nil)

	choice := l.chooseProfiles(withoutProfiles, profiles)
	e = l.load(withoutProfiles, choice.inForce())
	for l.legacy && choice.addLegacyProfiles(e) {
		e = l.load(e, choice.inForce())
	}
	e = l.load(e, choice.inForce())

	e.Profiles = choice.Profiles
	e.Assumptions = slices.Concat(choice.assumptions, e.Assumptions)
	if !l.legacy {
		e.Findings = append(e.Findings, misplacedProfileKeys(withoutProfiles, e.documentsRead(), profiles)...)
	}
	if boot.AtLeast(3, 0) {
		e.Findings = append(e.Findings, legacyConditions(e.documentsRead())...)
	}
	e.addBeans(project.Files)
	l.noteUnread(e)
	return e, l.err
}

// needsLegacyRules is given the documents that need no profile.
func (l *loader) needsLegacyRules(e *Environment) bool {
	if l.boot.Known() {
		return l.boot.Before(2, 4) || l.boot.Before(3, 0) && e.is("spring.config.use-legacy-processing", "true")
	}
	var all []*document
	for _, f := range l.project.Files {
		all = append(all, f.documents...)
	}
	return slices.ContainsFunc(all, (*document).needsLegacyRules) &&
		!slices.ContainsFunc(all, (*document).needsConfigData)
}

// A pass is one reading of the files.
type pass struct {
	*loader
	// earlier is the result of the pass before, and env is the result of this pass.
	earlier, env *Environment
	// documents are in force, with the lowest precedence first.
	documents []*document
	// read holds the paths of the files so far. Boot reads a file once, however often the file is imported.
	read map[string]bool
}

// load makes one pass. If profiles is nil, it leaves out every document that needs a profile.
func (l *loader) load(earlier *Environment, profiles []string) *Environment {
	e := &Environment{activeProfiles: profiles, byKey: map[string][]*Property{}, elsewhere: map[string][]*Property{}}
	for _, variable := range l.project.VariablesElsewhere {
		key := Normalise(variable.Key)
		e.elsewhere[key] = append(e.elsewhere[key], variable)
	}
	p := &pass{loader: l, earlier: earlier, env: e, read: map[string]bool{}}
	for _, f := range p.byPrecedence() {
		if e.isActive(f) && (f.Named || p.looksFor(f)) {
			p.addFile(f)
		}
	}
	if l.legacy {
		p.orderByProfile()
	}
	p.serveThroughBootstrap()
	for _, d := range p.documents {
		e.addDocument(d)
	}
	return e
}

// looksFor reports whether Spring looks for one of the project's files by itself.
func (p *pass) looksFor(f *File) bool {
	if f.layer() == bootstrapLayer {
		return p.readsBootstrap()
	}
	return !IsConventional(f.Path) || !p.earlier.locationsReplaced
}

// addFile adds the documents of a file that apply, and what they import.
func (p *pass) addFile(f *File) {
	if p.read[filepath.Clean(f.Path)] && f.format != envFormat {
		return
	}
	p.read[filepath.Clean(f.Path)] = true
	p.err = cmp.Or(p.err, f.err)
	p.env.files = append(p.env.files, f)
	p.env.Findings = append(p.env.Findings, f.findings...)
	documents := f.documents
	if p.legacy && f.format == propertiesFormat { // #--- is only a comment
		documents = []*document{newDocument(f, f.Properties())}
	}
	for _, d := range documents {
		switch {
		case !p.applies(d):
		case f.format == envFormat: // what a variable imports ranks below every variable
			p.addImports(d)
			p.documents = append(p.documents, d)
		default:
			p.documents = append(p.documents, d)
			p.addImports(d)
		}
	}
}

// applies reports whether a document's conditions hold.
func (p *pass) applies(d *document) bool {
	if platform := d.items(platformKey); platform != nil && !p.legacy {
		if Normalise(platform[0].Text) != p.cloudPlatform() {
			p.env.assume("The document at %v is for another cloud platform.", platform[0].At)
			return false
		}
	}
	conditions := d.profileConditions(p.legacy)
	return conditions == nil || slices.ContainsFunc(conditions, func(condition *Property) bool {
		profiles := p.env.activeProfiles
		return profiles != nil && profilesMatch(p.earlier.Resolve(condition).Text, profiles)
	})
}

// cloudPlatform returns the normalised name of the platform that Boot would detect.
func (p *pass) cloudPlatform() string {
	detected := "none"
	if p.project.OnKubernetes || p.earlier.Lookup("KUBERNETES_SERVICE_HOST", Exact) != nil {
		detected = "kubernetes"
	}
	return cmp.Or(Normalise(p.earlier.Text("spring.main.cloud-platform")), detected)
}

// isActive reports whether a file is for every profile, or for an active profile.
func (e *Environment) isActive(f *File) bool {
	return f.profile() == "" || slices.Contains(e.activeProfiles, f.profile())
}

// A layer is a sort of file. Every file of a higher layer beats every file of a lower layer.
type layer int

const (
	propertySourceLayer layer = iota
	bootstrapLayer
	applicationLayer
	envLayer
)

func (f *File) layer() layer {
	switch {
	case f.format == envFormat:
		return envLayer
	case f.IsPropertySource:
		return propertySourceLayer
	case strings.HasPrefix(filepath.Base(f.Path), "bootstrap"):
		return bootstrapLayer
	default:
		return applicationLayer
	}
}

// byPrecedence returns the project's files with the lowest precedence first. The files outside the jar beat those
// inside. Within either group a profile's files win, and then config/ does.
func (p *pass) byPrecedence() []*File {
	positions := map[string]int{}
	for i, f := range slices.Backward(p.project.Files) {
		positions[p.nameOf(f)] = i
	}
	ranks := map[*File][]int{}
	for _, f := range p.project.Files {
		outside, folder := 1, 0
		if p.isPackaged(f) {
			outside = 0
		}
		switch parent := filepath.Dir(f.Path); {
		case f.format == envFormat:
			outside = 1
		case filepath.Base(parent) == "config":
			folder = 1
		case filepath.Base(filepath.Dir(parent)) == "config":
			folder = 2
		}
		profile := slices.Index(p.env.activeProfiles, f.profile())
		ranks[f] = []int{int(f.layer()), outside, profile, folder, positions[p.nameOf(f)], int(f.format)}
	}
	return slices.SortedStableFunc(slices.Values(p.project.Files), func(a, b *File) int {
		return slices.Compare(ranks[a], ranks[b])
	})
}

// nameOf returns what the files that differ only in their formats share. Which module a resource is in does not count.
func (l *loader) nameOf(f *File) string {
	if root := l.project.rootOf(f.Path); root != nil {
		return "classpath:" + strings.TrimPrefix(stem(f.Path), root.Folder)
	}
	return stem(f.Path)
}

// isPackaged reports whether a file goes into the application's jar.
func (l *loader) isPackaged(f *File) bool {
	return l.project.rootOf(f.Path) != nil || strings.Contains(filepath.ToSlash(f.Path), "src/main/resources/")
}

// orderByProfile ranks documents as Boot did before 2.4: by the order of their profiles, wherever they lie.
func (p *pass) orderByProfile() {
	ranks := map[*document][]int{}
	for _, d := range p.documents {
		profile := slices.Index(p.env.activeProfiles, p.env.legacyProfileOf(d))
		specificity := 0
		if d.file.profile() != "" { // a profile's own file beats its section of another file
			specificity = 2
		} else if d.profileConditions(true) != nil {
			specificity = 1
		}
		ranks[d] = []int{int(d.file.layer()), profile, specificity}
	}
	slices.SortStableFunc(p.documents, func(a, b *document) int { return slices.Compare(ranks[a], ranks[b]) })
}

// noteUnread says which of the project's files are not in force, and where Spring would find more.
func (l *loader) noteUnread(e *Environment) {
	var inactive []string
	for _, f := range l.project.Files {
		switch {
		case !e.isActive(f):
			inactive = append(inactive, f.Path)
		case f.layer() == bootstrapLayer && !slices.Contains(e.files, f):
			e.assume("Nothing reads %s, as spring-cloud-starter-bootstrap is not in the build.", f.Path)
		}
		for _, at := range f.imports {
			e.assume("The import at %v is not followed: name that file too.", at)
		}
	}
	if inactive != nil {
		e.assume("These files are for profiles that are not active (see --profile): %s.", strings.Join(inactive, ", "))
	}
	for _, p := range e.Lookup("spring.config.name", Relaxed) {
		e.assume("%s, at %v, is not followed: name those files instead.", p.Key, p.At)
	}
	for _, p := range e.Lookup("spring.application.json", Relaxed) {
		if p.Opaque || !p.IsEnvVar {
			e.assume("What %s brings in, at %v, is not read.", p.Key, p.At)
		}
	}
}

// documentsRead returns every document that the application's own Boot reads, in force or not.
func (e *Environment) documentsRead() []*document {
	var all []*document
	for _, f := range e.files {
		if !f.served && !f.IsPropertySource {
			all = append(all, f.documents...)
		}
	}
	return all
}
