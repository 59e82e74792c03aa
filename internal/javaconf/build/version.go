package build

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Version is a release of a library. The zero Version is unknown, and is neither before nor after any other.
type Version struct {
	// Text is the version as the build spells it.
	Text         string
	Major, Minor int
	// Patch is 0 if the build gives none.
	Patch int
}

var numberedVersion = regexp.MustCompile(`^[\[(]?(\d{1,4})\.(\d{1,4})(?:\.(\d{1,4}))?`)

// namedTrains are the releases of Spring Cloud before 2020.0, oldest first.
var namedTrains = []string{"Angel", "Brixton", "Camden", "Dalston", "Edgware", "Finchley", "Greenwich", "Hoxton"}

// ParseVersion reads a version such as 3.3.5, 2.3.12.RELEASE or Hoxton.SR12. The named releases of Spring Cloud are
// numbered 2019.0 (Angel) to 2019.7 (Hoxton), so that they come before 2020.0. Any other text is unknown.
func ParseVersion(text string) Version {
	if parts := numberedVersion.FindStringSubmatch(text); parts != nil {
		major, _ := strconv.Atoi(parts[1]) // the pattern takes only digits
		minor, _ := strconv.Atoi(parts[2])
		patch, _ := strconv.Atoi(parts[3])
		return Version{Text: text, Major: major, Minor: minor, Patch: patch}
	}
	name, _, _ := strings.Cut(text, ".")
	if i := slices.Index(namedTrains, name); i >= 0 {
		return Version{Text: text, Major: 2019, Minor: i}
	}
	return Version{}
}

// Known reports whether the build gives the version.
func (v Version) Known() bool { return v.Text != "" }

// AtLeast reports whether v is known to be major.minor or later.
func (v Version) AtLeast(major, minor int) bool {
	return v.Known() && (v.Major > major || v.Major == major && v.Minor >= minor)
}

// Before reports whether v is known to be earlier than major.minor.
func (v Version) Before(major, minor int) bool { return v.Known() && !v.AtLeast(major, minor) }
