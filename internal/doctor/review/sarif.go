package review

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/internal/findings"
	"github.com/pooltop/pooltop/internal/javaconf"
)

// These are the objects of SARIF 2.1.0, with the properties that GitHub's code scanning requires.
type (
	// A Log is a SARIF file, to be written as JSON.
	Log struct {
		Schema  string `json:"$schema"`
		Version string `json:"version"`
		Runs    []run  `json:"runs"`
	}
	run struct {
		Tool       tool     `json:"tool"`
		ColumnKind string   `json:"columnKind"`
		Results    []result `json:"results"`
	}
	tool struct {
		Driver driver `json:"driver"`
	}
	driver struct {
		Name    string `json:"name"`
		Version string `json:"version"`
		Rules   []rule `json:"rules"`
	}
	rule struct {
		ID               findings.ID `json:"id"`
		ShortDescription message     `json:"shortDescription"`
		FullDescription  message     `json:"fullDescription"`
		Help             message     `json:"help"`
	}
	result struct {
		RuleID              findings.ID       `json:"ruleId"`
		RuleIndex           int               `json:"ruleIndex"`
		Level               string            `json:"level"`
		Message             message           `json:"message"`
		Locations           []location        `json:"locations"`
		PartialFingerprints map[string]string `json:"partialFingerprints"`
	}
	message struct {
		Text string `json:"text"`
	}
	location struct {
		Physical physicalLocation `json:"physicalLocation"`
	}
	physicalLocation struct {
		Artifact artifactLocation `json:"artifactLocation"`
		Region   region           `json:"region"`
	}
	artifactLocation struct {
		URI    string `json:"uri"`
		BaseID string `json:"uriBaseId,omitzero"`
	}
	region struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
)

var sarifLevels = map[javaconf.Severity]string{
	javaconf.Error:   "error",
	javaconf.Warning: "warning",
	javaconf.Info:    "note",
}

// escapeMessage keeps text from being taken for a link, as in [a](b), or for a placeholder, as in {0}.
var escapeMessage = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF returns the review as a log of one run of that version of pooltop. It reads the files that have defects.
//
// Each result has two fingerprints, and neither changes when its line moves. GitHub goes by primaryLocationLineHash,
// which follows the text of the line. The other follows the rule, the file and the subject.
func (r *Review) SARIF(version string) *Log {
	results := []result{}
	files := map[string]sourceLines{}
	timesSeen := map[string]int{}
	for _, c := range r.comments {
		if _, isRead := files[c.file]; !isRead {
			files[c.file] = readLines(c.file)
		}
		line := files[c.file].line(c.line)
		identity := fmt.Sprintf("%s %q %q %q", c.ID, c.path, c.Subject, fmt.Sprint(c.Data["key"], c.Data["name"]))
		timesSeen[identity]++
		results = append(results, result{
			RuleID:    c.ID,
			RuleIndex: slices.IndexFunc(findings.Catalogue, func(e findings.Entry) bool { return e.ID == c.ID }),
			Level:     sarifLevels[c.Severity],
			Message:   message{escapeMessage.Replace(strings.Join(c.message(), "\n"))},
			Locations: []location{{physicalLocation{
				Artifact: artifactAt(c.path),
				Region:   region{StartLine: c.line, StartColumn: 1, EndLine: c.line, EndColumn: line.length + 1},
			}}},
			PartialFingerprints: map[string]string{
				"primaryLocationLineHash": line.fingerprint,
				"subjectHash/v1":          fmt.Sprintf("%.8x:%d", sha256.Sum256([]byte(identity)), timesSeen[identity]),
			},
		})
	}
	return &Log{
		Schema:  "https://json.schemastore.org/sarif-2.1.0.json",
		Version: "2.1.0",
		Runs: []run{{
			Tool:       tool{driver{Name: "pooltop", Version: version, Rules: rules()}},
			ColumnKind: "utf16CodeUnits",
			Results:    results,
		}},
	}
}

// rules returns a rule for each entry of the catalogue, in the catalogue's order.
func rules() []rule {
	var all []rule
	for _, entry := range findings.Catalogue {
		sentence := entry.Summary + "."
		help := fmt.Sprintf("%s Each result has its figures and its fix. "+
			"To leave this rule out, give pooltop doctor --ignore %s.", sentence, entry.ID)
		all = append(all, rule{
			ID:               entry.ID,
			ShortDescription: message{entry.Summary},
			FullDescription:  message{sentence},
			Help:             message{help},
		})
	}
	return all
}

func artifactAt(path string) artifactLocation {
	if filepath.IsAbs(path) {
		uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}
		return artifactLocation{URI: uri.String()}
	}
	// A colon in the first folder's name would make that name a scheme.
	uri := strings.ReplaceAll((&url.URL{Path: path}).EscapedPath(), ":", "%3A")
	return artifactLocation{URI: uri, BaseID: "%SRCROOT%"}
}
