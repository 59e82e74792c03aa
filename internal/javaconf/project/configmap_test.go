package project_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

// configMap returns the ConfigMap pools, whose first entry is at line 5.
func configMap(entries string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: pools}\ndata:\n  " + entries + "\n"
}

// pod returns a pod with the volume v of the ConfigMap pools, given some settings of its container and its volume.
func pod(container, volume string) string {
	return "---\napiVersion: v1\nkind: Pod\nmetadata: {name: shop}\n" +
		"spec: {containers: [{name: a, " + container + "}], " +
		"volumes: [{name: v, configMap: {name: pools, " + volume + "}}]}"
}

const mount = "volumeMounts: [{name: v, mountPath: /etc/shop}], "

var shop = module("shop", web) + file("shop/"+resources+"application.yml", "size: ${slots:1}")

func TestAMountedConfigMapIsInForce(t *testing.T) {
	deployed := func(entries, container, volume string) string {
		return shop + file("all.yaml", configMap(entries)+pod(container, volume))
	}
	environments := shop + file("dev/all.yaml", configMap("application.yml: 'slots: 2'")+pod(mount, "")) +
		file("live/all.yaml", configMap("application.yml: 'slots: 3'")+pod(mount, ""))
	const (
		two      = "application.yml: 'size: 2'"
		profiles = two + "\n  application-eu.properties: size=3"
		subPath  = "volumeMounts: [{name: v, mountPath: /config/application.yml, subPath: shop.yml}]"
	)
	checkSizes(t, []sizeCase{
		{"over the jar's file", deployed(two, mount, ""), ".", "shop=2"},
		{"under a variable", deployed(two, mount+"env: [{name: SIZE, value: '4'}]", ""), ".", "shop=4"},
		{"not mounted", deployed(two, "", ""), ".", "shop=1"},
		{"another profile", deployed(profiles, mount, ""), ".", "shop=2"},
		{"its profile", deployed(profiles, mount+"args: [--spring.profiles.active=eu]", ""), ".", "shop=3"},
		{"another name", deployed("shop.yml: 'size: 2'", mount, ""), ".", "shop=1"},
		{"a subPath", deployed("shop.yml: 'size: 2'", subPath, ""), ".", "shop=2"},
		{"an item", deployed("a: size=2", mount, "items: [{key: a, path: application.properties}]"), ".", "shop=2"},
		{"no item", deployed(two, mount, "items: [{key: a, path: a}]"), ".", "shop=1"},
		{
			"an additional location", deployed("shop.yml: 'size: 2'",
				mount+"args: [--spring.config.additional-location=/etc/shop/shop.yml]", ""),
			".", "shop=2",
		},
		{
			"the only location", deployed("application.yml: 'other: 2'",
				mount+"args: ['--spring.config.location=file:/etc/shop/']", ""),
			".", "shop=unset",
		},
		{"two that differ", environments, ".", "shop=unknown[dev/all.yaml:5 live/all.yaml:5]"},
		{"the named one", environments, ". live/all.yaml", "shop=3"},
		{"a named ConfigMap", shop + file("map.yaml", configMap(two)), ". map.yaml", "shop=2"},
		{
			"Kustomize's file", shop + file("k8s/pod.yaml", pod(mount, "")) + file("k8s/eu.yml", "size: 5") +
				file("k8s/kustomization.yaml", "configMapGenerator: [{name: pools, files: [application.yml=eu.yml]}]"),
			".", "shop=5",
		},
		{
			"Kustomize's variables", shop + file("k8s/pod.yaml", pod("envFrom: [{configMapRef: {name: pools}}]", "")) +
				file("k8s/vars", "SLOTS=6") +
				file("k8s/kustomization.yaml", "configMapGenerator: [{name: pools, envs: [vars]}]"),
			".", "shop=6",
		},
	})
}

func TestAKeyInAConfigMapHasItsLine(t *testing.T) {
	for entry, want := range map[string]string{
		"application.yml: |\n    a: 1\n\n    size: 2": "all.yaml:8",
		`application.yml: "a: 1\nsize: 2"`:            "all.yaml:5",
	} {
		unpack(t, shop+file("all.yaml", configMap(entry)+pod(mount, "")))
		p := find(t, "", ".")[0]
		env, err := spring.NewEnvironment(p, p.Build.Boot, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := env.Lookup("size", spring.Relaxed)[0].At.String(); got != want {
			t.Errorf("%s: got %s, want %s", entry, got, want)
		}
	}
}

func TestAConfigMapThatIsNotInForceIsNamed(t *testing.T) {
	const template = "kind: ConfigMap\ndata:\n  application.yml: |\n    size: {{ .Values.size }}"
	invalid := configMap("application.yml: |\n    a: 1\n    b: c: d") + pod(mount, "")
	chart := file("shop/chart/Chart.yaml", "name: shop") + file("shop/chart/values.yaml", "size: 2")
	for files, want := range map[string]string{
		file("all.yaml", configMap("application.yml: 'size: 2'")): "ConfigMap at all.yaml:5",
		file("all.yaml", invalid):                                 "all.yaml:7",
		chart + file("shop/chart/templates/map.yaml", template):   "map.yaml:3",
	} {
		unpack(t, shop+files)
		if got := fmt.Sprint(find(t, "", ".")[0].Assumptions); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
