package project

import (
	"maps"
	"os"
	"path"
	"slices"

	"github.com/pooltop/pooltop/internal/javaconf/build"
)

// applicationFolders returns the folders that are applications:
//  1. a module with a main class, or the module that the user named;
//  2. a module that no other needs, if it may start in some other way, or if the repository has no main class at all;
//  3. a folder of files that lie in no module, if the repository has no build.
func (s *survey) applicationFolders() []string {
	if len(s.contents) == 0 && len(s.envFiles) > 0 {
		return []string{s.named}
	}
	folders := slices.Sorted(maps.Keys(s.contents))
	needed := map[string]bool{}
	for _, folder := range folders {
		if m := s.moduleAt[folder]; m != nil {
			for _, library := range m.Needs {
				needed[library.Folder] = true
			}
		}
	}
	hasMain := func(folder string) bool { return len(folders) > 1 && s.annotationsOf(folder).hasMain }
	anyHasMain := slices.ContainsFunc(folders, hasMain)
	anyIsBuilt := slices.ContainsFunc(folders, func(folder string) bool { return s.moduleAt[folder] != nil })
	var applications []string
	for _, folder := range folders {
		var isApplication bool
		switch c, m := s.contents[folder], s.moduleIn(folder); {
		case m == nil:
			isApplication = !anyIsBuilt && (len(c.conventional)+len(c.beans) > 0 || len(folders) == 1)
		case s.isAggregator(m):
		case hasMain(folder) || folder == s.named:
			isApplication = true
		case !needed[folder]:
			isApplication = !anyHasMain || s.mayStartWithoutMain(m)
		}
		if isApplication {
			applications = append(applications, folder)
		}
	}
	return applications
}

// mayStartWithoutMain reports whether a module whose Java and Kotlin have no main class may still be run: by a
// servlet container, by code in another language, or by the main class of a module that it needs.
func (s *survey) mayStartWithoutMain(m *build.Module) bool {
	hasFolder := func(name string) bool {
		info, err := os.Stat(s.shown(path.Join(m.Folder, "src/main", name)))
		return err == nil && info.IsDir()
	}
	hasMain := func(library *build.Module) bool { return s.annotationsOf(library.Folder).hasMain }
	c := s.contentOf(m.Folder)
	return len(c.beans) > 0 || m.Build.Has(build.ConfigServer) == build.Yes ||
		slices.ContainsFunc([]string{"webapp", "groovy", "scala"}, hasFolder) ||
		len(c.conventional) > 0 && (m.Build.File == "" || slices.ContainsFunc(m.Needs, hasMain))
}

// isAggregator reports whether a module only holds other modules, and has no code or resources of its own.
func (s *survey) isAggregator(m *build.Module) bool {
	c := s.contentOf(m.Folder)
	isOwn := func(file string) bool { return contains(path.Join(m.Folder, "src"), file) }
	isInside := func(other *build.Module) bool { return other != m && contains(m.Folder, other.Folder) }
	return !slices.ContainsFunc(slices.Concat(c.sources, c.conventional, c.beans), isOwn) &&
		slices.ContainsFunc(s.modules, isInside)
}
