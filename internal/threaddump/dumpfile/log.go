package dumpfile

import (
	"html"
	"regexp"
	"strings"
)

// colourCode matches the escape sequence by which a terminal's log sets a colour.
var colourCode = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// These match the numbers that cat -n and nl put before the first line, and before each line.
var (
	firstLineNumber = regexp.MustCompile(`^ +\d+\t`)
	lineNumber      = regexp.MustCompile(`(?m)^ *\d+\t`)
)

// syslogEscapes undoes the octal escapes in which rsyslog writes a tab and a line break.
var syslogEscapes = strings.NewReplacer("#011", "\t", "#012", "\n")

// normalise undoes what an operating system, a terminal or a web page does to a text that passes through.
func normalise(text string) string {
	const noBreakSpace = "\u00a0"
	if strings.Contains(text, "&lt;0x") { // a lock's address, in a page's source
		text = html.UnescapeString(text)
	}
	if strings.Contains(text, "\x1b[") { // which spares most texts a copy
		text = colourCode.ReplaceAllString(text, "")
	}
	if strings.Contains(text, "#011at ") || strings.Contains(text, "#011/") {
		text = syslogEscapes.Replace(text)
	}
	if firstLineNumber.MatchString(text) {
		text = lineNumber.ReplaceAllString(text, "")
	}
	text = strings.ReplaceAll(text, noBreakSpace, " ")
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// unquote removes the marks by which a mail or a ticket quotes each line.
func unquote(text string) string {
	var unquoted strings.Builder
	unquoted.Grow(len(text))
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, ">") {
			line = strings.TrimLeft(line, "> ")
		}
		unquoted.WriteString(line)
	}
	return unquoted.String()
}

// stripLogPrefixes removes what a log has put before each line, such as a time and a level. It learns
// the prefix from a line that begins a dump or a thread, and removes similar prefixes from then on.
func stripLogPrefixes(text string, candidates formatList) string {
	if !hasLogPrefix(text, candidates) {
		return text
	}
	var stripped strings.Builder
	stripped.Grow(len(text))
	var knownPrefix string
	for line := range strings.Lines(text) {
		line = line[similarPrefixLength(knownPrefix, line):]
		before := textBeforeDump(line, candidates)
		prefix := strings.TrimSpace(before)
		switch {
		case strings.HasSuffix(before, "}"): // the end of a dump in JSON, which has no newline after it
			line = before + "\n" + line[len(before):]
		case prefix != "":
			knownPrefix = prefix
			line = strings.TrimSpace(line)[len(prefix):] + "\n"
		}
		stripped.WriteString(line)
	}
	return stripped.String()
}

// hasLogPrefix spares a dump that is in no log from being copied.
func hasLogPrefix(text string, candidates formatList) bool {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(textBeforeDump(line, candidates)) != "" {
			return true
		}
	}
	return false
}

// textBeforeDump returns what precedes the start of a dump or of a thread in a line, if the line has one.
func textBeforeDump(line string, candidates formatList) string {
	const indent = "      " // more than a log pads a level or a number with
	isFrame := strings.HasPrefix(line, "\t") || strings.HasPrefix(line, indent)
	if isFrame {
		return ""
	}
	return line[:max(candidates.start(line), 0)]
}

// similarPrefixLength returns the length of the start of a line that is similar to prefix, or 0.
// Any word is similar to any other word, and any run of spaces to any other run.
func similarPrefixLength(prefix, line string) int {
	rest := line
	for prefix != "" {
		if rest == "" || classOf(prefix[0]) != classOf(rest[0]) {
			return 0
		}
		prefix = skipToken(prefix)
		rest = skipToken(rest)
	}
	return len(line) - len(rest)
}

// skipToken removes the run of bytes of one class that text begins with.
func skipToken(text string) string {
	class := classOf(text[0])
	length := 1
	for length < len(text) && classOf(text[length]) == class {
		length++
	}
	return text[length:]
}

// classOf returns 'w' for a letter or a digit, and a space for a tab. Any other byte is its own class.
func classOf(b byte) byte {
	switch {
	case '0' <= b && b <= '9', 'a' <= b && b <= 'z', 'A' <= b && b <= 'Z':
		return 'w'
	case b == '\t':
		return ' '
	default:
		return b
	}
}
