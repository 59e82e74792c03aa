// Package frametable reads the tables that say what a stack frame tells about its thread. Packages
// jvmdump and godump each embed one [Table], as frames.txt.
//
// A table is text. A line "[NAME]" begins a section. Each other line is a row: a pattern and, in
// some sections, a value. A pattern is a whole name or, if it ends in "*", the start of a name.
// Blank lines, and lines that begin with "#", are ignored.
package frametable

import (
	"fmt"
	"strings"
)

// A Table has the rows of each section, by the section's name.
type Table map[string]Section

// A Section is a list of rows, in the order of the file.
type Section []Row

// A Row says something of the names that match its Pattern.
type Row struct {
	Pattern string
	// Value is empty in a section that is only a list of patterns.
	Value string
}

// MustParse reads a table that is part of the program. It panics if a line is malformed.
func MustParse(text string) Table {
	table := Table{}
	section := ""
	for i, line := range strings.Split(text, "\n") {
		fields := strings.Fields(line)
		switch {
		case len(fields) == 0, strings.HasPrefix(fields[0], "#"):
		case strings.HasPrefix(fields[0], "["):
			section = strings.Trim(fields[0], "[]")
		case section == "", len(fields) > 2:
			panic(fmt.Sprintf("frametable: line %d: expected a pattern and at most one value, in a [section]", i+1))
		case len(fields) == 1:
			table[section] = append(table[section], Row{Pattern: fields[0]})
		default:
			table[section] = append(table[section], Row{Pattern: fields[0], Value: fields[1]})
		}
	}
	return table
}

// Matches reports whether a name fits the row's pattern.
func (r Row) Matches(name string) bool {
	if prefix, isPrefix := strings.CutSuffix(r.Pattern, "*"); isPrefix {
		return strings.HasPrefix(name, prefix)
	}
	return name == r.Pattern
}

// Lookup returns the value of the first row that a name matches.
func (s Section) Lookup(name string) (value string, found bool) {
	for _, row := range s {
		if row.Matches(name) {
			return row.Value, true
		}
	}
	return "", false
}

// Contains reports whether a name matches any row.
func (s Section) Contains(name string) bool {
	_, found := s.Lookup(name)
	return found
}
