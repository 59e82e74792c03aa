package spring_test

import (
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pooltop/pooltop/internal/javaconf/build"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// environmentOf combines the files of a txtar archive.
func environmentOf(t *testing.T, archive string, profiles ...string) *spring.Environment {
	t.Helper()
	var files []*spring.File
	for _, f := range txtar.Parse([]byte(archive)).Files {
		file, err := spring.Parse(f.Name, f.Data)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	env, err := spring.NewEnvironment(&spring.Project{Files: files}, build.Version{}, profiles)
	if err != nil {
		t.Fatal(err)
	}
	return env
}

// valueOf returns the resolved value of a key, "missing NAME" for a placeholder with no value, or "unset".
func valueOf(env *spring.Environment, key string) string {
	found := env.Lookup(key, spring.Relaxed)
	if found == nil {
		return "unset"
	}
	resolved := env.Resolve(found[0])
	if resolved.Missing != "" {
		return "missing " + resolved.Missing
	}
	return resolved.Text
}

const (
	yml        = "\n-- application.yml --\n"
	properties = "\n-- application.properties --\n"
)

func TestWhichValueWins(t *testing.T) {
	const prodFile = "\n-- application-prod.yml --\na.b: prod"
	for _, test := range []struct{ name, archive, want string }{
		{".properties beats YAML", properties + "a.b=1" + yml + "a.b: 2", "1"},
		{"config/ beats the root", "-- config/application.yml --\na.b: 1" + yml + "a.b: 2", "1"},
		{"application beats bootstrap", yml + "a.b: 1\n-- bootstrap.yml --\na.b: 2", "1"},
		{"a variable beats a file", "-- .env --\nA_B='1' # one" + yml + "a.b: 2", "1"},
		{"-D beats a variable", "-- .env --\nJAVA_OPTS=\"-Xmx1g -Da.b=1\"\nA_B=2", "1"},
		{"an inactive profile", prodFile + yml + "a.b: 2", "2"},
		{"an active profile", prodFile + yml + "a.b: 2\nspring.profiles.active: eu, prod", "prod"},
		{"a list of profiles", prodFile + yml + "spring.profiles.active: [eu, prod]", "prod"},
		{"a profile group", prodFile + yml + "spring.profiles: {active: all, group.all: prod}", "prod"},
		{"a default profile", prodFile + yml + "spring.profiles.default: prod", "prod"},
		{"a document's condition", properties + "a.b=1\n#---\nspring.config.activate.on-profile=x\na.b=2", "1"},
		{"a continued line", properties + "a.b : 1\\\n   2\\u0033", "123"},
		{"an escaped backslash", properties + "a.b=1\\\\\nc=2", `1\`},
		{"a YAML merge", yml + "x: &x {b: 1}\na: {<<: *x}", "1"},
		{"a key beats a merge", yml + "x: &x {b: 1}\na: {b: 2, <<: *x}", "2"},
		{"nested placeholders", properties + "a.b=${x:${y:3}}0\ny=4", "40"},
		{"a placeholder's default", properties + "a.b=${x:${y:3}}", "3"},
		{"a placeholder with no value", properties + "a.b=${x}", "missing x"},
		{"a placeholder of itself", properties + "a.b=${a.b}", "missing a.b"},
		{"Maven's placeholder", yml + "a.b: @size@", "missing size"},
		{"an expression", properties + "a.b=#{1+1}", "missing #{...}"},
	} {
		if got := valueOf(environmentOf(t, test.archive), "a.b"); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestProfileExpressions(t *testing.T) {
	for expression, want := range map[string]bool{
		"prod":              true,
		"dev":               false,
		"!dev":              true,
		"dev, eu":           true,
		"prod | dev":        true,
		"prod & dev":        false,
		"prod & eu":         true,
		"prod & !(eu | uk)": false,
	} {
		archive := properties + "spring.config.activate.on-profile=" + expression + "\na=1"
		if got := valueOf(environmentOf(t, archive, "prod", "eu"), "a") == "1"; got != want {
			t.Errorf("%s is %v under prod and eu, want %v", expression, got, want)
		}
	}
}

func TestWhichSpellingsMatchAKey(t *testing.T) {
	for _, test := range []struct {
		property spring.Property
		key      string
		binding  spring.Binding
		want     bool
	}{
		{spring.Property{Key: "a.core-size"}, "a.coreSize", spring.Relaxed, true},
		{spring.Property{Key: "a.core-size"}, "a.coreSize", spring.Exact, false},
		{spring.Property{Key: "a.coreSize"}, "a.core-size", spring.Exact, true},
		{spring.Property{Key: "a.core.size"}, "a.core-size", spring.Relaxed, false},
		{spring.Property{Key: "A_CORESIZE"}, "a.core-size", spring.Relaxed, false},
		{spring.Property{Key: "A_CORESIZE", IsEnvVar: true}, "a.core-size", spring.Relaxed, true},
		{spring.Property{Key: "A_CORE_SIZE", IsEnvVar: true}, "a.core-size", spring.Relaxed, true},
		{spring.Property{Key: "A_CORESIZE", IsEnvVar: true}, "a.coreSize", spring.Exact, true},
		{spring.Property{Key: "a[b.c].size"}, "a.b.c.size", spring.Relaxed, true},
		{spring.Property{Key: "a.[b].size"}, "a.b.size", spring.Relaxed, true},
		{spring.Property{Key: "a[b].size"}, "ab.size", spring.Relaxed, false},
		{spring.Property{Key: "a", KeyHasBOM: true}, "a", spring.Relaxed, false},
	} {
		if got := test.property.Matches(test.key, test.binding); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestOnlyAnOverrideThatLooksLikeAMistakeIsListed(t *testing.T) {
	for archive, want := range map[string]int{
		properties + "a=1\na=2":           1,
		properties + "a=1\n#---\na=2":     0,
		yml + "a: 1" + properties + "a=2": 1,
		yml + "a: 1" + properties + "a=1": 0,
		yml + "a: 1\n-- .env --\nA=2":     0,
	} {
		if got := environmentOf(t, archive).Overrides; len(got) != want {
			t.Errorf("%q has %d overrides, want %d", archive, len(got), want)
		}
	}
}

func TestBeansInheritAndReplaceOneAnother(t *testing.T) {
	env := environmentOf(t, `-- beans.xml --
<beans xmlns="http://www.springframework.org/schema/beans" xmlns:p="http://www.springframework.org/schema/p">
  <bean id="base" abstract="true" class="x.Pool" p:core="1" p:max="2"/>
  <bean id="child" class="x.Replaced"/>
  <bean id="child" parent="base"><property name="max" value="3"/></bean>
  <beans profile="prod"><bean id="inactive" class="x.Pool"/></beans>
</beans>`)
	var got []string
	for _, b := range env.Beans {
		got = append(got, b.ID, b.Class, b.Property("core").Text, b.Property("max").Text)
	}
	if want := []string{"child", "Pool", "1", "3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
