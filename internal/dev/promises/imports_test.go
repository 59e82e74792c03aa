package promises

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/pooltop/pooltop"

// layers are as in docs/architecture.md. Each name covers the packages below it that have no name of their own.
var layers = []string{
	". docs internal/dev",
	"internal/cli",
	"internal/playback internal/export",
	"internal/printer",
	"internal/doctor internal/study internal/record",
	"internal/fixes internal/importer internal/attach",
	"internal/javaconf internal/threaddump internal/procstat",
	"ui",
	"internal/tui scenarios",
	"internal/findings",
	"engine/serve engine/cpu engine/hystrix engine/resilience engine/borrow engine/loader engine/process",
	"engine",
	"internal/base/setting",
	"engine/clock engine/watch",
	"internal/base",
}

// onlyImports keeps the interface from knowing anything of the engine but engine/watch.
var onlyImports = map[string][]string{
	"ui":                {"engine/watch", "internal/findings", "internal/tui"},
	"internal/tui":      {"engine/watch"},
	"internal/findings": {"engine/watch", "internal/base"},
}

func load(t *testing.T, mode packages.LoadMode) []*packages.Package {
	t.Helper()
	all, err := packages.Load(&packages.Config{Mode: packages.NeedName | mode, Dir: "../../.."}, "./...")
	if err != nil || len(all) == 0 || packages.PrintErrors(all) > 0 {
		t.Fatalf("cannot load the packages: %v", err)
	}
	return all
}

func within(path, folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }

func local(path string) string {
	if path == module {
		return "."
	}
	return strings.TrimPrefix(path, module+"/")
}

func placeOf(path string) (unit string, layer int) {
	for i, names := range layers {
		for name := range strings.FieldsSeq(names) {
			if within(local(path), name) && len(name) > len(unit) {
				unit, layer = name, i
			}
		}
	}
	return unit, layer
}

func TestImportsPointDown(t *testing.T) {
	for _, p := range load(t, packages.NeedImports) {
		unit, layer := placeOf(p.PkgPath)
		if unit == "" {
			t.Errorf("%s is in no layer", p.PkgPath)
		}
		for path := range p.Imports {
			other, otherLayer := placeOf(path)
			switch {
			case !within(path, module) || other == unit:
			case otherLayer <= layer:
				t.Errorf("%s imports %s, which is not below it", p.PkgPath, path)
			case onlyImports[unit] != nil && !slices.Contains(onlyImports[unit], other):
				t.Errorf("%s imports %s, but may import only %q", p.PkgPath, path, onlyImports[unit])
			}
		}
	}
}

func TestTheEngineNeedsOnlyTheStandardLibrary(t *testing.T) {
	engine := slices.DeleteFunc(load(t, packages.NeedImports|packages.NeedDeps), func(p *packages.Package) bool {
		return !within(local(p.PkgPath), "engine")
	})
	inModule := func(p *packages.Package) bool { return within(p.PkgPath, module) }
	packages.Visit(engine, inModule, func(p *packages.Package) {
		for path := range p.Imports {
			host, _, _ := strings.Cut(path, "/")
			metrics := local(p.PkgPath) == "engine/serve" && within(path, "github.com/prometheus/client_golang")
			if within(p.PkgPath, module) && strings.Contains(host, ".") && !within(path, module) && !metrics {
				t.Errorf("%s imports %s", p.PkgPath, path)
			}
		}
	})
}
