package procstat

import (
	"testing"
	"testing/fstest"
)

func TestTheLimitOfAControlGroup(t *testing.T) {
	root := fstest.MapFS{
		"sys/fs/cgroup/pod/cpu.max":                   {Data: []byte("150000 100000\n")},
		"sys/fs/cgroup/pod/app/cpu.max":               {Data: []byte("max 100000\n")},
		"sys/fs/cgroup/pod/sidecar/cpu.max":           {Data: []byte("25000 100000\n")},
		"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us":  {Data: []byte("200000\n")},
		"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": {Data: []byte("100000\n")},
		"sys/fs/cgroup/cpu/cpu.cfs_quota_us":          {Data: []byte("-1\n")},
		"sys/fs/cgroup/cpu/cpu.cfs_period_us":         {Data: []byte("100000\n")},
	}
	for groups, want := range map[string]string{
		"0::/pod/app\n":     "1.5",
		"0::/pod/sidecar\n": "0.25",
		"0::/\n":            "unknown",
		"0::/../pod\n":      "unknown",
		"5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\n": "2", // in a container, which has its own group at the mount
		"4:cpu:/\n": "unknown",
		"":          "unknown",
	} {
		root["proc/7/cgroup"] = &fstest.MapFile{Data: []byte(groups)}
		if got := coresOf(root, 7).String(); got != want {
			t.Errorf("%q gives %s, want %s", groups, got, want)
		}
	}
}
