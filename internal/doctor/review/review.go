// Package review puts the doctor's findings on a pull request.
//
// pooltop doctor calls New, which ties each finding to a line of a repository. The Review then gives the findings as
// SARIF, for code scanning, or as the workflow commands of GitHub Actions.
package review

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
	"github.com/pooltop/pooltop/internal/doctor"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// A Review is the defects of a report, each at a line, with the most severe first.
type Review struct{ comments []comment }

// A comment is a defect at a line.
type comment struct {
	doctor.Defect
	// file is absolute, with no symbolic links. path has slashes, and is relative to the repository's root, or else
	// absolute if the file is outside the repository.
	file, path string
	line       int
}

// New returns the review of a report. examined is a file or a folder that the doctor was given, and tells the
// repository. workspace is the folder of a CI job's checkout, or "": it is the root if the checkout has no .git.
func New(report *doctor.Report, examined, workspace string) *Review {
	root := repositoryRoot(resolve(examined), workspace)
	review := &Review{}
	for _, defect := range report.Defects() {
		at := defect.At
		if at.File == "" {
			at = nearestPlace(report, defect.Finding)
		}
		c := comment{Defect: defect, file: resolve(at.File), line: max(at.Line, 1)}
		relative, isInside := within(root, c.file)
		c.path = filepath.ToSlash(c.file)
		if isInside {
			c.path = filepath.ToSlash(relative)
		}
		review.comments = append(review.comments, c)
	}
	return review
}

// nearestPlace returns a place for a finding about defaults alone: a line of the finding's subject, or else the
// application's main file.
func nearestPlace(report *doctor.Report, f javaconf.Finding) javaconf.Place {
	for _, app := range report.Applications {
		if f.App != "" && app.Name != f.App {
			continue
		}
		isSubjects := func(row javaconf.Row) bool { return row.Subject == f.Subject && row.At.File != "" }
		if i := slices.IndexFunc(app.Rows, isSubjects); i >= 0 {
			return app.Rows[i].At
		}
		return javaconf.Place{File: app.MainFile}
	}
	return javaconf.Place{}
}

// resolve makes a path absolute, and follows its symbolic links, since code scanning shows no result in a link. It
// keeps what it cannot resolve, such as the name of a built-in scenario.
func resolve(path string) string {
	if folder, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		path = filepath.Join(resolve(folder), path) // resolved first, so that .. means what it means to the system
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// repositoryRoot returns the nearest folder at or above a path that has .git. If there is none, it returns the
// workspace or the working directory, whichever holds the path, or else the path's own folder.
func repositoryRoot(path, workspace string) string {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		path = filepath.Dir(path)
	}
	for folder := path; ; folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
		if folder == filepath.Dir(folder) {
			break
		}
	}
	for _, folder := range []string{resolve(cmp.Or(workspace, ".")), resolve(".")} {
		if _, isInside := within(folder, path); isInside {
			return folder
		}
	}
	return path
}

func within(folder, path string) (relative string, isInside bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// message returns the lines that explain a comment, with no control characters.
func (c comment) message() []string {
	lines := []string{fmt.Sprintf("%s: %s", c.Subject, c.Why), "Fix: " + c.Fix}
	if c.Apps != nil {
		lines = append(lines, "In: "+strings.Join(c.Apps, ", "))
	}
	if c.Show != "" {
		lines = append(lines, "To see it happen: "+c.Show)
	}
	for i, line := range lines {
		lines[i] = watch.Printable(line)
	}
	return lines
}
