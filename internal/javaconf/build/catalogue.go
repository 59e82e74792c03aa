package build

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/BurntSushi/toml"
)

// A catalogue is Gradle's libs.versions.toml. Its keys are as a script spells them after libs., in normal form.
type catalogue struct {
	// artifacts has the libraries, the bundles and the plugins. A plugin's ID is its group.
	artifacts map[string][]artifact
	versions  map[string]string
	problem   *Problem
}

var aliasSeparators = strings.NewReplacer("-", ".", "_", ".")

func normalAlias(alias string) string { return aliasSeparators.Replace(alias) }

// readCatalogue reads a catalogue, which is empty if there is no such file.
func readCatalogue(files fs.FS, name string) catalogue {
	c := catalogue{artifacts: map[string][]artifact{}, versions: map[string]string{}}
	text, _ := readText(files, name) // the file is optional
	var file struct {
		Versions, Libraries, Plugins map[string]any
		Bundles                      map[string][]string
	}
	if _, err := toml.Decode(text, &file); err != nil {
		located, _ := errors.AsType[toml.ParseError](err)
		c.problem = &Problem{File: name, Line: located.Position.Line, Cause: "it is not a valid catalogue"}
		return c
	}
	for alias, version := range file.Versions {
		c.versions[normalAlias(alias)] = richVersion(version)
	}
	for alias, entry := range file.Libraries {
		c.artifacts[normalAlias(alias)] = []artifact{c.artifactOf(entry)}
	}
	for alias, entry := range file.Plugins {
		plugin := c.artifactOf(entry)
		if plugin.version == "" { // as in "ID:VERSION"
			plugin = artifact{group: plugin.group, version: plugin.id}
		}
		c.artifacts["plugins."+normalAlias(alias)] = []artifact{plugin}
	}
	for alias, members := range file.Bundles {
		var bundle []artifact
		for _, member := range members {
			bundle = append(bundle, c.artifactOf(file.Libraries[member]))
		}
		c.artifacts["bundles."+normalAlias(alias)] = bundle
	}
	return c
}

// artifactOf reads the entry of a library or a plugin, which is a string of coordinates or a table.
func (c catalogue) artifactOf(entry any) artifact {
	if text, isText := entry.(string); isText {
		return parseCoordinates(text)
	}
	a := parseCoordinates(textOf(entry, "module") + textOf(entry, "id"))
	if a.group == "" {
		a = artifact{group: textOf(entry, "group"), id: textOf(entry, "name")}
	}
	table, _ := entry.(map[string]any)
	a.version = richVersion(table["version"])
	if reference := textOf(table["version"], "ref"); reference != "" {
		a.version = c.versions[normalAlias(reference)]
	}
	return a
}

// richVersion reads a version, which is a string or a table of constraints.
func richVersion(version any) string {
	for _, constraint := range []string{"prefer", "strictly", "require"} {
		if text := textOf(version, constraint); text != "" {
			return text
		}
	}
	text, _ := version.(string)
	return text
}

// textOf returns the string under a key of a TOML table, or "".
func textOf(table any, key string) string {
	entries, _ := table.(map[string]any)
	text, _ := entries[key].(string)
	return text
}

// parseCoordinates reads GROUP:ID:VERSION, of which the last parts may be missing.
func parseCoordinates(text string) artifact {
	group, rest, _ := strings.Cut(text, ":")
	id, version, _ := strings.Cut(rest, ":")
	return artifact{group, id, version}
}
