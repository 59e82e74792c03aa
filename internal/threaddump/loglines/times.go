package loglines

import (
	"regexp"
	"strings"
	"time"
)

// timestamp captures a date, which may be missing, a time of day, its fraction and its zone.
var timestamp = regexp.MustCompile(
	`(?:(\d{4}[-/]\d\d[-/]\d\d|\d\d-[A-Z][a-z]{2}-\d{4})[T ]|\b)(\d\d:\d\d:\d\d)([.,]\d+)?(Z|[+-]\d\d:?\d\d)?`)

// maxPrefix is how far into a line of text its time may end.
const maxPrefix = 80

// latestTime returns the time of the last line of text that begins a log's entry.
func latestTime(text string) (logged time.Time, found bool) {
	for text != "" {
		start := strings.LastIndexByte(text, '\n') + 1
		if logged, found := timeOf(text[start:]); found {
			return logged, true
		}
		text = text[:max(start-1, 0)]
	}
	return time.Time{}, false
}

// timeOf returns the first time in the prefix of a line, or anywhere in a line of JSON.
func timeOf(line string) (logged time.Time, found bool) {
	if !strings.HasPrefix(line, "{") {
		line = line[:min(len(line), maxPrefix)]
	}
	if strings.Count(line, ":") < 2 { // which spares most frames the pattern
		return time.Time{}, false
	}
	match := timestamp.FindStringSubmatch(line)
	if match == nil {
		return time.Time{}, false
	}
	date := strings.ReplaceAll(match[1], "/", "-")
	zone := strings.ReplaceAll(match[4], ":", "")
	layout := time.TimeOnly
	switch {
	case len(date) == len(time.DateOnly):
		layout = time.DateOnly + layout
	case date != "":
		layout = "02-Jan-2006" + layout // Tomcat's
	}
	if zone != "" {
		layout += "Z0700"
	}
	logged, err := time.Parse(layout, date+match[2]+match[3]+zone)
	return logged, err == nil
}

// afterMidnight moves a time that has no date on by whole days, until it is no more than half a day before previous.
func afterMidnight(previous, logged time.Time) time.Time {
	const day = 24 * time.Hour
	if logged.Year() != 0 || previous.Year() != 0 {
		return logged
	}
	return logged.Add(max(previous.Sub(logged).Round(day), 0))
}
