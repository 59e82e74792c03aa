package build

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pooltop/pooltop/internal/base/limits"
)

// A Module is a folder that Maven or Gradle builds. Its paths, Build.File too, are those of the file system that Read
// was given.
type Module struct {
	Folder string
	// Name is the artifact's ID, or the name of Gradle's project.
	Name  string
	Build Build
	// Needs are the modules on this module's classpath, nearest first.
	Needs []*Module
	// Resources are the folders whose files the build copies to the root of the classpath.
	Resources []Resource
	// Problem is why a build file of the module could not be read, if one could not.
	Problem *Problem

	dependencies []dependency
	// versioned are the artifacts that tell the frameworks' versions, surest first.
	versioned []artifact
	// partlyKnown is true if the module may have dependencies that its files do not show.
	partlyKnown bool
}

// A Problem is a build file that cannot be read.
type Problem struct {
	File string
	// Line is 0 if the problem is with the whole file.
	Line  int
	Cause string
}

// A Resource is a folder of files that go on the classpath.
type Resource struct {
	Folder string
	// placeholder matches what the build replaces in the files, and captures its name. It is nil if the build copies
	// the files as they are.
	placeholder *regexp.Regexp
	values      variables
}

const usualResources = "src/main/resources"

var (
	atPlaceholder     = regexp.MustCompile(`@([\w.-]+)@`)
	dollarPlaceholder = regexp.MustCompile(`\$\{([\w.-]+)\}`)
	eitherPlaceholder = regexp.MustCompile(`(?:@|\$\{)([\w.-]+)[@}]`)
)

// Filter returns the text of one of the resource's files as the build leaves it, with placeholders such as @name@
// filled. A placeholder for which the build has no value stays, and so does one after a backslash, which is how a file
// keeps a placeholder for Spring. Each line keeps its number.
func (r Resource) Filter(text string) string {
	if r.placeholder == nil {
		return text
	}
	room := limits.ConfigBytes.Max // for all the values together
	fill := func(placeholder string) string {
		value, found := r.values[strings.Trim(placeholder, "@${}")]
		if !found || room <= 0 {
			return placeholder
		}
		value = r.values.expand(value)
		room -= len(value) + 1
		return strings.ReplaceAll(value, "\n", " ")
	}
	pieces := strings.Split(text, `\${`)
	for i, piece := range pieces {
		pieces[i] = r.placeholder.ReplaceAllStringFunc(piece, fill)
	}
	return strings.Join(pieces, "${")
}

// IsFile reports whether Read has a use for a file, going by its path.
func IsFile(file string) bool {
	name := path.Base(file)
	return name == mavenFile || strings.HasSuffix(name, ".gradle") || strings.HasSuffix(name, ".gradle.kts") ||
		isInBuildLogic(file) && strings.HasSuffix(name, ".kt")
}

// Read returns the modules that some build files define, in the order of their folders. A folder that both tools
// can build is read as Maven's.
func Read(files fs.FS, paths []string) []*Module {
	modules := readMaven(files, paths)
	isMavens := map[string]bool{}
	for _, m := range modules {
		isMavens[m.Folder] = true
	}
	for _, m := range readGradle(files, paths) {
		if !isMavens[m.Folder] {
			modules = append(modules, m)
		}
	}
	for _, m := range modules {
		m.resolve()
	}
	slices.SortFunc(modules, func(a, b *Module) int { return strings.Compare(a.Folder, b.Folder) })
	return modules
}

// Includes reports whether the build at the root of a file system takes in a folder that lies directly below.
func Includes(files fs.FS, folder string) bool {
	mention := regexp.MustCompile(`(<module>\s*(\./)?|["':])` + regexp.QuoteMeta(folder) + `["':/<\s]`)
	for _, name := range slices.Concat([]string{mavenFile}, gradleSettingsFiles, gradleBuildFiles) {
		if text, problem := readText(files, name); problem == nil && (folder == "src" || mention.MatchString(text)) {
			return true
		}
	}
	return false
}

// readText returns a file as UTF-8 with no byte-order mark.
func readText(files fs.FS, name string) (string, *Problem) {
	if info, err := fs.Stat(files, name); err != nil || !info.Mode().IsRegular() { // a pipe could block
		return "", &Problem{File: name, Cause: "there is no such file"}
	}
	file, err := files.Open(name)
	if err != nil {
		return "", &Problem{File: name, Cause: "it cannot be opened"}
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, int64(limits.ConfigBytes.Max)+1))
	if len(data) > limits.ConfigBytes.Max {
		err = limits.ConfigBytes
	}
	if err != nil {
		return "", &Problem{File: name, Cause: fmt.Sprint(err)}
	}
	return lineEnds.Replace(string(data)), nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Closeness returns the number of leading folders that two paths share. Of several things with one name, a
// repository's closest is the one that is meant.
func Closeness(a, b string) int {
	foldersOfA, foldersOfB := strings.Split(a, "/"), strings.Split(b, "/")
	shared := 0
	for shared < min(len(foldersOfA), len(foldersOfB)) && foldersOfA[shared] == foldersOfB[shared] {
		shared++
	}
	return shared
}
