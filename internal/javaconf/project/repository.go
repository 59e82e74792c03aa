package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// A repository is the files of a build, or of a folder that holds several builds or none. Its paths are relative to
// its root, with slashes. Method shown turns such a path into the path that the user sees and that opens the file.
type repository struct {
	// root is an absolute path.
	root string
	// named is the folder that the user named, and asTyped is how the user wrote it.
	named, asTyped string

	// files are those that could matter, and folders are those that were searched.
	files, folders []string
	modules        []*build.Module
	moduleAt       map[string]*build.Module
}

// openRepository lists the repository that a folder lies in, and reads its build.
func openRepository(folder string) (*repository, error) {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	return openAt(rootOf(absolute), absolute, folder)
}

func openAt(root, named, asTyped string) (*repository, error) {
	relative, _ := filepath.Rel(root, named) // the root is the named folder, or above it
	r := &repository{root: root, named: filepath.ToSlash(relative), asTyped: asTyped}
	files := os.DirFS(root)
	if err := fs.WalkDir(files, ".", r.visit); err != nil {
		return nil, err
	}
	isNotBuildFile := func(file string) bool { return !build.IsFile(file) || isResource(file) }
	r.modules = build.Read(files, slices.DeleteFunc(slices.Clone(r.files), isNotBuildFile))
	r.moduleAt = map[string]*build.Module{}
	for _, m := range r.modules {
		r.moduleAt[m.Folder] = m
	}
	return r, nil
}

// rootOf returns the highest folder whose build takes a folder in, or else that folder itself.
func rootOf(folder string) string {
	// mostWithoutBuild is enough for src/main/resources/config, and for the folders that only group modules.
	const mostWithoutBuild = 4
	root := folder
	for withoutBuild := 0; withoutBuild < mostWithoutBuild && folder != filepath.Dir(folder); withoutBuild++ {
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			break
		}
		parent := filepath.Dir(folder)
		if build.Includes(os.DirFS(parent), filepath.Base(folder)) {
			root, withoutBuild = parent, -1
		}
		folder = parent
	}
	return root
}

// shown returns the path of one of the repository's files, as seen from the folder that the user named.
func (r *repository) shown(file string) string {
	relative, _ := filepath.Rel(r.named, file) // both are inside the root
	return filepath.Join(r.asTyped, relative)
}

var usefulExtensions = strings.Fields(".java .kt .groovy .scala .kts .gradle .xml .yml .yaml .properties .env")

func (r *repository) visit(file string, entry fs.DirEntry, err error) error {
	switch {
	case err != nil && contains(r.named, file):
		return fmt.Errorf("%s: %w", r.shown(file), errors.Unwrap(err))
	case err != nil, entry.IsDir() && !contains(file, r.named) && r.isSkipped(file):
		return fs.SkipDir
	case entry.IsDir():
		r.folders = append(r.folders, file)
	case !slices.Contains(usefulExtensions, strings.ToLower(path.Ext(file))):
	case entry.Type().IsRegular() || spring.IsRegularFile(r.shown(file)):
		r.files = append(r.files, file)
	}
	return nil
}

var (
	// skippedFolders hold build output, tests and other people's code.
	skippedFolders = []string{"target", "build", "out", "bin", "node_modules", "test", "tests"}
	testSourceSet  = regexp.MustCompile(`^(it|jmh|e2e|gatling|.*[tT]ests?|test[A-Z-].*)$`)
)

func (r *repository) isSkipped(folder string) bool {
	name, parent := path.Base(folder), path.Dir(folder)
	switch {
	case strings.HasPrefix(name, "."):
		return true
	case name == "templates":
		return spring.IsRegularFile(r.shown(path.Join(parent, "Chart.yaml")))
	case strings.Contains("/"+folder, "/src/main/"): // where out and build are packages
		return name == "node_modules"
	default:
		return slices.Contains(skippedFolders, name) || path.Base(parent) == "src" && testSourceSet.MatchString(name)
	}
}

// moduleOf returns the innermost module that a file or a folder lies in, or nil.
func (r *repository) moduleOf(file string) *build.Module {
	for r.moduleAt[file] == nil && file != "." {
		file = path.Dir(file)
	}
	return r.moduleAt[file]
}

// contains reports whether one of a repository's paths lies in a folder, or is that folder.
func contains(folder, file string) bool {
	return folder == "." || file == folder || strings.HasPrefix(file, folder+"/")
}

func isResource(file string) bool { return strings.Contains("/"+file, "/src/main/resources/") }

// sourceSet captures the name of the source set that a file of code lies in.
var sourceSet = regexp.MustCompile(`(?:^|/)src/([^/]+)/(?:java|kotlin)/`)

// otherLanguage matches the code that cannot be read, and so may use any key.
var otherLanguage = regexp.MustCompile(`(?:^|/)src/main/(?:groovy|scala)/.*\.(?:groovy|scala)$`)

// isSource reports whether a file is code that may go into an application.
func isSource(file string) bool {
	if set := sourceSet.FindStringSubmatch(file); set != nil && !strings.HasSuffix(strings.ToLower(set[1]), "main") {
		return false
	}
	isCode := path.Ext(file) == ".java" || path.Ext(file) == ".kt" || otherLanguage.MatchString(file)
	return isCode && !isResource(file) && !build.IsFile(file)
}
