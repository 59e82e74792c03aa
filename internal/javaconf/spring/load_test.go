package spring_test

import (
	"fmt"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// outcome returns the value of the key a under a version of Boot, or the line that stops Boot.
func outcome(t *testing.T, boot, archive string) string {
	t.Helper()
	project := &spring.Project{}
	for _, f := range txtar.Parse([]byte(archive)).Files {
		file, err := spring.Parse(f.Name, f.Data)
		if err != nil {
			t.Fatal(err)
		}
		project.Files = append(project.Files, file)
	}
	env, err := spring.NewEnvironment(project, build.ParseVersion(boot), nil)
	if err != nil {
		t.Fatal(err)
	}
	if len(env.Findings) > 0 {
		return fmt.Sprint("stops at ", env.Findings[0].At)
	}
	return valueOf(env, "a")
}

func TestFilesAreReadAsEachBootReadsThem(t *testing.T) {
	const (
		active    = "spring.profiles.active: x\n"
		x         = "\n-- application-x.yml --\na: x\n"
		y         = "\n-- application-y.yml --\na: y\n"
		onProfile = "spring.config.activate.on-profile"
		platform  = yml + "a: 1\n---\nspring.config.activate.on-cloud-platform: kubernetes\na: 2\n"
		inJar     = "\n-- src/main/resources/"
	)
	for _, test := range []struct{ name, boot, archive, want string }{
		{
			"includes are a union", "3.3",
			"-- .env --\nSPRING_PROFILES_INCLUDE=z" + yml + "spring.profiles.include: x" + x,
			"x",
		},
		{"active beats included", "3.3", yml + active + "spring.profiles.include: y" + x + y, "x"},
		{
			"a list is not merged", "3.3",
			properties + "spring.profiles.active[0]=x" + yml + "spring.profiles.active: [x, y]" + x + y,
			"x",
		},
		{"the default profile's group", "3.3", yml + "spring.profiles.group.default: x" + x, "x"},
		{"no groups", "2.3", yml + active + "spring.profiles.group.x: y" + x + y, "x"},
		{"a profile includes", "2.3", yml + active + x + "spring.profiles.include: y" + y, "y"},
		{"a profile includes", "", yml + active + x + "spring.profiles.include: y" + y, "y"},
		{
			"a profile includes", "2.4",
			yml + active + x + "spring.profiles.include: y" + y,
			"stops at application-x.yml:2",
		},
		{"an inactive file includes", "3.3", yml + "a: 1" + x + "spring.profiles.include: y", "1"},
		{
			"legacy processing", "2.7",
			yml + active + "spring.config.use-legacy-processing: true" + x + "spring.profiles.include: y" + y, "y",
		},
		{"a profile activates too late", "2.3", yml + active + x + "spring.profiles.active: y" + y, "x"},
		{"the default profile activates", "2.3", "-- application-default.yml --\n" + active + x, "x"},
		{
			"a document activates", "3.3",
			yml + "a: 1\n---\n" + onProfile + ": y\n" + active,
			"stops at application.yml:4",
		},
		{"documents by profile", "2.3", yml + "spring.profiles: x\na: 1\n---\n" + active + "a: 2", "1"},
		{"documents in order", "2.4", yml + "spring.profiles: x\na: 1\n---\n" + active + "a: 2", "2"},
		{"spring.profiles", "3.0", yml + "a: 1\n---\nspring.profiles: x", "stops at application.yml:3"},
		{"on-profile means nothing", "2.3", yml + "a: 1\n---\n" + onProfile + ": x\na: 2", "2"},
		{"another platform", "3.3", platform, "1"},
		{"this platform", "3.3", platform + "-- .env --\nSPRING_MAIN_CLOUDPLATFORM=KUBERNETES", "2"},
		{
			"a profile beats config/", "3.3",
			inJar + "config/application.yml --\na: 1\n" + active + inJar + "application-x.yml --\na: 2",
			"2",
		},
		{"outside the jar", "3.3", yml + active + "a: 1" + inJar + "application-x.yml --\na: 2", "1"},
		{"outside the jar", "2.3", yml + active + "a: 1" + inJar + "application-x.yml --\na: 2", "2"},
		{"JSON beats a variable", "3.3", "-- .env --\nSPRING_APPLICATION_JSON='{\"a\": 1}'\nA=2", "1"},

		{"#--- after a comment", "3.3", properties + "a=1\n# x\n#---\n" + onProfile + "=x", "unset"},
		{"#--- before a comment", "3.3", properties + "a=1\n#---\n\n# x\n" + onProfile + "=x", "unset"},
		{"#--- after a blank line", "3.3", properties + "a=1\n# x\n\n#---\n" + onProfile + "=x", "1"},
		{"!--- after a comment", "3.3", properties + "a=1\n# x\n!---\n" + onProfile + "=x", "1"},
		{"a malformed escape", "3.3", properties + "a=1\nb=C:\\users", "stops at application.properties:2"},
		{"an escaped backslash", "3.3", properties + "# C:\\users\nb=C:\\\\users\na=1", "1"},
		{"a tab after a key", "3.3", yml + "b: 1\na:\t2", "stops at application.yml:2"},
		{"a tab in a value", "3.3", yml + "b: 'c:\td'\na: 2\t# e:\tf", "2"},
	} {
		if got := outcome(t, test.boot, test.archive); got != test.want {
			t.Errorf("%s on %q: got %q, want %q", test.name, test.boot, got, test.want)
		}
	}
}

func TestWholeNumbersAreBoundAsBootBindsThem(t *testing.T) {
	for archive, want := range map[string]string{
		yml + "a: 30_000":      "30000",
		yml + "a: 050":         "40",
		yml + "a: 090":         "090",
		yml + "a: '050'":       "050",
		yml + "a: 0x10":        "16",
		yml + "a: 0b11":        "3",
		yml + "a: 1:30":        "90",
		yml + "a: 10.9":        "10",
		yml + "a: 1e3":         "1000",
		properties + "a=050":   "050",
		properties + "a=0x10":  "16",
		properties + "a=3_000": "3_000",
		properties + "a=3 000": "3000",
		properties + "a=10.0":  "10.0",
	} {
		env := environmentOf(t, archive)
		if got := env.Resolve(env.Lookup("a", spring.Relaxed)[0]).AsWholeNumber(); got != want {
			t.Errorf("%q is %s, want %s", archive, got, want)
		}
	}
}
