package promises

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"

	"github.com/pooltop/pooltop/internal/cli"
)

var update = flag.Bool("update", false, "add what is new to the listings")

// compare never takes a line out of a listing, since that would break a promise.
func compare(t *testing.T, file string, now []string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range listed {
		if !slices.Contains(now, line) {
			t.Errorf("promised, but gone or changed: %s", line)
		}
	}
	for _, line := range now {
		if !slices.Contains(listed, line) && !*update {
			t.Errorf("new; -update makes it a promise: %s", line)
		}
	}
	if *update && !t.Failed() {
		err := os.WriteFile(file, []byte(strings.Join(slices.Sorted(slices.Values(now)), "\n")+"\n"), 0o600)
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheCommandsAndFlagsAreThoseListed(t *testing.T) {
	var lines []string
	root := cli.NewRoot()
	for _, cmd := range append(root.Commands(), root) {
		lines = append(lines, cmd.CommandPath())
		cmd.Flags().VisitAll(func(f *pflag.Flag) { lines = append(lines, cmd.CommandPath()+" --"+f.Name) })
	}
	compare(t, "../../../testdata/commands.txt", lines)
}

func TestTheGoAPIIsThatListed(t *testing.T) {
	var lines []string
	for _, p := range load(t, packages.NeedTypes) {
		if p.Name == "main" || strings.Contains(p.PkgPath, "/internal/") {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				for _, line := range describe(object) {
					lines = append(lines, local(p.PkgPath)+": "+line)
				}
			}
		}
	}
	compare(t, "../../../testdata/api.txt", lines)
}

func describe(object types.Object) []string {
	short := func(p *types.Package) string {
		if p == object.Pkg() {
			return ""
		}
		return p.Name()
	}
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprint(types.ObjectString(object, short), " = ", object.Val().ExactString())}
	case *types.TypeName:
		return describeType(object.Type(), short)
	default:
		return []string{types.ObjectString(object, short)}
	}
}

// describeType gives each field and method a line, so that adding one changes no other.
func describeType(t types.Type, short types.Qualifier) (lines []string) {
	name, receiver := types.TypeString(t, short), types.Type(types.NewPointer(t))
	switch inside := t.Underlying().(type) {
	case *types.Struct:
		lines = append(lines, "type "+name+" struct")
		for i := range inside.NumFields() {
			if field := inside.Field(i); field.Exported() {
				line := fmt.Sprintf("type %s, %s %s", name, types.ObjectString(field, short), inside.Tag(i))
				lines = append(lines, strings.TrimSpace(line))
			}
		}
	case *types.Interface:
		lines, receiver = append(lines, "type "+name+" interface"), t
	default:
		lines = append(lines, "type "+name+" "+types.TypeString(inside, short))
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		if method.Obj().Exported() {
			signature := strings.TrimPrefix(types.TypeString(method.Type(), short), "func")
			lines = append(lines, "type "+name+", method "+method.Obj().Name()+signature)
		}
	}
	return lines
}
