package findings_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/findings"
)

func cataloguedIDs() (ids []string) {
	for _, entry := range findings.Catalogue {
		ids = append(ids, string(entry.ID))
	}
	slices.Sort(ids)
	return ids
}

func TestEveryIDHasOneEntryWithASummary(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "catalogue.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var declared []string
	for node := range ast.Preorder(file) {
		spec, isValue := node.(*ast.ValueSpec)
		if !isValue {
			continue
		}
		if literal, isLiteral := spec.Values[0].(*ast.BasicLit); isLiteral {
			declared = append(declared, strings.Trim(literal.Value, `"`))
		}
	}
	slices.Sort(declared)
	if got := cataloguedIDs(); !slices.Equal(got, declared) {
		t.Errorf("the catalogue has\n%q\nbut the constants are\n%q", got, declared)
	}
	for _, entry := range findings.Catalogue {
		if entry.Summary == "" || strings.HasSuffix(entry.Summary, ".") {
			t.Errorf("%s has the summary %q, want a line with no full stop", entry.ID, entry.Summary)
		}
	}
}

var (
	tableOfFindings = regexp.MustCompile("(?m)^\\| (?:`id`|Finding) \\| When \\|\n((?:\\|.*\n)+)")
	codeSpan        = regexp.MustCompile("`([^`]+)`")
)

func TestTheDocsTablesListExactlyTheCatalogue(t *testing.T) {
	var documented []string
	for _, page := range []string{"commands.md", "dumps.md", "doctor.md"} {
		text, err := os.ReadFile("../../docs/" + page)
		if err != nil {
			t.Fatal(err)
		}
		table := tableOfFindings.FindStringSubmatch(strings.ReplaceAll(string(text), "\r\n", "\n"))
		if table == nil {
			t.Fatalf("%s has no table of findings", page)
		}
		for row := range strings.Lines(table[1]) {
			firstCell := strings.Split(row, "|")[1]
			for _, span := range codeSpan.FindAllStringSubmatch(firstCell, -1) {
				documented = append(documented, span[1])
			}
		}
	}
	catalogued := cataloguedIDs()
	for _, id := range catalogued {
		if !slices.Contains(documented, id) {
			t.Errorf("%s is in no table of findings in the docs", id)
		}
	}
	for _, id := range documented {
		if !slices.Contains(catalogued, id) {
			t.Errorf("the docs list %s, which is not in the catalogue", id)
		}
	}
}

func TestSameDefect(t *testing.T) {
	for _, test := range []struct {
		a, b findings.ID
		want bool
	}{
		{findings.Leak, findings.Leak, true},
		{findings.OrphanWindow, findings.Orphans, true},
		{findings.QueueGrowing, findings.UnboundedQueue, true},
		{findings.MaxNeverReached, findings.MaxUnreachable, true},
		{findings.OrphanWindow, findings.QueueGrowing, false},
		{findings.Leak, "", false},
	} {
		if got := findings.SameDefect(test.a, test.b); got != test.want {
			t.Errorf("SameDefect(%q, %q) = %v, want %v", test.a, test.b, got, test.want)
		}
	}
}
