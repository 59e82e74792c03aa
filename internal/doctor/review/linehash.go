package review

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf16"
)

// A sourceLine is what SARIF needs to know of a line.
type sourceLine struct {
	// length counts UTF-16 code units.
	length int
	// fingerprint is the line's primaryLocationLineHash.
	fingerprint string
}

// sourceLines has at least one line.
type sourceLines []sourceLine

// line returns the line of that number, or else the last line.
func (s sourceLines) line(number int) sourceLine { return s[min(number, len(s))-1] }

// readLines reads a file that the doctor has read before. A file that cannot be read, as a built-in scenario cannot,
// counts as empty.
func readLines(file string) sourceLines {
	text, _ := os.ReadFile(file)
	return hashLines(string(text))
}

var unifyLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// hashLines gives each line the fingerprint that GitHub's upload-sarif action computes, since the action warns of any
// other. That is a polynomial hash of the 100 code units from the line's start, without spaces and tabs, and then the
// number of lines so far that have that hash.
func hashLines(text string) sourceLines {
	const (
		window    = 100
		base      = 37
		endOfFile = 0xFFFF
	)
	var units []uint16
	var starts []int
	var lines sourceLines
	for line := range strings.SplitSeq(unifyLineEnds.Replace(text), "\n") {
		own := utf16.Encode([]rune(line))
		lines = append(lines, sourceLine{length: len(own)})
		starts = append(starts, len(units))
		units = append(units, slices.DeleteFunc(own, func(u uint16) bool { return u == ' ' || u == '\t' })...)
		units = append(units, '\n')
	}
	units[len(units)-1] = endOfFile
	units = append(units, make([]uint16, window)...)

	timesSeen := map[uint64]int{}
	for i, start := range starts {
		var hash uint64
		for _, unit := range units[start : start+window] {
			hash = hash*base + uint64(unit)
		}
		timesSeen[hash]++
		lines[i].fingerprint = fmt.Sprintf("%x:%d", hash, timesSeen[hash])
	}
	return lines
}
