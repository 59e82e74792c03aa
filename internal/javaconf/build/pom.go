package build

import (
	"encoding/xml"
	"io"
	"io/fs"
	"slices"
	"strings"
)

const mavenFile = "pom.xml"

// A pom is the content of one pom.xml, before it inherits anything.
type pom struct {
	coordinates
	Parent struct {
		coordinates
		RelativePath word `xml:"relativePath"`
	} `xml:"parent"`
	section
	Profiles []profile `xml:"profiles>profile"`

	file    string
	problem *Problem
	module  *Module
}

// A word is the text of an element, without the space around it.
type word string

// UnmarshalText trims the text, as Maven does.
func (w *word) UnmarshalText(text []byte) error {
	*w = word(strings.TrimSpace(string(text)))
	return nil
}

type coordinates struct {
	Group   word `xml:"groupId"`
	ID      word `xml:"artifactId"`
	Version word `xml:"version"`
}

// A section is what both a pom and each of its profiles can hold.
type section struct {
	Properties struct {
		All []struct {
			XMLName xml.Name
			Value   word `xml:",chardata"`
		} `xml:",any"`
	} `xml:"properties"`
	Dependencies []pomDependency `xml:"dependencies>dependency"`
	Managed      []pomDependency `xml:"dependencyManagement>dependencies>dependency"`
	Resources    []pomResource   `xml:"build>resources>resource"`
	Filters      []word          `xml:"build>filters>filter"`
	Plugins      []coordinates   `xml:"build>plugins>plugin"`
}

type pomDependency struct {
	coordinates
	Scope      word          `xml:"scope"`
	Optional   word          `xml:"optional"`
	Exclusions []coordinates `xml:"exclusions>exclusion"`
}

type pomResource struct {
	Directory  word `xml:"directory"`
	TargetPath word `xml:"targetPath"`
	Filtering  word `xml:"filtering"`
}

type profile struct {
	ID        word `xml:"id"`
	ByDefault word `xml:"activation>activeByDefault"`
	// Property activates the profile by being set or, after a !, by not being set.
	Property word `xml:"activation>property>name"`
	section
}

// readPOM reads a pom. A pom that cannot be read is empty, and has a problem.
func readPOM(files fs.FS, name string) *pom {
	text, problem := readText(files, name)
	if problem != nil {
		return &pom{file: name, problem: problem}
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	decoder.Entity = xml.HTMLEntity // which Maven's reader knows too
	p := &pom{file: name}
	if err := decoder.Decode(p); err != nil { // the message may quote a password
		line, _ := decoder.InputPos()
		return &pom{file: name, problem: &Problem{File: name, Line: line, Cause: "it is not valid XML"}}
	}
	return p
}

// sections returns the pom's own section and then those of its active profiles, and apart from them those of its
// other profiles. A profile is active by default only if no other profile of the pom is active.
func (p *pom) sections(chosen []string) (active, inactive []section) {
	isActivated := func(pr profile) bool {
		return slices.Contains(chosen, string(pr.ID)) || strings.HasPrefix(string(pr.Property), "!")
	}
	defaultsApply := !slices.ContainsFunc(p.Profiles, isActivated)
	active = []section{p.section}
	for _, pr := range p.Profiles {
		if isActivated(pr) || defaultsApply && pr.ByDefault == "true" {
			active = append(active, pr.section)
		} else {
			inactive = append(inactive, pr.section)
		}
	}
	return active, inactive
}
