package deploy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pooltop/pooltop/internal/javaconf/deploy"
	"github.com/pooltop/pooltop/internal/javaconf/spring"
)

var cases = []struct{ name, archive, want string }{
	{"Compose", `-- compose.yml --
x-common: &common {A: 1}
services:
  shop:
    image: registry.invalid:5000/team/shop-image:1.2
    environment: {<<: *common, B: "${SLOTS:-2}", C: "${SET:-3}", D: "${UNSET}", E: "$$x"}
    env_file: shop.vars
    command: [java, -Df=6, --g.h=7]
    deploy: {resources: {limits: {cpus: "1.5"}}}
-- .env --
SET=30
-- shop.vars --
A=0
I=8`, "[shop shop-image] A=1 I=8 B=2 C=30 D=? E=$x f=6 g.h=7 cpus=1.5"},
	{"Compose's override", `-- compose.yml --
services: {shop: {build: ., environment: [A=1, B=2], cpus: 2}}
-- compose.override.yml --
services: {shop: {environment: {A: 3}}}`, "[shop] A=3 B=2 cpus=2"},
	{"Compose's overlay", `-- docker-compose.prod.yml --
services: {shop: {environment: {A: 3}}}
-- docker-compose.yml --
services: {shop: {build: ., environment: [A=1, B=2]}, db: {image: postgres}}`, "[shop] A=3 B=2"},
	{"Kubernetes", `-- shop.yaml --
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  template:
    spec:
      initContainers: [{name: migrate, env: [{name: X, value: "0"}]}]
      containers:
        - name: main
          env:
            - {name: A, value: "1"}
            - {name: C, valueFrom: {configMapKeyRef: {name: pools, key: B}}}
            - {name: D, valueFrom: {secretKeyRef: {name: pools, key: B}}}
          envFrom: [{configMapRef: {name: pools}}]
          resources: {requests: {cpu: 100m}, limits: {cpu: 500m}}
        - {name: proxy}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: pools}
data: {A: "0", B: "2"}`, "[main shop] A=1 B=2 C=2 D=? cpus=0.5; [proxy]"},
	{"Helm", `-- values-prod.yaml --
pool: {size: 40}
extraEnv: [{name: B, value: "2"}, {name: C, value: "{{ .Release.Name }}"}]
postgresql: {env: {A: 0}, resources: {limits: {cpu: 8}}}
till: {env: {A: 5}}
-- values.yaml --
env: {A: 1, AB: 1}
pool: {size: 4}
resources: {limits: {cpu: 2}}
-- Chart.yaml --
name: shop
-- templates/deployment.yaml --
env:
  - name: POOL
    value: {{ .Values.pool.size | quote }}`, "[shop] A=1 AB=1 B=2 C=? POOL=40 cpus=2; [till] A=5"},
	{"no deployment", "-- other.yml --\nservices: {shop: {url: x}}", ""},
}

func describe(containers []*deploy.Container) string {
	var all []string
	for _, c := range containers {
		text := fmt.Sprint(c.Names)
		for _, p := range c.Properties {
			if p.Opaque {
				p.Text = "?"
			}
			text += " " + p.Key + "=" + p.Text
		}
		if c.CPULimit.Known {
			text += fmt.Sprint(" cpus=", c.CPULimit)
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

func isTill(name string) bool { return name == "till" }

func TestWhatTheFirstFileGivesItsContainers(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			archive := txtar.Parse([]byte(c.archive))
			t.Chdir(t.TempDir())
			if err := txtar.Write(archive, "."); err != nil {
				t.Fatal(err)
			}
			f, err := spring.Read(archive.Files[0].Name)
			if err != nil {
				t.Fatal(err)
			}
			if got := describe(deploy.Read([]*spring.File{f}, isTill)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func FuzzEveryValueOfAnImageHasItsLine(f *testing.F) {
	f.Add("ARG N=7\nFROM jre\nENV A=\"x y\" \\\n B=${N}\nENV C $D\nCMD [\"java\", \"-De=1\"]")
	path := filepath.Join(f.TempDir(), "Dockerfile")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		image, err := deploy.ReadDockerfile(path)
		if err != nil {
			return
		}
		for _, p := range image.Properties {
			if p.At.Line == 0 {
				t.Errorf("%s has no line", p.Key)
			}
		}
	})
}

func FuzzEveryValueOfAContainerHasItsLine(f *testing.F) {
	for _, c := range cases {
		first := txtar.Parse([]byte(c.archive)).Files[0]
		f.Add(strings.HasPrefix(first.Name, "values"), first.Data)
	}
	f.Fuzz(func(t *testing.T, isValues bool, data []byte) {
		if strings.Contains(string(data), "file") { // which would read this machine's files
			return
		}
		file, err := spring.Parse(map[bool]string{true: "values.yaml", false: "compose.yml"}[isValues], data)
		if err != nil {
			return
		}
		for _, c := range deploy.Read([]*spring.File{file}, isTill) {
			for _, p := range c.Properties {
				if p.At.Line == 0 {
					t.Errorf("%s has no line", p.Key)
				}
			}
			if c.CPULimit.Known && !c.CPULimit.Above(0) {
				t.Errorf("the limit is %v", c.CPULimit)
			}
		}
	})
}
